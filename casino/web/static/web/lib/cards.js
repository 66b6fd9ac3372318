import { t } from "../text/terms.js";
import { h } from "./dom.js";
import { rankName } from "./terms.js";

const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };
// Asks for the plain glyph where a phone would draw an emoji.
const AS_TEXT = "\uFE0E";

export const cardName = (/** @type {Card} */ [rank, suit]) =>
  t("card", { rank: rankName(rank), suit: t.optional(`suit.${suit}`) });
export const cardText = (/** @type {Card} */ [rank, suit]) => rank.replace("T", "10") + SUITS[suit][0] + AS_TEXT;

/** Null is a card face down, and undefined the place for one. */
function cardView(card, best) {
  if (card === undefined) return h("span.card.slot", { "data-key": "slot" });
  if (card === null) return h("span.card.back", { role: "img", "aria-label": t("card.hidden"), "data-key": "back" });
  const [rank, suit] = card;
  const counts = best?.includes(card);
  return h(
    `span.card.${SUITS[suit][1]}`,
    {
      class: best && (counts ? "best" : "spare"),
      role: "img",
      "aria-label": counts ? t("card.best", { card: cardName(card) }) : cardName(card),
      "data-key": card,
    },
    h("b", rank.replace("T", "10")),
    h("i", SUITS[suit][0] + AS_TEXT),
  );
}

/**
 * `places` pads the row with empty places, and `best` marks the cards that count.
 *
 * @param {(string | null)[]} cards
 * @param {{ label?: string, places?: number, best?: string[], size?: string }} options
 */
export function cardRow(cards, { label, places = cards.length, best, size } = {}) {
  const views = Array.from({ length: places }, (_, index) => cardView(cards[index], best));
  return h("span.cards", { class: size, role: label && "group", "aria-label": label }, views);
}
