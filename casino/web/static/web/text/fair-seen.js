// Whether a proof matches what this browser saw.

import { catalogue } from "../lib/language.js";

export const t = catalogue({
  en: {
    "headline.passed": "It matches what this browser saw",
    "headline.failed": "This is not the hand that this browser saw",
    "headline.cheated": "The casino cheated",
    "headline.note": "Nothing to compare",
    nothing_kept:
      "This browser placed no bet that the server confirmed for this hand. If you played it elsewhere, check it there too.",
    download: "Download your receipts",
    matches: "The proof has the commitment, nonce and client seed from before your bet.",
    matches_seed: "The proof has the client seed that you sent.",
    matches_commitment: "The proof has the commitment and nonce from before the deal.",
    dealt_in_between: {
      one: "The proof has your commitment and client seed. Your history shows that another device or tab dealt a hand while this bet was on its way.",
      other:
        "The proof has your commitment and client seed. Your history shows that another device or tab dealt {count} hands while this bet was on its way.",
    },
    replaced_twice:
      "Your server seed was revealed twice while this bet was on its way, so this browser never saw the commitment. If you did not do that elsewhere, ask the casino why.",
    other_seed: "The client seed that you sent, {sent}, did not go into this deck.",
    other_commitment: "The hand was dealt under a commitment that you were not shown before you bet.",
    other_nonce: "The nonce should be {due}, but the hand was dealt with {nonce}, and no other hand explains that.",
    other_stake: "The server confirmed {confirmed} on {bet}, but the proof says {stated}.",
    left_out: "The server confirmed your place at seat {seat}, but the hand leaves it out.",
    unexplained:
      "The proof differs from your bet, and the history that could explain it cannot be read. Try again later.",
    bet_placed: "The bet from this browser was replaced by another ({time}). If that was not you, ask the casino why.",
    offer_changed:
      "Your offer to bank, which carries your seed, changed afterwards ({time}). If that was not you, ask the casino why.",
    bet_withdrawn: "The bet from this browser went back to you before the deal ({time}).",
    bank_released: "Your bank went back to you before the deal ({time}).",
    player_left: "You left the table before the deal ({time}).",
    window_cancelled: "The betting that this browser saw was cancelled ({time}).",
    receipt_matches: "The proof agrees with the receipt that the casino signed.",
    receipt_matches_unchecked: "The proof agrees with your receipt, whose signature is not checked.",
    receipt_elsewhere: "A receipt is for another hand.",
    receipt_unusable: "A receipt shows nothing. {reason}",
    contradicts: "The proof contradicts your receipt. {how}",
    cheated: "{how} The casino signed both, so together they show anyone that the casino cheated. Keep both.",
    fixed_in_time: "This browser saw the seeds fixed before round {round} of the beacon was due.",
    not_seen_in_time:
      "Not checked: whether the seeds were fixed before round {round} of the beacon was due. For that, keep the table open during the deal, on a device whose clock is right.",
  },
  es: {
    "headline.passed": "Coincide con lo que vio este navegador",
    "headline.failed": "Esta no es la mano que vio este navegador",
    "headline.cheated": "El casino hizo trampa",
    "headline.note": "Nada que comparar",
    nothing_kept:
      "Este navegador no hizo ninguna apuesta confirmada por el servidor en esta mano. Si la jugaste en otro, compruébala también allí.",
    download: "Descargar tus recibos",
    matches: "La prueba tiene el compromiso, el nonce y la semilla de cliente de antes de tu apuesta.",
    matches_seed: "La prueba tiene la semilla de cliente que enviaste.",
    matches_commitment: "La prueba tiene el compromiso y el nonce de antes del reparto.",
    dealt_in_between: {
      one: "La prueba tiene tu compromiso y tu semilla. Tu historial muestra que otro dispositivo o pestaña repartió una mano mientras esta apuesta estaba en camino.",
      other:
        "La prueba tiene tu compromiso y tu semilla. Tu historial muestra que otro dispositivo o pestaña repartió {count} manos mientras esta apuesta estaba en camino.",
    },
    replaced_twice:
      "Tu semilla del servidor se reveló dos veces mientras esta apuesta estaba en camino, así que este navegador no vio el compromiso. Si no lo hiciste en otro sitio, pregunta al casino por qué.",
    other_seed: "La semilla de cliente que enviaste, {sent}, no se usó en esta baraja.",
    other_commitment: "La mano se repartió con un compromiso que no se te mostró antes de apostar.",
    other_nonce: "El nonce debería ser {due}, pero la mano se repartió con {nonce} y ninguna otra mano lo explica.",
    other_stake: "El servidor confirmó {confirmed} en {bet}, pero la prueba dice {stated}.",
    left_out: "El servidor confirmó tu puesto en el asiento {seat}, pero la mano lo omite.",
    unexplained:
      "La prueba difiere de tu apuesta y no se puede leer el historial que podría explicarlo. Inténtalo más tarde.",
    bet_placed:
      "La apuesta de este navegador se sustituyó por otra ({time}). Si no fuiste tú, pregunta al casino por qué.",
    offer_changed:
      "Tu oferta de banca, que lleva tu semilla, cambió después ({time}). Si no fuiste tú, pregunta al casino por qué.",
    bet_withdrawn: "La apuesta de este navegador se te devolvió antes del reparto ({time}).",
    bank_released: "Tu banca se te devolvió antes del reparto ({time}).",
    player_left: "Dejaste la mesa antes del reparto ({time}).",
    window_cancelled: "Las apuestas que vio este navegador se cancelaron ({time}).",
    receipt_matches: "La prueba concuerda con el recibo que firmó el casino.",
    receipt_matches_unchecked: "La prueba concuerda con tu recibo, cuya firma no se ha comprobado.",
    receipt_elsewhere: "Un recibo es de otra mano.",
    receipt_unusable: "Un recibo no demuestra nada. {reason}",
    contradicts: "La prueba contradice tu recibo. {how}",
    cheated:
      "{how} El casino firmó ambos, así que juntos demuestran a cualquiera que el casino hizo trampa. Guarda los dos.",
    fixed_in_time: "Este navegador vio las semillas fijadas antes de la hora de la ronda {round} de la baliza.",
    not_seen_in_time:
      "Sin comprobar: si las semillas se fijaron antes de la hora de la ronda {round} de la baliza. Para ello, mantén la mesa abierta durante el reparto, en un dispositivo con la hora correcta.",
  },
  de: {
    "headline.passed": "Es passt zu dem, was dieser Browser sah",
    "headline.failed": "Das ist nicht die Hand, die dieser Browser sah",
    "headline.cheated": "Das Casino hat betrogen",
    "headline.note": "Nichts zu vergleichen",
    nothing_kept:
      "Dieser Browser hat für diese Hand keinen vom Server bestätigten Einsatz gemacht. Hast du sie anderswo gespielt, prüfe sie auch dort.",
    download: "Deine Quittungen herunterladen",
    matches: "Der Nachweis hat die Festlegung, die Nonce und den Client-Seed von vor deinem Einsatz.",
    matches_seed: "Der Nachweis hat den Client-Seed, den du gesendet hast.",
    matches_commitment: "Der Nachweis hat die Festlegung und die Nonce von vor dem Geben.",
    dealt_in_between: {
      one: "Der Nachweis hat deine Festlegung und deinen Seed. Laut deinem Verlauf spielte ein anderes Gerät oder Tab eine Hand, während dieser Einsatz unterwegs war.",
      other:
        "Der Nachweis hat deine Festlegung und deinen Seed. Laut deinem Verlauf spielte ein anderes Gerät oder Tab {count} Hände, während dieser Einsatz unterwegs war.",
    },
    replaced_twice:
      "Dein Server-Seed wurde zweimal offengelegt, während dieser Einsatz unterwegs war, daher sah dieser Browser die Festlegung nie. Warst du das nicht, frag das Casino nach dem Grund.",
    other_seed: "Der Client-Seed, den du gesendet hast, {sent}, ging nicht in dieses Deck ein.",
    other_commitment: "Die Hand wurde unter einer Festlegung gegeben, die dir vor dem Einsatz nicht gezeigt wurde.",
    other_nonce: "Die Nonce müsste {due} sein, gegeben wurde aber mit {nonce}, und keine andere Hand erklärt das.",
    other_stake: "Der Server bestätigte {confirmed} auf {bet}, der Nachweis nennt aber {stated}.",
    left_out: "Der Server bestätigte deine Teilnahme an Platz {seat}, doch die Hand lässt sie aus.",
    unexplained:
      "Der Nachweis weicht von deinem Einsatz ab, und der Verlauf, der das erklären könnte, ist nicht lesbar. Versuche es später erneut.",
    bet_placed:
      "Der Einsatz aus diesem Browser wurde durch einen anderen ersetzt ({time}). Warst du das nicht, frag das Casino nach dem Grund.",
    offer_changed:
      "Dein Bankangebot, das deinen Seed trägt, änderte sich danach ({time}). Warst du das nicht, frag das Casino nach dem Grund.",
    bet_withdrawn: "Der Einsatz aus diesem Browser ging vor dem Geben an dich zurück ({time}).",
    bank_released: "Deine Bank ging vor dem Geben an dich zurück ({time}).",
    player_left: "Du hast den Tisch vor dem Geben verlassen ({time}).",
    window_cancelled: "Die Setzrunde, die dieser Browser sah, wurde abgebrochen ({time}).",
    receipt_matches: "Der Nachweis stimmt mit der vom Casino signierten Quittung überein.",
    receipt_matches_unchecked: "Der Nachweis stimmt mit deiner Quittung überein, deren Signatur nicht geprüft ist.",
    receipt_elsewhere: "Eine Quittung gehört zu einer anderen Hand.",
    receipt_unusable: "Eine Quittung belegt nichts. {reason}",
    contradicts: "Der Nachweis widerspricht deiner Quittung. {how}",
    cheated:
      "{how} Das Casino hat beide signiert, zusammen zeigen sie also jedem, dass das Casino betrogen hat. Bewahre beide auf.",
    fixed_in_time: "Dieser Browser sah die Seeds feststehen, bevor Runde {round} des Beacons fällig war.",
    not_seen_in_time:
      "Nicht geprüft: ob die Seeds feststanden, bevor Runde {round} des Beacons fällig war. Lass dafür den Tisch beim Geben offen, auf einem Gerät mit richtig gehender Uhr.",
  },
});
