import { cardRow } from "../lib/cards.js";
import { h, withValues } from "../lib/dom.js";
import { alertLine, field, Requests } from "../lib/widgets.js";
import { enter, session } from "../session.js";

function pitch() {
  return h(
    "div.pitch",
    cardRow(["Ts", "Js", "Qs", "Ks", "As"], { size: "fan" }),
    h("h1", "Play the dealer. ", h("br"), "Check every hand."),
    h("p", "Every deck is committed to before you bet, and every game shows its exact house edge."),
    h("p", "Afterwards you can check each card and each cent in your own browser."),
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
    const title = joining ? "Create an account" : "Log in";
    const onsubmit = withValues((values) => requests.run(() => enter(joining ? "/register" : "/login", values)));
    const password = joining ? { autocomplete: "new-password", minlength: 8 } : { autocomplete: "current-password" };
    const form = h(
      "form.panel.stack",
      { onsubmit },
      h("h2", title),
      joining && playMoney && h("p.muted", "You start with a stack of play money."),
      input("Username", "username", { autocomplete: "username", autocapitalize: "none", spellcheck: "false" }),
      input("Password", "password", { type: "password", ...password }, joining && "At least 8 characters."),
      joining &&
        input("Date of birth", "date_of_birth", { type: "date", max: "9999-12-31" }, `You must be ${age} or over.`),
      alertLine(requests.problem?.message ?? greeting),
      h("button.primary", { "aria-disabled": requests.busy }, joining ? "Create account" : "Log in"),
      registration
        ? h("button.quiet", { type: "button", onclick: switchForm }, joining ? "I have an account" : "I am new here")
        : h("p.muted", "New here? Open the tables from your operator's site."),
    );
    show(title, h("div.welcome", pitch(), form));
  }

  draw();
}
