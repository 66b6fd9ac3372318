// The reality check: time played and the net result, at the interval that the player chooses.

import { ask, closeDialog, dialogIsOpen } from "./lib/dialog.js";
import { h } from "./lib/dom.js";
import { duration } from "./lib/format.js";
import { recall, remember } from "./lib/storage.js";
import { facts, netAmount } from "./lib/widgets.js";
import { logOut } from "./logout.js";
import { refreshSession, secondsPlayed, session } from "./session.js";
import { t } from "./text/reality.js";

const LOOK_EVERY_MS = 2_000;

export function sessionFacts() {
  return facts([
    [t("timePlayed"), duration(secondsPlayed())],
    [t("netResult"), netAmount(session.me?.session.net ?? 0)],
  ]);
}

async function checkIfDue() {
  const decidingAgainstClock = document.querySelector("main:has([role=timer]) [data-deciding]");
  if (!session.me || dialogIsOpen() || decidingAgainstClock) return;
  const since = session.me.session.started_at;
  const last = recall("reality");
  const answeredAfter = (last?.since === since && last.seconds) || 0;
  if (secondsPlayed() - answeredAfter < 60 * session.me.reality_check_minutes) return;
  await refreshSession();
  if (!session.me || dialogIsOpen()) return;
  const link = (href, label) => h("a", { href, onclick: closeDialog }, label);
  const links = h("p.links", link("#/limits", t("setLimit")), link("#/history", t("history")));
  const stop = await ask(t("title"), [sessionFacts(), links], { no: t("keepPlaying"), yes: t("stop") });
  remember("reality", { since, seconds: secondsPlayed() });
  if (stop) await logOut();
}

export function startRealityChecks() {
  setTimeout(() => checkIfDue().finally(startRealityChecks), LOOK_EVERY_MS);
}
