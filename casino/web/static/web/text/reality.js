// The reality check.

import { catalogue } from "../lib/language.js";

export const t = catalogue({
  en: {
    title: "Reality check",
    timePlayed: "Time played",
    netResult: "Net result",
    setLimit: "Set a limit or take a break",
    keepPlaying: "Keep playing",
    stop: "Stop and log out",
    history: "See your hands",
  },
  es: {
    title: "Control de realidad",
    timePlayed: "Tiempo de juego",
    netResult: "Resultado neto",
    setLimit: "Fijar un límite o hacer una pausa",
    keepPlaying: "Seguir jugando",
    stop: "Parar y cerrar sesión",
    history: "Ver tus manos",
  },
  de: {
    title: "Realitätscheck",
    timePlayed: "Spielzeit",
    netResult: "Nettoergebnis",
    setLimit: "Limit setzen oder Pause machen",
    keepPlaying: "Weiterspielen",
    stop: "Aufhören und abmelden",
    history: "Deine Hände ansehen",
  },
});
