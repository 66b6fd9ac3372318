// What a launched client does for the operator's site: it reports the balance and the hand, obeys, and links back.

import { connection } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isFramed, remember } from "../lib/storage.js";
import { refreshWallet } from "../remote-wallet.js";
import { session, sessionEvents } from "../session.js";
import { t } from "../text/launch.js";
import { brand } from "./brand.js";
import { obeyParent, tellParent } from "./parent.js";

let toldBalance = "";
let toldBusy = false;
// They outlast the session, so that a player whose session has ended can still go back.
const addresses = { exit: brand.lobby_url, cashier: brand.cashier_url };

/** Money is held from the moment that a bet is accepted until its hand is over. */
const isBusy = () => Boolean(session.wallet?.held);

function report() {
  if (!session.wallet) return;
  const { currency, balance, held, available } = session.wallet;
  const money = { currency, balance, held, available };
  if (JSON.stringify(money) !== toldBalance) tellParent("balance", money);
  if (isBusy() !== toldBusy) tellParent(isBusy() ? "busy" : "idle");
  [toldBalance, toldBusy] = [JSON.stringify(money), isBusy()];
}

function refresh() {
  // The page that asks gets an answer, even if nothing has changed.
  toldBalance = "";
  return refreshWallet();
}

function setPaused(/** @type {boolean} */ paused) {
  remember("paused", paused);
  sessionEvents.dispatchEvent(new Event("change"));
}

/** Call it once the player is known, and before the first screen is drawn. */
export function attendToSite() {
  addresses.exit = session.me?.launch?.lobby_url ?? brand.lobby_url;
  addresses.cashier = session.me?.launch?.cashier_url ?? brand.cashier_url;
  obeyParent(
    new Map([
      ["refresh", refresh],
      ["pause", async () => setPaused(true)],
      ["resume", async () => setPaused(false)],
    ]),
  );
  connection.addEventListener("refused", (event) => reportError(/** @type {CustomEvent} */ (event).detail));
}

/** Call it once the first screen is drawn. */
export function reportReady() {
  if (!session.me) return;
  tellParent("ready", { table: session.me.launch?.table ?? null, busy: isBusy() });
  report();
  sessionEvents.addEventListener("change", report);
}

export function reportError(/** @type {{ code: string, message: string }} */ { code, message }) {
  tellParent("error", { code, message });
}

/** In a frame the operator's page decides what happens. On its own, the client goes to the address. */
export function goToSite(/** @type {"exit" | "cashier"} */ type) {
  const url = addresses[type];
  if (isFramed) tellParent(type, { url });
  else if (url) location.assign(url);
}

/** @type {(type: "exit" | "cashier", classes?: string) => HTMLElement | false} */
export function siteButton(type, classes = "") {
  const url = addresses[type];
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    goToSite(type);
  };
  if (url) return h(`a.button${classes}`, { href: url, target: "_top", rel: "noreferrer", onclick }, t(type));
  return isFramed && h(`button${classes}`, { type: "button", onclick }, t(type));
}
