// The parts of the page that depend on nothing but the language.

import { h } from "../lib/dom.js";
import { pageLink, siteUrl } from "../lib/urls.js";
import { languagePicker } from "../lib/widgets.js";
import { t } from "../text/fair.js";
import { isServed } from "./casino.js";

/** A saved copy has no links, since they would lead nowhere. */
export function navigation() {
  return [
    isServed && h("a", pageLink("./"), t("tables")),
    isServed && h("a", { href: siteUrl("fair"), download: "provably-fair.html" }, t("save_page")),
    languagePicker(),
  ];
}

export const introduction = () => [h("h1", t("title")), h("p.lead", t("lead"))];

export function explanation() {
  const steps = [t("how.commit"), t("how.seed"), t("how.deck"), t("how.receipt"), t("how.reveal")];
  return [
    h("h2", t("how")),
    h(
      "ol",
      steps.map((step) => h("li", step)),
    ),
    h("h3", t("limits")),
    h("p.muted", t("limits.early")),
    h("p.muted", t("limits.live")),
  ];
}
