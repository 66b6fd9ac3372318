// What surrounds every screen: the masthead, the banners and the footer.

import { brand, hasOwnName } from "./embed/brand.js";
import { siteButton } from "./embed/host.js";
import { connection } from "./lib/api.js";
import { byId, h, patch } from "./lib/dom.js";
import { duration, when } from "./lib/format.js";
import { language } from "./lib/language.js";
import { money } from "./lib/money.js";
import { isLaunched } from "./lib/storage.js";
import { pageLink } from "./lib/urls.js";
import { languagePicker, netAmount } from "./lib/widgets.js";
import { logOut } from "./logout.js";
import { walletBanners } from "./remote-wallet.js";
import { ownCurrency, secondsPlayed, session, usesPlayMoney } from "./session.js";
import { t } from "./text/frame.js";

const METER_REFRESH_MS = 5_000;

let requestsWaiting = 0;

function navigation() {
  const link = (href, label) =>
    h("a", { href, "aria-current": (location.hash.split("?")[0] || "#/") === href && "page" }, label);
  return h(
    "nav",
    { "aria-label": t("nav.label") },
    session.me && [
      link("#/", t("nav.lobby")),
      link("#/history", t("nav.history")),
      link("#/statement", t("nav.statement")),
      link("#/limits", t("nav.limits")),
      link("#/account", t("nav.account")),
    ],
    !session.me && !isLaunched && [link("#/", t("nav.enter")), link("#/tables", t("nav.games"))],
    h("a", pageLink("fair"), t(session.me ? "nav.fairness" : "nav.provablyFair")),
  );
}

function helpLink(selector = "a") {
  return h(
    selector,
    { href: brand.help_url ?? session.casino.help_url, target: "_blank", rel: "noopener noreferrer" },
    t("help"),
  );
}

/** The time played and the net result, which must always be in view. */
function meter(/** @type {Me} */ me) {
  const reading = (name, value) => h("div", h("dt", name), h("dd", value));
  return h(
    "dl.meter",
    reading(t("meter.time"), duration(secondsPlayed(), "short")),
    reading(t("meter.net"), netAmount(me.session.net)),
  );
}

function purse(/** @type {Me} */ me, /** @type {Wallet} */ wallet) {
  const owner = me.top_up && !wallet.held ? h("a", { href: "#/account" }, t("topUp")) : h("bdi", me.display_name);
  return h(
    "div.purse",
    h("span.available", h("b", { id: "available" }, money(wallet.available)), " ", wallet.currency),
    h("small", wallet.held > 0 && `${t("held", { amount: money(wallet.held) })} · `, owner),
  );
}

export const siteName = () => (hasOwnName ? brand.name : t("brand"));

function brandLink() {
  const { logo } = brand.theme;
  const mark = logo ? h("img", { src: logo, alt: siteName() }) : h("span", siteName());
  return h("a.brand", { href: "#/", class: logo && "with-logo" }, mark);
}

/** On a narrow screen the menu is a popover. On a wide one the style sheet lays it out in the masthead. */
function masthead() {
  const { me, wallet } = session;
  return [
    h("button.quiet.menu-toggle", { type: "button", popovertarget: "menu", "aria-label": t("menu") }),
    brandLink(),
    h(
      "div.menu",
      { id: "menu", popover: "auto" },
      navigation(),
      helpLink("a.menu-help"),
      languagePicker(),
      me && !me.guest && siteButton("cashier", ".quiet.menu-cashier"),
      me &&
        (isLaunched
          ? siteButton("exit", ".quiet")
          : h("button.quiet", { type: "button", onclick: logOut }, t("logOut"))),
    ),
    me && meter(me),
    me && wallet && purse(me, wallet),
    me && !me.guest && siteButton("cashier", ".cashier"),
  ];
}

function banners() {
  const { me } = session;
  return [
    requestsWaiting > 0 && t("banner.reconnecting"),
    ...walletBanners(),
    me?.status === "suspended" && t("banner.suspended"),
    me?.excluded_until && t("banner.excluded", { time: when(me.excluded_until) }),
  ].map((message) => message && h("p.banner", message));
}

function footer() {
  const age = brand.minimum_age;
  const notices = [t("adultsOnly"), usesPlayMoney() && t("playMoney", { currency: ownCurrency() }), t("addictive")];
  return [h("span.age", `${age}+`), h("p", notices.filter(Boolean).join(" "), " ", helpLink())];
}

export function drawFrame() {
  document.documentElement.lang = language();
  patch(byId("banners"), banners());
  // Until the server first answers, there is only the banner that says so.
  if (!session.casino) return;
  patch(byId("masthead"), masthead());
  patch(byId("notices"), footer());
}

function countWaiting(/** @type {number} */ step) {
  requestsWaiting += step;
  drawFrame();
}

connection.addEventListener("lost", () => countWaiting(1));
connection.addEventListener("restored", () => countWaiting(-1));
setInterval(drawFrame, METER_REFRESH_MS);
