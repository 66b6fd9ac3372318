// Money that is in the operator's own wallet. The session holds the last balance that the casino heard, so no screen
// waits for that wallet. This asks it again whenever the balance may have changed behind the casino's back.

import { api, connection, Problem } from "./lib/api.js";
import { money } from "./lib/money.js";
import { refreshSession, session } from "./session.js";
import { t } from "./text/frame.js";

const LOOK_EVERY_MS = 3_000;
const ASK_AT_LEAST_EVERY_MS = 30_000;
const TROUBLES = ["wallet_unavailable", "wallet_refused"];

/** @type {Problem | null} */
let trouble = null;
let askedAt = 0;
let asking = 0;

export const walletIsRemote = () => session.wallet?.on_its_way !== undefined;

/** Brings the session up to date, with the operator's balance if the wallet is theirs. */
export async function refreshWallet() {
  if (!walletIsRemote()) return refreshSession();
  askedAt = performance.now();
  asking += 1;
  try {
    await api.get("/wallet", { retry: false });
    trouble = null;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (TROUBLES.includes(error.code)) trouble = error;
  } finally {
    asking -= 1;
  }
  await refreshSession();
}

export function walletBanners() {
  const owed = session.wallet?.on_its_way;
  const away = trouble?.code === "wallet_unavailable";
  return [
    walletIsRemote() && trouble && (away ? t("banner.walletAway") : trouble.message),
    owed ? t("banner.onItsWay", { amount: money(owed) }) : null,
  ];
}

function askUnlessAsking() {
  if (walletIsRemote() && !asking && document.visibilityState === "visible") refreshWallet();
}

/** Resolves once the wallet has been asked for the first time. */
export async function watchRemoteWallet() {
  // The player may be back from the cashier.
  addEventListener("focus", () => walletIsRemote() && refreshWallet());
  document.addEventListener("visibilitychange", askUnlessAsking);
  connection.addEventListener("refused", (event) => {
    const { code } = /** @type {CustomEvent} */ (event).detail;
    if (TROUBLES.includes(code) || code === "insufficient_funds") askUnlessAsking();
  });
  setInterval(() => {
    const isStale = performance.now() - askedAt > ASK_AT_LEAST_EVERY_MS;
    if (trouble || session.wallet?.on_its_way || isStale) askUnlessAsking();
  }, LOOK_EVERY_MS);
  if (walletIsRemote()) await refreshWallet();
}
