// Who is playing, and with how much.

import { learnCurrency, PLAY_MONEY, showAmountsIn } from "./currency.js";
import { api, Problem, serverNow } from "./lib/api.js";
import { recall, remember } from "./lib/storage.js";

/**
 * `casino` is read before any screen is drawn. `me` and `wallet` are null for a visitor.
 *
 * @type {{ casino: Casino, me: Me | null, wallet: Wallet | null }}
 */
export const session = { casino: /** @type {any} */ (null), me: null, wallet: null };
/** Sends `change`. */
export const sessionEvents = new EventTarget();

/** The player's currency, or for a visitor the one that they would register in. */
export const ownCurrency = () => (session.wallet ?? session.casino).currency;

export const usesPlayMoney = () => ownCurrency() === PLAY_MONEY;

export async function loadCasino() {
  const casino = await api.get("/casino", { token: null });
  await learnCurrency(casino.currency);
  session.casino = casino;
  showAmountsIn(casino.currency);
}

/**
 * For a screen about one table or hand. A visitor sees it in its currency. A player must have that currency, since
 * their own money is on the same screen.
 *
 * @param {Visit} visit
 * @param {string} currency
 */
export async function visitIn({ signal }, currency) {
  if (session.wallet && session.wallet.currency !== currency) throw new Problem({ code: "currency_mismatch" });
  await learnCurrency(currency);
  if (signal.aborted) return;
  showAmountsIn(currency);
  signal.addEventListener("abort", () => showAmountsIn(ownCurrency()));
}

function change(values) {
  Object.assign(session, values);
  showAmountsIn(ownCurrency());
  sessionEvents.dispatchEvent(new Event("change"));
}

let refreshesAsked = 0;
let refreshShown = 0;

/** Once it resolves, the session is no older than the call, in whatever order the answers come. */
export async function refreshSession() {
  const token = recall("token");
  if (!token) return;
  const turn = ++refreshesAsked;
  const me = await api.get("/me");
  const { wallet } = me;
  await learnCurrency(wallet.currency);
  if (recall("token") !== token || turn < refreshShown) return;
  refreshShown = turn;
  change({ me, wallet });
}

/**
 * Gets a token from one of the routes that give one. They take no Idempotency-Key, so none is retried.
 *
 * @param {string} path
 * @param {object} [body]
 * @param {Record<string, string>} [wording]
 * @param {(player: { id: string }) => void} [prepare] Runs before any screen is drawn for the player.
 */
export async function enter(path, body, wording, prepare) {
  const { token, player } = await api.post(path, body, { retry: false, token: null, wording });
  remember("token", token);
  prepare?.(player);
  await refreshSession();
}

export function forgetSession() {
  remember("token", null);
  change({ me: null, wallet: null });
}

export function secondsPlayed() {
  return session.me ? Math.max(0, serverNow() - Date.parse(session.me.session.started_at)) / 1000 : 0;
}
