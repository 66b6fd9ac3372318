// The player's account: more play money, and the password.

import { api } from "../lib/api.js";
import { h, withValues } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { NewPassword, repeatField, sendNewPassword } from "../lib/passwords.js";
import { isLaunched } from "../lib/storage.js";
import { field, panel, Requests } from "../lib/widgets.js";
import { logOut } from "../logout.js";
import { refreshSession, session } from "../session.js";
import { t } from "../text/account.js";
import { topUpOffer } from "./top-up.js";

function guestPanel(/** @type {Me} */ me) {
  return panel(
    t("guest.title"),
    h("p", t("guest.about", { time: when(me.session.expires_at) })),
    session.casino.registration && !isLaunched && h("button", { type: "button", onclick: logOut }, t("guest.register")),
  );
}

/** @param {Visit} visit */
export async function accountScreen({ show }) {
  await refreshSession();
  const [requests, newPassword, topUp] = [new Requests(draw), new NewPassword(draw), topUpOffer(draw)];
  let changed = false;

  async function change(values, form) {
    changed = false;
    await sendNewPassword(values, (password) =>
      api.post("/password", { old_password: values.old_password, new_password: password }, { retry: false }),
    );
    form.reset();
    changed = true;
  }

  function passwordPanel(/** @type {Me} */ me) {
    if (!me.has_password) return panel(t("password"), h("p", t("noPassword")));
    const current = { name: "old_password", type: "password", required: true, autocomplete: "current-password" };
    return panel(
      t("password"),
      h(
        "form.stack",
        { onsubmit: withValues((values, form) => requests.run(() => change(values, form))) },
        // A password manager looks for it, to know which entry to update.
        h("input", { hidden: true, autocomplete: "username", value: me.username }),
        field(t("current"), current),
        newPassword.view(t("new"), {
          name: "new_password",
          oninput: ({ target }) => newPassword.checkSoon(target, me.username),
        }),
        repeatField(),
        requests.alert(),
        h("button.primary", { "aria-disabled": requests.busy }, t("change")),
        h("p.up", { role: "status" }, changed && t("changed")),
      ),
    );
  }

  function draw() {
    const { me } = session;
    if (!me) return;
    show(
      t("title"),
      h(
        "div.narrow",
        h("h1", t("title")),
        h("p.muted", t.parts("playingAs", { name: h("bdi", me.display_name) })),
        topUp(),
        me.guest ? guestPanel(me) : !isLaunched && passwordPanel(me),
      ),
    );
  }

  draw();
}
