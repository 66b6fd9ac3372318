// What a visitor sees first: registering, logging in, and the ways in that need no account.

import { cardRow } from "../lib/cards.js";
import { h, withValues } from "../lib/dom.js";
import { NewPassword } from "../lib/passwords.js";
import { alertLine, field, Requests } from "../lib/widgets.js";
import { enter, session } from "../session.js";
import { t } from "../text/welcome.js";
import { promptForLimit } from "./limit-prompt.js";

function pitch(/** @type {Requests} */ requests) {
  const { guests, play_money: playMoney, minimum_age: age } = session.casino;
  return h(
    "div.pitch",
    cardRow(["Ts", "Js", "Qs", "Ks", "As"], { size: "fan" }),
    h("h1", t("pitch.play"), " ", h("br"), t("pitch.check")),
    h("p", t("pitch.before")),
    h("p", t("pitch.after")),
    h(
      "div.links",
      guests && requests.button("button.primary", t("guest"), () => enter("/guests")),
      h("a.button", { href: "#/tables" }, t(playMoney ? "watch" : "seeGames")),
    ),
    guests && h("p.small", t("guestTerms", { age })),
    requests.alert(),
  );
}

/** @param {{ show: Visit["show"], greeting: string | null }} visit */
export function welcomeScreen({ show, greeting }) {
  const { registration, play_money: playMoney, minimum_age: age } = session.casino;
  const [requests, guestRequests, newPassword] = [new Requests(draw), new Requests(draw), new NewPassword(draw)];
  let joining = registration && !greeting;

  const validity = (name) => ({ name, required: true, "aria-invalid": Boolean(requests.problem?.errors[name]) });
  const logIn = (values) => enter("/login", values, { unauthenticated: t("wrongPassword") });

  async function register(values) {
    await enter("/register", values, {}, (player) => {
      promptForLimit(player.id);
      // The prompt is in the lobby, wherever the visitor was going.
      history.replaceState(null, "", "#/");
    });
  }

  function switchForm() {
    joining = !joining;
    requests.problem = greeting = null;
    draw();
  }

  function draw() {
    const title = joining ? t("register.title") : t("logIn");
    const username = { autocomplete: "username", autocapitalize: "none", spellcheck: "false" };
    const born = { type: "date", max: "9999-12-31" };
    const form = h(
      "form.panel.stack",
      {
        onsubmit: withValues((values) => requests.run(() => (joining ? register : logIn)(values))),
        oninput: ({ currentTarget: { elements } }) =>
          joining && newPassword.checkSoon(elements.password, elements.username.value),
      },
      h("h2", title),
      joining && playMoney && h("p.muted", t("playMoney")),
      field(t("username"), { ...validity("username"), ...username }),
      joining
        ? newPassword.view(t("password"), validity("password"))
        : field(t("password"), { ...validity("password"), type: "password", autocomplete: "current-password" }),
      joining && field(t("born"), { ...validity("date_of_birth"), ...born }, t("bornHint", { age })),
      alertLine(requests.problem?.message ?? greeting),
      h("button.primary", { "aria-disabled": requests.busy }, joining ? t("register.submit") : t("logIn")),
      !joining && h("p.muted.small", t("forgotten")),
      registration
        ? h("button.quiet", { type: "button", onclick: switchForm }, joining ? t("haveAccount") : t("amNew"))
        : h("p.muted", t("viaOperator")),
    );
    show(title, h("div.welcome", pitch(guestRequests), form));
  }

  draw();
}
