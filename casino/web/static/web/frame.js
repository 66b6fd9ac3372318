// What surrounds every screen: the masthead, the banners and the notices.

import { connection } from "./lib/api.js";
import { h, patch } from "./lib/dom.js";
import { when } from "./lib/format.js";
import { money } from "./lib/money.js";
import { logOut, session } from "./session.js";

const LINKS = [
  ["#/", "Lobby"],
  ["#/history", "History"],
  ["#/statement", "Statement"],
  ["#/limits", "Limits"],
];

let requestsWaiting = 0;
for (const [event, step] of [
  ["lost", 1],
  ["restored", -1],
]) {
  connection.addEventListener(event, () => {
    requestsWaiting += step;
    drawFrame();
  });
}

function masthead({ me, wallet }) {
  const link = ([href, label]) => h("a", { href, "aria-current": (location.hash || "#/") === href && "page" }, label);
  return [
    h("a.brand", { href: "#/" }, "Casino"),
    h(
      "nav",
      { "aria-label": "Main" },
      me && LINKS.map(link),
      h("a", { href: "/fair" }, me ? "Fairness" : "Provably Fair"),
    ),
    me &&
      h(
        "div.purse",
        h("span.available", h("b", { id: "available" }, money(wallet.available)), " ", wallet.currency),
        h("small", h("bdi", me.username), wallet.held > 0 && ` · ${money(wallet.held)} held`),
      ),
    me && h("button.quiet.log-out", { type: "button", onclick: () => logOut().catch(() => {}) }, "Log out"),
  ];
}

function banners({ me }) {
  return [
    requestsWaiting > 0 && "Reconnecting… Your last request is sent again, and cannot count twice.",
    me?.status === "suspended" && "Your account is suspended. You can finish an open hand, but not bet.",
    me?.excluded_until && `You are excluded from play until ${when(me.excluded_until)}.`,
  ].map((message) => message && h("p.banner", message));
}

function notices({ casino }) {
  return [
    h("span.age", `${casino.minimum_age}+`),
    h(
      "p",
      `Adults only. ${casino.play_money ? `${casino.currency} is play money, and has no value. ` : ""}`,
      "Gambling can be addictive: set a limit, and take breaks. ",
      h("a", { href: casino.help_url, target: "_blank", rel: "noopener noreferrer" }, "Get help"),
    ),
  ];
}

export function drawFrame() {
  patch(document.getElementById("masthead"), masthead(session));
  patch(document.getElementById("banners"), banners(session));
  if (session.casino) patch(document.getElementById("notices"), notices(session));
}
