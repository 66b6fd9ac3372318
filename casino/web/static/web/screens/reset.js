// Choosing a new password, from a link that staff issued.

import { h, withValues } from "../lib/dom.js";
import { NewPassword, repeatField, sendNewPassword } from "../lib/passwords.js";
import { alertLine, Requests } from "../lib/widgets.js";
import { enter } from "../session.js";
import { t } from "../text/account.js";

/** @param {Visit} visit */
export function resetScreen({ show, id }) {
  // The code leaves the address bar, and stays with this entry of the tab's history so that a reload works.
  if (id) history.replaceState({ code: id }, "", "#/reset");
  const code = history.state?.code;
  const [requests, newPassword] = [new Requests(draw), new NewPassword(draw)];

  async function reset(values) {
    const wording = { unauthenticated: t("reset.used") };
    await sendNewPassword(values, (password) => enter("/password/reset", { code, new_password: password }, wording));
    location.replace("#/");
  }

  function draw() {
    const form = h(
      "form.panel",
      { onsubmit: withValues((values) => requests.run(() => reset(values))) },
      h("p.muted", t("reset.about")),
      newPassword.view(t("new"), { name: "new_password", oninput: ({ target }) => newPassword.checkSoon(target) }),
      repeatField(),
      requests.alert(),
      h("button.primary", { "aria-disabled": requests.busy }, t("reset.submit")),
    );
    show(t("reset.title"), h("div.narrow", h("h1", t("reset.title")), code ? form : alertLine(t("reset.used"))));
  }

  draw();
}
