// Asks a player who has just registered to set a limit, until they set one or decline.

import { api } from "../lib/api.js";
import { h, withValues } from "../lib/dom.js";
import { money, parseMoney, wholeUnit } from "../lib/money.js";
import { recall, remember } from "../lib/storage.js";
import { field, panel, Requests, refuse } from "../lib/widgets.js";
import { session, usesPlayMoney } from "../session.js";
import { t } from "../text/limits.js";
import { t as problemText } from "../text/problems.js";
import { limitTitle, PERIODS } from "./limits.js";

export const promptForLimit = (/** @type {string} */ player) => remember("limitPrompt", player);
export const endLimitPrompt = () => remember("limitPrompt", null);

/** Returns a function that draws the prompt, if it is due. */
export function limitPrompt(/** @type {() => void} */ draw) {
  const requests = new Requests(draw);
  // Play money is granted, not deposited, so a deposit limit would not hold it back.
  const kind = usesPlayMoney() ? "loss" : "deposit";
  let confirmation = "";

  async function save({ amount: text, period }) {
    const limit = limitTitle(kind, period);
    const amount = parseMoney(text) ?? refuse(t("notAnAmount", { limit, example: money(250 * wholeUnit()) }));
    await api.put("/limits", { [kind]: { [period]: amount } });
    endLimitPrompt();
    confirmation = t("prompt.done", { limit, amount: money(amount) });
  }

  function prompt() {
    const periods = PERIODS.map((period) => h("option", { value: period }, problemText.optional(`period.${period}`)));
    return panel(
      t("prompt.title"),
      h("p.muted", t("prompt.about")),
      h(
        "form.stack",
        { onsubmit: withValues((values) => requests.run(() => save(values))) },
        h(
          "div.fields",
          field(t(`prompt.${kind}`), { name: "amount", required: true, inputmode: "decimal", autocomplete: "off" }),
          h("label.field", h("span", t("prompt.period")), h("select", { name: "period" }, periods)),
        ),
        requests.alert(),
        h(
          "div.links",
          h("button.primary", t("prompt.set")),
          requests.button("button.quiet", t("prompt.decline"), endLimitPrompt),
        ),
      ),
    );
  }

  return () =>
    h(
      "div.limit-prompt",
      session.me && recall("limitPrompt") === session.me.id && prompt(),
      h("p.up", { role: "status" }, confirmation),
    );
}
