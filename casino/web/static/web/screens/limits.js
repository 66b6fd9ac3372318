// The player's own limits, and self-exclusion.

import { api, serverNow } from "../lib/api.js";
import { h, withValues } from "../lib/dom.js";
import { timeSpan, when, words } from "../lib/format.js";
import { money, parseMoney } from "../lib/money.js";
import { field, panel, Requests, refuse } from "../lib/widgets.js";
import { ask, sessionFacts } from "../reality.js";
import { refreshSession, session } from "../session.js";

const KINDS = ["loss", "wager", "deposit"];
const PERIODS = { day: "24 hours", week: "7 days", month: "30 days" };
const BREAKS = { 1: "24 hours", 7: "A week", 30: "30 days", 183: "Six months", 365: "A year", 1826: "Five years" };

const limitName = (kind, period) => `${words(kind)} limit for ${PERIODS[period]}`;

export async function limitsScreen({ show }) {
  let [limits] = await Promise.all([api.get("/limits"), refreshSession()]);
  let saves = 0;
  const [saving, excluding] = [new Requests(draw), new Requests(draw)];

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
        ? (parseMoney(text) ?? refuse(`${limitName(kind, period)}: write an amount, such as 250.00.`))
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
      left !== null && `${money(left)} left`,
      operators !== null && `the operator's limit is ${money(operators)}`,
    ];
    const input = {
      name: `${kind}.${period}`,
      "aria-label": limitName(kind, period),
      inputmode: "decimal",
      placeholder: "None",
    };
    return field(
      PERIODS[period],
      { ...input, value: own === null ? "" : money(own), "data-key": saves },
      hint.filter(Boolean).join("; "),
    );
  }

  function pendingLine({ kind, period, amount, confirm_from: from }) {
    const change = `${limitName(kind, period)}: ${amount === null ? "lifting it" : `raising it to ${money(amount)}`}`;
    const ready = Date.parse(from) <= serverNow();
    const name = limitName(kind, period).toLowerCase();
    const cancel = async () => taken(await api.put("/limits", { [kind]: { [period]: setBy("player", kind, period) } }));
    return h(
      "p.callout.spread",
      h("span", `${change} ${ready ? "waits for you to confirm" : `can be confirmed from ${when(from)}`}.`),
      saving.button("button.quiet", "Cancel", cancel, { "aria-label": `Cancel the change to the ${name}` }),
    );
  }

  function limitsPanel() {
    const pending = limits.pending.filter((change) => change.by === "player");
    const ready = pending.some((change) => Date.parse(change.confirm_from) <= serverNow());
    const row = (kind) =>
      h(
        "fieldset.limit-row",
        h("legend", words(kind)),
        Object.keys(PERIODS).map((period) => limitField(kind, period)),
      );
    return panel(
      "Your limits",
      h("p.muted", "A tighter limit applies at once. A looser one waits 24 hours, and then needs your confirmation."),
      h(
        "form.stack",
        { onsubmit: withValues((values) => saving.run(() => save(values))) },
        KINDS.map(row),
        saving.alert(),
        h(
          "div.links",
          h("button.primary", "Save limits"),
          h("span.up", { role: "status" }, saves > 0 && !saving.busy && !saving.problem && "Saved."),
        ),
      ),
      pending.map(pendingLine),
      ready &&
        saving.button("button", "Confirm the looser limits", async () => taken(await api.post("/limits/confirm"))),
    );
  }

  async function exclude({ days }) {
    const warning = h(
      "p",
      `For ${timeSpan(Number(days), "day")} you will not be able to bet, bank or deposit. Nobody can undo or shorten this.`,
    );
    if (!(await ask("Exclude yourself?", warning, { no: "Go back", yes: "Yes, exclude me" }))) return;
    await excluding.run(async () => {
      await api.post("/exclusion", { days: Number(days) });
      await refreshSession();
    });
  }

  function exclusionPanel() {
    const lengths = h(
      "select",
      { name: "days" },
      Object.entries(BREAKS).map(([days, label]) => h("option", { value: days }, label)),
    );
    return panel(
      "Take a break",
      h(
        "p.muted",
        "Self-exclusion stops all betting and deposits. You can still finish an open hand, and see your history.",
      ),
      h(
        "form.offer",
        { onsubmit: withValues(exclude) },
        h("label.field", h("span", "For"), lengths),
        h("button.danger", "Exclude me"),
      ),
      excluding.alert(),
    );
  }

  function draw() {
    if (!session.me) return;
    const every = timeSpan(session.casino.reality_check_minutes, "minute");
    const reminder = panel(
      "This session",
      sessionFacts(),
      h("p.muted", `A reality check shows you these every ${every}.`),
    );
    show(
      "Limits",
      h("h1", "Stay in control"),
      h("div.columns", limitsPanel(), h("div.stack", reminder, exclusionPanel())),
    );
  }

  draw();
}
