import { api, everyPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { moneyRange, shortMoney } from "../lib/money.js";
import { refreshSession, session } from "../session.js";
import { gameSummary } from "../table/rules.js";

const REFRESH_MS = 10_000;

function occupancy({ mode, seats, seat_count: count }) {
  if (mode === "solo") return h("span.muted", "Just you and the dealer");
  const dots = Array.from({ length: count }, (_, index) => h("i", { class: index < seats.length && "taken" }));
  return h("span.muted", h("span.dots", dots), `${seats.length} of ${count} seats taken`);
}

function tableTile(table) {
  const terms = [
    `Ante ${moneyRange(table.limits.ante)}`,
    table.max_payout !== null && `Max Payout ${shortMoney(table.max_payout)}`,
    table.min_bank && `Bank from ${shortMoney(table.min_bank)}`,
  ];
  return h(
    "a.tile",
    { href: `#/table/${table.slug}`, "data-key": table.slug },
    h("span.spread", h("h3", table.name), h("span.tag", { class: table.mode }, table.mode)),
    h("span", terms.filter(Boolean).join(" · ")),
    occupancy(table),
  );
}

function gameSection(rules, tables) {
  const { figures } = rules;
  const sideEdges = rules.bets.filter((bet) => figures && bet.kind === "side");
  const soloFirst = (a, b) => b.mode.localeCompare(a.mode) || a.limits.ante.min - b.limits.ante.min;
  return h(
    "section.game",
    { "aria-label": rules.name },
    h(
      "div",
      h("h2", rules.name),
      h("p.muted", gameSummary(rules)),
      figures
        ? h("p.edge", "House edge ", h("b", percent(figures.house_edge, 3)), " of the Ante")
        : h("p.edge", "The house edge is being worked out."),
      h("p.muted", sideEdges.map((bet) => `${bet.label} ${percent(figures.side_bets[bet.name], 3)}`).join(" · ")),
    ),
    h("div.tiles", tables.sort(soloFirst).map(tableTile)),
  );
}

function waysBack(tables, openHands) {
  const places = new Map(openHands.map((hand) => [hand.table, "You have a hand to finish"]));
  const seat = session.me?.seated_at;
  if (seat) places.set(seat.table, `You have seat ${seat.seat}`);
  return [...places].map(([slug, why]) => {
    const name = tables.find((table) => table.slug === slug)?.name ?? slug;
    return h(
      "p.callout.spread",
      h("span", `${why} at ${name}.`),
      h("a.button.primary", { href: `#/table/${slug}` }, "Return"),
    );
  });
}

export async function lobbyScreen({ show, signal }) {
  const rulesets = await everyPage("/rulesets");

  async function draw() {
    const [tables, open] = await Promise.all([everyPage("/tables"), api.get("/hands?status=open"), refreshSession()]);
    const games = rulesets
      .map((rules) => [rules, tables.filter((table) => table.ruleset === rules.slug && table.status === "open")])
      .filter(([, own]) => own.length)
      .sort(([, a], [, b]) => b.length - a.length);
    show(
      "Lobby",
      h("h1", "Choose a table"),
      h("div", waysBack(tables, open.results)),
      h("div", games.length ? games.map((game) => gameSection(...game)) : h("p.empty", "No table is open just now.")),
      h("p.muted.small", "Edges are exact, for the best possible play, and before any Max Payout, rake or short bank."),
    );
    setTimeout(() => signal.aborted || draw(), REFRESH_MS);
  }

  await draw();
}
