// The player's hands. The filters are in the address, so Back and a reload keep them.

import { everyPage } from "../lib/api.js";
import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { replaceEntry } from "../lib/storage.js";
import { field, netAmount } from "../lib/widgets.js";
import { voidReason } from "../table/reasons.js";
import { ownNet, ownSeat } from "../table/rules.js";
import { t } from "../text/history.js";
import { listingScreen } from "./listing.js";

const RESULTS = /** @type {const} */ (["won", "lost", "even", "open", "void"]);

/** @typedef {Record<string, string>} Filters `from` and `to` are days in the reader's time zone, both included. */

function outcome(/** @type {Hand} */ hand) {
  if (hand.status === "open") return h("span.tag.live", t("open"));
  return hand.status === "void" ? h("span.tag", t("void")) : netAmount(ownNet(hand));
}

/** The start of a local day, or of one that many days later. Empty if `day` is no date. */
function startOf(/** @type {string | undefined} */ day, later = 0) {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + later);
  return start.toJSON() ?? "";
}

const queryOf = (/** @type {Filters} */ values) =>
  String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));

const isReversed = (/** @type {Filters} */ { from, to }) => Boolean(from && to && from > to);

function pathOf(/** @type {Filters} */ filters) {
  const { from, to, game, result } = filters;
  const since = startOf(from);
  // The API refuses a reversed period, so ask for an empty one.
  return `/hands?${queryOf({ since, until: isReversed(filters) ? since : startOf(to, 1), ruleset: game, result })}`;
}

/** @type {(filters: Filters, rulesets: RuleSet[], apply: (filters: Filters) => void) => HTMLElement} */
function filterForm(filters, rulesets, apply) {
  const day = (name) => field(t(name), { name, type: "date", max: "2999-12-31", value: filters[name] });
  const choice = (name, options) => {
    const option = ([value, text]) => h("option", { value, selected: value === (filters[name] ?? "") }, text);
    return h("label.field", h("span", t(name)), h("select", { name }, [["", t("all")], ...options].map(option)));
  };
  const clear = ({ target: { form } }) => {
    apply({});
    form.reset();
  };
  return h(
    "form.panel.filters",
    {
      "aria-label": t("filters"),
      onsubmit: (event) => event.preventDefault(),
      onchange: ({ currentTarget: form }) => apply(/** @type {Filters} */ (Object.fromEntries(new FormData(form)))),
    },
    day("from"),
    day("to"),
    choice(
      "game",
      rulesets.map((rules) => [rules.slug, rules.name]),
    ),
    choice(
      "result",
      RESULTS.map((result) => [result, t(result)]),
    ),
    h("button.quiet", { type: "button", "aria-disabled": !queryOf(filters), onclick: clear }, t("clear")),
  );
}

/** @param {Visit} visit */
export async function historyScreen(visit) {
  const [tables, rulesets] = await Promise.all([everyPage("/tables"), everyPage("/rulesets")]);
  const names = new Map(tables.map((table) => [table.slug, table.name]));
  let filters = Object.fromEntries(visit.query);

  const row = (/** @type {Hand} */ hand) => [
    [
      h(
        "a",
        { href: hand.status === "open" ? `#/table/${hand.table}` : `#/hand/${hand.id}` },
        names.get(hand.table) ?? hand.table,
      ),
      h("small", when(hand.dealt_at), hand.bank?.you && ` · ${t("asBank")}`),
      hand.status === "void" && h("small", voidReason(hand)),
    ],
    cardRow(ownSeat(hand)?.cards ?? hand.dealer, { size: "mini" }),
    cardRow(hand.board, { size: "mini" }),
    hand.fairness.nonce,
    outcome(hand),
  ];

  function above(restart) {
    return filterForm(filters, rulesets, (chosen) => {
      filters = chosen;
      replaceEntry(null, ["#/history", queryOf(filters)].filter(Boolean).join("?"));
      restart();
    });
  }

  await listingScreen(visit, {
    title: t("title"),
    path: () => pathOf(filters),
    pageSize: 25,
    columns: [t("hand"), t("cards"), [t("board"), "wide-only"], [t("nonce"), "number wide-only"], [t("net"), "number"]],
    row,
    above,
    empty: () => t(isReversed(filters) ? "reversed" : queryOf(filters) ? "noMatch" : "empty"),
  });
}
