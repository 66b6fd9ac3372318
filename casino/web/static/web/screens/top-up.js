// More play money, for a player who has run out.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { Requests } from "../lib/widgets.js";
import { refreshSession, session } from "../session.js";
import { t } from "../text/account.js";

/** Returns a function that draws the offer, if there is one. */
export function topUpOffer(/** @type {() => void} */ draw) {
  const requests = new Requests(draw);
  const topUp = () => api.post("/wallet/top-up").finally(refreshSession);
  return () =>
    h(
      "div",
      session.me?.top_up &&
        h(
          "p.callout.spread",
          h("span", t("topUp.offer", { amount: money(session.me.top_up) })),
          requests.button("button.primary", t("topUp.submit"), topUp),
        ),
      requests.alert(),
    );
}
