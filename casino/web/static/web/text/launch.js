// A client that an operator's site has launched.

import { catalogue } from "../lib/language.js";

export const t = catalogue({
  en: {
    exit: "Exit",
    cashier: "Cashier",
    closed: "The game is closed",
    openAgain: "Your session has ended. Open the game again to carry on where you were.",
    otherBrand: "This link belongs to another site. Open the game again.",
    paused: "Betting is paused. You can finish an open hand.",
  },
  es: {
    exit: "Salir",
    cashier: "Cajero",
    closed: "El juego está cerrado",
    openAgain: "Tu sesión ha terminado. Vuelve a abrir el juego para seguir donde estabas.",
    otherBrand: "Este enlace es de otro sitio. Vuelve a abrir el juego.",
    paused: "Las apuestas están en pausa. Puedes terminar una mano abierta.",
  },
  de: {
    exit: "Verlassen",
    cashier: "Kasse",
    closed: "Das Spiel ist geschlossen",
    openAgain: "Deine Sitzung ist beendet. Öffne das Spiel erneut, um weiterzuspielen.",
    otherBrand: "Dieser Link gehört zu einer anderen Website. Öffne das Spiel erneut.",
    paused: "Das Setzen ist pausiert. Eine offene Hand kannst du zu Ende spielen.",
  },
});
