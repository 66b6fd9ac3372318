// A past hand, step by step.

import { catalogue } from "../lib/language.js";

export const t = catalogue({
  en: {
    title: "Replay",
    steps: "Steps",
    step: "Step {step} of {steps}: {caption}",
    back: "Back",
    next: "Next",
    deal: "The deal",
    decided: "{player}: {action}",
    timedOut: "{player}: {action} (timed out)",
    shows: "{player} shows",
    showdown: "Showdown",
    voided: "Voided",
  },
  es: {
    title: "Repetición",
    steps: "Pasos",
    step: "Paso {step} de {steps}: {caption}",
    back: "Atrás",
    next: "Siguiente",
    deal: "El reparto",
    decided: "{player}: {action}",
    timedOut: "{player}: {action} (tiempo agotado)",
    shows: "{player} enseña",
    showdown: "Cartas arriba",
    voided: "Anulada",
  },
  de: {
    title: "Wiederholung",
    steps: "Schritte",
    step: "Schritt {step} von {steps}: {caption}",
    back: "Zurück",
    next: "Weiter",
    deal: "Das Geben",
    decided: "{player}: {action}",
    timedOut: "{player}: {action} (Zeit abgelaufen)",
    shows: "{player} zeigt",
    showdown: "Showdown",
    voided: "Annulliert",
  },
});
