import { everyPage } from "../lib/api.js";
import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { netAmount } from "../lib/widgets.js";
import { voidReason } from "../table/reasons.js";
import { ownNet, ownSeat } from "../table/rules.js";
import { t } from "../text/history.js";
import { listingScreen } from "./listing.js";

function outcome(/** @type {Hand} */ hand) {
  if (hand.status === "open") return h("span.tag.live", t("open"));
  return hand.status === "void" ? h("span.tag", t("void")) : netAmount(ownNet(hand));
}

/** @param {Visit} visit */
export async function historyScreen({ show }) {
  const names = new Map((await everyPage("/tables")).map((table) => [table.slug, table.name]));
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
  await listingScreen(show, {
    title: t("title"),
    path: "/hands?limit=25",
    columns: [t("hand"), t("cards"), [t("board"), "wide-only"], [t("nonce"), "number wide-only"], [t("net"), "number"]],
    row,
    empty: t("empty"),
  });
}
