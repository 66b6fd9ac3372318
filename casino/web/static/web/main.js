// Starts the client, and shows the screen that the address names.

import { applyTheme } from "./embed/brand.js";
import { attendToSite, reportError, reportReady } from "./embed/host.js";
import { arriveByLaunch, closedScreen, codeInFragment } from "./embed/launch.js";
import { drawFrame, siteName } from "./frame.js";
import { connection, Problem } from "./lib/api.js";
import { byId, h, patch } from "./lib/dom.js";
import { chooseLanguage, languageEvents } from "./lib/language.js";
import { isLaunched } from "./lib/storage.js";
import { alertLine } from "./lib/widgets.js";
import { startRealityChecks } from "./reality.js";
import { watchRemoteWallet } from "./remote-wallet.js";
import { accountScreen } from "./screens/account.js";
import { historyScreen } from "./screens/history.js";
import { learnScreen } from "./screens/learn.js";
import { limitsScreen } from "./screens/limits.js";
import { lobbyScreen } from "./screens/lobby.js";
import { replayScreen } from "./screens/replay.js";
import { resetScreen } from "./screens/reset.js";
import { statementScreen } from "./screens/statement.js";
import { tableScreen } from "./screens/table.js";
import { welcomeScreen } from "./screens/welcome.js";
import { enter, forgetSession, loadCasino, refreshSession, session, sessionEvents } from "./session.js";
import { t } from "./text/frame.js";
import { t as launchText } from "./text/launch.js";

/** @type {Map<string, (visit: Visit) => unknown>} */
const SCREENS = new Map([
  ["", lobbyScreen],
  ["tables", lobbyScreen],
  ["learn", learnScreen],
  ["table", tableScreen],
  ["history", historyScreen],
  ["hand", replayScreen],
  ["statement", statementScreen],
  ["limits", limitsScreen],
  ["account", accountScreen],
  ["reset", resetScreen],
  ["login", () => location.replace(cameFrom)],
]);

const root = byId("screen");
let visit = new AbortController();
let shownTo;
/** @type {string | null} */
let greeting = null;
/** Where `#/login` leads once the visitor is in. */
let cameFrom = "#/";

/** A player whose session has just ended is told so, rather than left watching their table. */
function isOpenToVisitors(/** @type {string} */ name) {
  return ["tables", "learn", "reset"].includes(name) || (name === "table" && session.casino.play_money && !greeting);
}

async function route() {
  // A new launch URL differs from the last only in its fragment, so the browser has not loaded it afresh.
  if (codeInFragment()) return location.reload();
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const show = (title, ...content) => {
    if (signal.aborted) return;
    document.title = `${title} · ${siteName()}`;
    patch(root, content);
  };
  const [path, query] = location.hash.split("?");
  const [, name = "", id = ""] = path.split("/");
  if (name !== "login") cameFrom = name === "table" ? path : "#/";
  shownTo = session.me?.id;
  drawFrame();
  byId("menu").togglePopover(false);
  root.replaceChildren(h("p.loading", { "data-key": "loading" }, t("loading")));
  root.focus({ preventScroll: true });
  scrollTo(0, 0);
  try {
    if (!session.me && isLaunched) return closedScreen({ show, greeting });
    if (!session.me && !isOpenToVisitors(name)) return welcomeScreen({ show, greeting });
    greeting = null;
    await (SCREENS.get(name) ?? lobbyScreen)({
      show,
      signal,
      id: encodeURIComponent(id),
      query: new URLSearchParams(query),
    });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (session.me) reportError(error);
    show(t("sorry"), h("h1", t("sorry")), alertLine(error.message), h("a.button", { href: "#/" }, t("backToLobby")));
  }
}

async function arrive() {
  const query = new URLSearchParams(location.search);
  if (query.has("lang")) chooseLanguage(query.get("lang") ?? "");
  const code = query.get("code") ?? codeInFragment();
  if (code === null) return refreshSession();
  if (isLaunched) return arriveByLaunch(code);
  history.replaceState(null, "", location.pathname + (query.has("code") ? location.hash : ""));
  // A link that fails must not leave its holder in the account of whoever played here last.
  forgetSession();
  await enter("/login", { code }, { unauthenticated: t("linkUsed") });
}

// Reads in the background have nobody to report to. The next thing that the player does meets the same refusal.
addEventListener("unhandledrejection", (event) => event.reason instanceof Problem && event.preventDefault());
connection.addEventListener("unauthenticated", () => {
  greeting = isLaunched ? launchText("openAgain") : t("sessionEnded");
  if (session.me) reportError({ code: "unauthenticated", message: greeting });
  forgetSession();
});

applyTheme();
await loadCasino();
let failure = "unauthenticated";
await arrive().catch((problem) => {
  greeting ??= problem.message;
  failure = problem.code;
});
await watchRemoteWallet();
attendToSite();
if (!session.me) reportError({ code: failure, message: greeting ?? launchText("openAgain") });
sessionEvents.addEventListener("change", () => (session.me?.id === shownTo ? drawFrame() : route()));
addEventListener("hashchange", route);
languageEvents.addEventListener("change", route);
// Tabs share one token, so a tab must not go on showing one player while it bets as another.
addEventListener("storage", ({ key }) => key === "casino.token" && !isLaunched && location.reload());
// Screens are drawn after the browser would restore the scroll, so lists do it themselves.
history.scrollRestoration = "manual";
route().then(reportReady);
startRealityChecks();
