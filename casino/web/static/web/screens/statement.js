import { everyPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { when, words } from "../lib/format.js";
import { money } from "../lib/money.js";
import { facts, netAmount } from "../lib/widgets.js";
import { refreshSession, session } from "../session.js";
import { listingScreen } from "./listing.js";

export async function statementScreen({ show }) {
  const [rulesets] = await Promise.all([everyPage("/rulesets"), refreshSession()]);
  const labels = new Map(rulesets.flatMap((rules) => rules.bets).map((bet) => [bet.name, bet.label]));
  const row = (entry) => {
    const what = entry.bet ? `${labels.get(entry.bet) ?? words(entry.bet)} ${entry.kind}` : words(entry.kind);
    return [
      [
        entry.hand ? h("a", { href: `#/hand/${entry.hand}` }, what) : what,
        h("small", when(entry.at), entry.reason && [" · ", h("bdi", entry.reason)]),
      ],
      netAmount(entry.amount),
      money(entry.balance),
    ];
  };
  const { balance, held, available, currency } = session.wallet;
  const totals = [
    ["Balance", balance],
    ["Held for open bets", held],
    ["Available", available],
  ];
  await listingScreen(show, {
    title: "Statement",
    above: h("div.panel.totals", facts(totals.map(([name, cents]) => [name, `${money(cents)} ${currency}`]))),
    path: "/wallet/entries?limit=50",
    columns: ["Entry", ["Amount", "number"], ["Balance", "number"]],
    row,
    empty: "No money has moved yet.",
  });
}
