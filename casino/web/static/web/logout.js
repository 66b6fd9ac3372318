// Logging out, with a warning if money is still on a table, and with the truth if the server was not reached.

import { goToSite } from "./embed/host.js";
import { api, Problem } from "./lib/api.js";
import { ask } from "./lib/dialog.js";
import { h } from "./lib/dom.js";
import { money } from "./lib/money.js";
import { isLaunched } from "./lib/storage.js";
import { forgetSession } from "./session.js";
import { t } from "./text/frame.js";

const ONCE = { retry: false };

function confirmLeaving(/** @type {number} */ held) {
  const warning = h("p", t("logOut.heldWarning", { amount: money(held) }));
  return ask(t("logOut.heldTitle"), warning, { no: t("logOut.stay"), yes: t("logOut.anyway") });
}

function confirmLeavingForGood() {
  const warning = h("p", t("logOut.guestWarning"));
  return ask(t("logOut.guestTitle"), warning, { no: t("logOut.stay"), yes: t("logOut.anyway") });
}

function confirmForgetting() {
  const warning = h("p", { role: "alert" }, t("logOut.failedWarning"));
  return ask(t("logOut.failedTitle"), warning, { no: t("logOut.stay"), yes: t("logOut.forget") });
}

export async function logOut() {
  try {
    // Read afresh, since the bet may have been placed on another device.
    const { wallet, guest } = await api.get("/me", ONCE);
    if (wallet.held > 0 && !(await confirmLeaving(wallet.held))) return;
    if (guest && !(await confirmLeavingForGood())) return;
    await api.post("/logout", undefined, ONCE);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.code !== "unauthenticated" && !(await confirmForgetting())) return;
  }
  forgetSession();
  if (isLaunched) goToSite("exit");
}
