// The list of past hands.

import { catalogue } from "../lib/language.js";

export const t = catalogue({
  en: {
    title: "History",
    open: "Open",
    void: "Void",
    asBank: "as the bank",
    hand: "Hand",
    cards: "Cards",
    board: "Board",
    nonce: "Nonce",
    net: "Net",
    empty: "Your hands will be listed here, each with a replay.",
  },
  es: {
    title: "Historial",
    open: "Abierta",
    void: "Anulada",
    asBank: "como banca",
    hand: "Mano",
    cards: "Cartas",
    board: "Mesa",
    nonce: "Nonce",
    net: "Neto",
    empty: "Aquí aparecerán tus manos, cada una con su repetición.",
  },
  de: {
    title: "Verlauf",
    open: "Offen",
    void: "Annulliert",
    asBank: "als Bank",
    hand: "Hand",
    cards: "Karten",
    board: "Board",
    nonce: "Nonce",
    net: "Netto",
    empty: "Hier erscheinen deine Hände, jede mit Wiederholung.",
  },
});
