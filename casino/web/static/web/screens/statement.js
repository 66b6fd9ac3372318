import { everyPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { when, words } from "../lib/format.js";
import { money } from "../lib/money.js";
import { labelText } from "../lib/terms.js";
import { facts, netAmount } from "../lib/widgets.js";
import { refreshWallet, walletIsRemote } from "../remote-wallet.js";
import { session } from "../session.js";
import { t } from "../text/statement.js";
import { listingScreen } from "./listing.js";

/** @param {Visit} visit */
export async function statementScreen(visit) {
  const [rulesets] = await Promise.all([everyPage("/rulesets"), refreshWallet()]);
  const labels = new Map(rulesets.flatMap((rules) => rules.bets).map((bet) => [bet.name, labelText(bet)]));
  labels.set("bank", t("bank"));
  const row = (entry) => {
    const bet = entry.bet && (labels.get(entry.bet) ?? words(entry.bet));
    const what = t.optional(`kind.${entry.kind}`, { bet }) ?? words(entry.kind);
    return [
      [
        entry.hand ? h("a", { href: `#/hand/${entry.hand}` }, what) : what,
        h("small", when(entry.at), entry.reason && [" · ", h("bdi", entry.reason)]),
      ],
      netAmount(entry.amount),
      money(entry.balance),
    ];
  };
  if (!session.wallet) return;
  const { balance, held, available, currency } = session.wallet;
  /** @type {[string, number][]} */
  const totals = [
    [t("balance"), balance],
    [t("held"), held],
    [t("available"), available],
  ];
  await listingScreen(visit, {
    title: t("title"),
    above: () => h("div.panel.totals", facts(totals.map(([name, cents]) => [name, `${money(cents)} ${currency}`]))),
    path: () => "/wallet/entries",
    pageSize: 50,
    columns: [t("entry"), [t("amount"), "number"], [t(walletIsRemote() ? "atTables" : "balance"), "number"]],
    row,
    empty: () => t("empty"),
  });
}
