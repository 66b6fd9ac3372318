// What this browser remembers. Where storage is refused or full, it is remembered until the page closes.
//
// A page that an operator launched keeps its session in its own history entry instead. That survives a reload where
// third-party storage is blocked, and two launches in one browser do not log each other out.

const OF_ONE_LAUNCH = ["code", "token", "language", "locale", "paused", "reality"];

export const isFramed = globalThis.top !== globalThis.self && Boolean(globalThis.top);
export const isLaunched = isFramed || new URLSearchParams(globalThis.location?.search).has("brand");

/** @type {Map<string, any>} */
const unsaved = new Map(isLaunched ? history.state?.unsaved : []);
const staysInPage = (/** @type {string} */ name) => isLaunched && OF_ONE_LAUNCH.includes(name);

export function recall(name) {
  if (unsaved.has(name) || staysInPage(name)) return unsaved.get(name) ?? null;
  try {
    return JSON.parse(localStorage.getItem(`casino.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** Null forgets. */
export function remember(name, value) {
  if (staysInPage(name)) {
    unsaved.set(name, value);
    return keepLaunch();
  }
  try {
    if (value === null) localStorage.removeItem(`casino.${name}`);
    else localStorage.setItem(`casino.${name}`, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/**
 * Stands in for `history.replaceState`, which would drop a launched page's session.
 *
 * @param {object | null} state
 * @param {string} [address]
 */
export function replaceEntry(state, address) {
  history.replaceState(isLaunched ? { ...state, unsaved } : state, "", address);
}

function keepLaunch() {
  replaceEntry(history.state);
  try {
    sessionStorage.setItem("casino.launch", JSON.stringify(OF_ONE_LAUNCH.map((name) => [name, recall(name)])));
  } catch {
    // Only a reload of the operator's whole page needs it.
  }
}

/** Whether this tab has already used the launch code, in which case its session is taken up again. */
export function resumeLaunch(/** @type {string} */ code) {
  if (recall("code") === code) return true;
  try {
    const kept = new Map(JSON.parse(sessionStorage.getItem("casino.launch") ?? "[]"));
    if (kept.get("code") !== code) return false;
    for (const [name, value] of kept) unsaved.set(name, value);
    return true;
  } catch {
    return false;
  }
}

export function forgetLaunch() {
  for (const name of OF_ONE_LAUNCH) unsaved.delete(name);
}

/** Opens another page of this site with the launch's session, which a link would leave behind. */
export function carryLaunchTo(/** @type {string} */ address) {
  history.pushState({ unsaved }, "", address);
  location.reload();
}

if (isLaunched) {
  const page = location.pathname;
  addEventListener("hashchange", () => replaceEntry(history.state));
  addEventListener("popstate", () => location.pathname !== page && location.reload());
}
