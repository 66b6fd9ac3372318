import { cardRow } from "../lib/cards.js";
import { h, withValues } from "../lib/dom.js";
import { alertLine, field, Requests } from "../lib/widgets.js";
import { enter, session } from "../session.js";
import { t } from "../text/welcome.js";

function pitch() {
  return h(
    "div.pitch",
    cardRow(["Ts", "Js", "Qs", "Ks", "As"], { size: "fan" }),
    h("h1", t("pitch.play"), " ", h("br"), t("pitch.check")),
    h("p", t("pitch.before")),
    h("p", t("pitch.after")),
  );
}

export function welcomeScreen({ show, greeting }) {
  const { registration, play_money: playMoney, minimum_age: age } = session.casino;
  const requests = new Requests(draw);
  let joining = registration && !greeting;

  function input(label, name, attributes, hint) {
    const mistakes = requests.problem?.errors[name];
    return field(label, { name, required: true, "aria-invalid": Boolean(mistakes), ...attributes }, hint);
  }

  function switchForm() {
    joining = !joining;
    requests.problem = greeting = null;
    draw();
  }

  function draw() {
    const title = joining ? t("register.title") : t("logIn");
    const onsubmit = withValues((values) =>
      requests.run(() => enter(joining ? "/register" : "/login", values, { unauthenticated: t("wrongPassword") })),
    );
    const password = joining ? { autocomplete: "new-password", minlength: 8 } : { autocomplete: "current-password" };
    const form = h(
      "form.panel.stack",
      { onsubmit },
      h("h2", title),
      joining && playMoney && h("p.muted", t("playMoney")),
      input(t("username"), "username", { autocomplete: "username", autocapitalize: "none", spellcheck: "false" }),
      input(t("password"), "password", { type: "password", ...password }, joining && t("passwordHint")),
      joining && input(t("born"), "date_of_birth", { type: "date", max: "9999-12-31" }, t("bornHint", { age })),
      alertLine(requests.problem?.message ?? greeting),
      h("button.primary", { "aria-disabled": requests.busy }, joining ? t("register.submit") : t("logIn")),
      registration
        ? h("button.quiet", { type: "button", onclick: switchForm }, joining ? t("haveAccount") : t("amNew"))
        : h("p.muted", t("viaOperator")),
    );
    show(title, h("div.welcome", pitch(), form));
  }

  draw();
}
