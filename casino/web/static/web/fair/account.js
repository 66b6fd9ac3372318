// For a player who is logged in: their hands to pick from, and their seeds. The page works without any of it.

import { api } from "../lib/api.js";
import { h, withValues } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { ownSeed, setOwnSeed } from "../lib/kept.js";
import { recall } from "../lib/storage.js";
import { field, panel, refuse } from "../lib/widgets.js";
import { t } from "../text/fair.js";
import { isClientSeed } from "../verifier/deck.js";
import { isServed } from "./casino.js";
import { values } from "./steps.js";

export const ONCE = { retry: false };

export const mayHaveAccount = () => isServed && recall("token") !== null;

export async function readAccount() {
  const [me, seeds, hands] = await Promise.all(["/me", "/seeds", "/hands?limit=50"].map((path) => api.get(path, ONCE)));
  return { player: me.id, seeds, hands: hands.results };
}

export function handPicker({ hands }, picked) {
  const option = ({ id, dealt_at: dealtAt, fairness }) => {
    const label = t(fairness.round_id ? "live_hand" : "solo_hand", { time: when(dealtAt), nonce: fairness.nonce });
    return h("option", { value: id, selected: id === picked }, label);
  };
  const onchange = ({ target }) => location.assign(`#${target.value}`);
  const first = h("option", { value: "" }, t(hands.length ? "choose" : "no_hands"));
  return h(
    "label.field",
    h("span", t("pick")),
    h("select", { onchange, "data-key": Boolean(picked) }, first, hands.map(option)),
  );
}

export function seedsPanel({ player, seeds }, requests, revealButton) {
  const own = ownSeed(player);
  const save = ({ seed }) =>
    requests.run(() => {
      if (seed && !isClientSeed(seed)) refuse(t("bad_seed"));
      setOwnSeed(player, seed || null);
    });
  return panel(
    t("your_seeds"),
    values([
      [t("commitment"), seeds.server_seed_hash],
      [t("next_commitment"), seeds.next_server_seed_hash],
      [t("hands_dealt"), seeds.nonce],
    ]),
    revealButton,
    h(
      "form.inline",
      { onsubmit: withValues(save) },
      field(t("own_seed"), { name: "seed", value: own ?? "", placeholder: t("random"), autocomplete: "off" }),
      h("button", t("save")),
    ),
    h(
      "p.muted.small",
      { role: "status" },
      own === null ? t("fresh_seed") : t.parts("fixed_seed", { seed: h("code", own) }),
    ),
    requests.alert(),
  );
}
