// Arriving by an operator's launch URL, whose fragment holds a code.

import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { chooseLanguage } from "../lib/language.js";
import { forgetLaunch, recall, remember, replaceEntry, resumeLaunch } from "../lib/storage.js";
import { alertLine } from "../lib/widgets.js";
import { enter, forgetSession, refreshSession, session } from "../session.js";
import { t as frameText } from "../text/frame.js";
import { t } from "../text/launch.js";
import { brand } from "./brand.js";
import { siteButton } from "./host.js";

export const codeInFragment = () => new URLSearchParams(location.hash.slice(1)).get("code");

/** Takes the code out of the address, uses it unless this tab has already, and goes to the launch's table. */
export async function arriveByLaunch(/** @type {string} */ code) {
  const screen = location.hash.startsWith("#/") ? location.hash : "";
  const isKnown = resumeLaunch(code);
  if (!isKnown) forgetLaunch();
  replaceEntry(null, `${location.pathname}?brand=${brand.slug}${screen}`);
  if (isKnown) await refreshSession();
  else {
    await enter("/login", { code }, { unauthenticated: frameText("linkUsed") }, () => remember("code", code));
    remember("locale", session.me?.launch?.locale ?? null);
  }
  const { me } = session;
  if (me && me.brand !== brand.slug) {
    // The page's origins are another brand's, and must not hear of this player.
    forgetSession();
    throw new Problem({ code: "forbidden" }, t("otherBrand"));
  }
  const language = recall("language") ?? recall("locale")?.split("-")[0];
  if (language) chooseLanguage(language);
  if (me?.launch?.table) replaceEntry(null, `#/table/${me.launch.table}`);
}

/** Stands in for the log-in, which is the operator's. */
export function closedScreen(/** @type {{ show: Visit["show"], greeting: string | null }} */ { show, greeting }) {
  const exit = siteButton("exit", ".primary");
  show(t("closed"), h("div.narrow", h("h1", t("closed")), alertLine(greeting ?? t("openAgain")), exit));
}
