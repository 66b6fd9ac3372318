import { everyPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { moneyRange, shortMoney } from "../lib/money.js";
import { labelText } from "../lib/terms.js";
import { refreshSession, session } from "../session.js";
import { gameSummary } from "../table/rules.js";
import { t } from "../text/lobby.js";
import { limitPrompt } from "./limit-prompt.js";
import { topUpOffer } from "./top-up.js";

const REFRESH_MS = 10_000;

function occupancy({ mode, seats, seat_count: count }) {
  if (mode === "solo") return h("span.muted", t("alone"));
  const dots = Array.from({ length: count }, (_, index) => h("i", { class: index < seats.length && "taken" }));
  return h("span.muted", h("span.dots", dots), t("seatsTaken", { taken: seats.length, seats: count }));
}

function tableTile(/** @type {LiveTable} */ table) {
  const terms = [
    t("ante", { range: moneyRange(table.limits.ante) }),
    table.max_payout !== null && t("maxPayout", { amount: shortMoney(table.max_payout) }),
    table.min_bank && t("minBank", { amount: shortMoney(table.min_bank) }),
  ];
  return h(
    "a.tile",
    { href: `#/table/${table.slug}`, "data-key": table.slug },
    h("span.spread", h("h3", table.name), h("span.tag", { class: table.mode }, t(`mode.${table.mode}`))),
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
        ? h("p.edge", t.parts("edge", { edge: h("b", percent(figures.house_edge, 3)) }))
        : h("p.edge", t("edgeUnknown")),
      h("p.muted", sideEdges.map((bet) => `${labelText(bet)} ${percent(figures.side_bets[bet.name], 3)}`).join(" · ")),
      h(
        "a.learn-link",
        { href: `#/learn/${rules.slug}`, "aria-label": t("learnGame", { game: rules.name }) },
        t("learn"),
      ),
    ),
    h("div.tiles", tables.sort(soloFirst).map(tableTile)),
  );
}

function waysBack(tables, openHands) {
  const nameOf = (slug) => tables.find((table) => table.slug === slug)?.name;
  const places = new Map(openHands.map(({ table }) => [table, t("openHand", { table: nameOf(table) })]));
  const seat = session.me?.seated_at;
  if (seat) places.set(seat.table, t("seated", { seat: seat.seat, table: nameOf(seat.table) }));
  return [...places].map(([slug, why]) =>
    h("p.callout.spread", h("span", why), h("a.button.primary", { href: `#/table/${slug}` }, t("return"))),
  );
}

/** @param {Visit} visit */
export async function lobbyScreen({ show, signal }) {
  const rulesets = await everyPage("/rulesets");
  const [prompt, topUp] = [limitPrompt(draw), topUpOffer(draw)];
  let tables = [];
  let openHands = [];

  async function refresh() {
    [tables, openHands] = await Promise.all([
      everyPage(session.me ? "/tables" : `/tables?currency=${session.casino.currency}`),
      session.me ? everyPage("/hands?status=open") : [],
      refreshSession(),
    ]);
    draw();
    setTimeout(() => signal.aborted || refresh(), REFRESH_MS);
  }

  function draw() {
    const games = rulesets
      .map((rules) => [rules, tables.filter((table) => table.ruleset === rules.slug && table.status === "open")])
      .filter(([, own]) => own.length)
      .sort(([, a], [, b]) => b.length - a.length);
    show(
      t("title"),
      h("h1", t("heading")),
      prompt(),
      topUp(),
      h("div", waysBack(tables, openHands)),
      h("div", games.length ? games.map(([rules, own]) => gameSection(rules, own)) : h("p.empty", t("empty"))),
      h("p.muted.small", t("edgeNote")),
    );
  }

  await refresh();
}
