// The player's own limits, the reality check's interval, and self-exclusion.

import { api, serverNow } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h, withValues } from "../lib/dom.js";
import { timeSpan, when, words } from "../lib/format.js";
import { money, parseMoney, wholeUnit } from "../lib/money.js";
import { limitName } from "../lib/problems.js";
import { field, panel, Requests, refuse } from "../lib/widgets.js";
import { sessionFacts } from "../reality.js";
import { walletIsRemote } from "../remote-wallet.js";
import { refreshSession, session } from "../session.js";
import { t } from "../text/limits.js";
import { t as problemText } from "../text/problems.js";

const KINDS = ["loss", "wager", "deposit"];
export const PERIODS = ["day", "week", "month"];
const REALITY_CHECK_MINUTES = [5, 10, 15, 20, 30, 45, 60, 90, 120];

/** By their length in days. */
const breaks = () => ({
  1: timeSpan(24, "hour"),
  7: timeSpan(1, "week"),
  30: timeSpan(30, "day"),
  183: timeSpan(6, "month"),
  365: timeSpan(1, "year"),
  1826: timeSpan(5, "year"),
});

export const limitTitle = (kind, period) => words(limitName(kind, period));

/** @param {Visit} visit */
export async function limitsScreen({ show }) {
  let [limits] = await Promise.all([api.get("/limits"), refreshSession()]);
  let saves = 0;
  const [saving, excluding, timing] = [new Requests(draw), new Requests(draw), new Requests(draw)];
  let intervalSaved = false;

  const setBy = (by, kind, period) =>
    limits.set.find((limit) => limit.by === by && limit.kind === kind && limit.period === period)?.amount ?? null;

  function taken(answer) {
    limits = answer;
    saves += 1;
  }

  // Only what was edited is sent: sending a limit again would cancel a loosening that waits.
  async function save(values) {
    const changes = {};
    for (const [name, text] of Object.entries(values)) {
      const [kind, period] = name.split(".");
      const cents = text.trim()
        ? (parseMoney(text) ??
          refuse(t("notAnAmount", { limit: limitTitle(kind, period), example: money(250 * wholeUnit()) })))
        : null;
      if (cents !== setBy("player", kind, period)) changes[kind] = { ...changes[kind], [period]: cents };
    }
    taken(await api.put("/limits", changes));
  }

  function limitField(kind, period) {
    const [own, operators, left] = [
      setBy("player", kind, period),
      setBy("operator", kind, period),
      limits.remaining[kind][period],
    ];
    const hint = [
      left !== null && t("left", { amount: money(left) }),
      operators !== null && t("operators", { amount: money(operators) }),
    ];
    const input = {
      name: `${kind}.${period}`,
      "aria-label": limitTitle(kind, period),
      inputmode: "decimal",
      placeholder: t("none"),
    };
    return field(
      problemText.optional(`period.${period}`),
      { ...input, value: own === null ? "" : money(own), "data-key": saves },
      hint.filter(Boolean).join("; "),
    );
  }

  function pendingLine({ kind, period, amount, confirm_from: from }) {
    const change = t(amount === null ? "lifting" : "raising", {
      limit: limitTitle(kind, period),
      amount: money(amount ?? 0),
    });
    const ready = Date.parse(from) <= serverNow();
    const cancel = async () => taken(await api.put("/limits", { [kind]: { [period]: setBy("player", kind, period) } }));
    return h(
      "p.callout.spread",
      h("span", t(ready ? "ready" : "notReady", { change, time: when(from) })),
      saving.button("button.quiet", t("cancel"), cancel, {
        "aria-label": t("cancelChange", { limit: limitName(kind, period) }),
      }),
    );
  }

  function limitsPanel() {
    const pending = limits.pending.filter((change) => change.by === "player");
    const ready = pending.some((change) => Date.parse(change.confirm_from) <= serverNow());
    const row = (kind) =>
      h(
        "fieldset.limit-row",
        h("legend", t.optional(`kind.${kind}`)),
        PERIODS.map((period) => limitField(kind, period)),
      );
    return panel(
      t("yours"),
      h("p.muted", t("howTheyChange")),
      h(
        "form.stack",
        { onsubmit: withValues((values) => saving.run(() => save(values))) },
        // Deposits to the operator's own wallet never pass through the casino, so it could not limit them.
        KINDS.filter((kind) => kind !== "deposit" || !walletIsRemote()).map(row),
        saving.alert(),
        h(
          "div.links",
          h("button.primary", t("save")),
          h("span.up", { role: "status" }, saves > 0 && !saving.busy && !saving.problem && t("saved")),
        ),
      ),
      pending.map(pendingLine),
      ready && saving.button("button", t("confirm"), async () => taken(await api.post("/limits/confirm"))),
    );
  }

  async function exclude({ days }) {
    const warning = h("p", t("exclude.warning", { span: timeSpan(Number(days), "day") }));
    if (!(await ask(t("exclude.question"), warning, { no: t("exclude.no"), yes: t("exclude.yes") }))) return;
    await excluding.run(async () => {
      await api.post("/exclusion", { days: Number(days) });
      await refreshSession();
    });
  }

  function exclusionPanel() {
    const lengths = h(
      "select",
      { name: "days" },
      Object.entries(breaks()).map(([days, label]) => h("option", { value: days }, label)),
    );
    return panel(
      t("exclude.title"),
      h("p.muted", t("exclude.about")),
      h(
        "form.offer",
        { onsubmit: withValues(exclude) },
        h("label.field", h("span", t("exclude.for")), lengths),
        h("button.danger", t("exclude.submit")),
      ),
      excluding.alert(),
    );
  }

  /** Saves what the menu shows, and again if that changed meanwhile, as it does under the arrow keys. */
  async function saveInterval(/** @type {HTMLSelectElement} */ menu) {
    intervalSaved = false;
    const minutes = menu.value;
    await api.put("/reality-check", { minutes: Number(minutes) });
    await refreshSession();
    if (menu.value !== minutes) await saveInterval(menu);
    intervalSaved = true;
  }

  function sessionPanel(/** @type {Me} */ { reality_check_minutes: chosen }) {
    const longest = session.casino.reality_check_minutes;
    const choices = new Set([...REALITY_CHECK_MINUTES.filter((minutes) => minutes < longest), longest, chosen]);
    const option = (minutes) =>
      h("option", { value: minutes, selected: minutes === chosen }, timeSpan(minutes, "minute"));
    const onchange = ({ target }) => timing.run(() => saveInterval(target));
    return panel(
      t("session"),
      sessionFacts(),
      h(
        "label.field",
        h("span", t("realityEvery")),
        h("select", { onchange }, [...choices].sort((a, b) => a - b).map(option)),
      ),
      timing.alert(),
      h("p.up", { role: "status" }, intervalSaved && t("saved")),
    );
  }

  function draw() {
    if (!session.me) return;
    show(
      t("title"),
      h("h1", t("heading")),
      h("div.columns", limitsPanel(), h("div.stack", sessionPanel(session.me), exclusionPanel())),
    );
  }

  draw();
}
