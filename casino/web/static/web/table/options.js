// What the player can turn on at a table. Each option is off until chosen, and is remembered.

import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/storage.js";
import { panel } from "../lib/widgets.js";
import { t } from "../text/table.js";

/** @typedef {"sound" | "coach" | "fourColours"} OptionName */

export const isOn = (/** @type {OptionName} */ name) => recall(`option.${name}`) === true;

/** @type {(names: OptionName[], onChange: (name: OptionName) => void) => HTMLElement} */
export function optionsPanel(names, onChange) {
  const checkbox = (/** @type {OptionName} */ name) => {
    const onchange = ({ target }) => {
      remember(`option.${name}`, target.checked);
      onChange(name);
    };
    return h("label.option", h("input", { type: "checkbox", checked: isOn(name), onchange }), t(`option.${name}`));
  };
  return panel(t("options"), names.map(checkbox));
}
