// A table's screen, which never scrolls: the title, the felt, the messages and buttons, and the details.

import { h } from "../lib/dom.js";
import { t } from "../text/table.js";
import { isOn } from "./options.js";

// The focus moves on to the next bet by itself, so a key that is held down must not place it.
function onkeydown(/** @type {KeyboardEvent} */ event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

/** A popover on a small screen. On a large one the style sheet puts it beside the felt. */
function detailsView(/** @type {unknown} */ panels) {
  const close = { type: "button", popovertarget: "details", popovertargetaction: "hide" };
  return h(
    "aside.details",
    { id: "details", popover: "auto", "aria-label": t("details"), tabindex: 0 },
    h("button.close-details", close, t("backToTable")),
    panels,
  );
}

/**
 * Draws a table's screen. If the control that had the focus is gone, the focus goes to what comes next.
 *
 * @param {Visit["show"]} show
 * @param {object} parts
 * @param {string} parts.title
 * @param {string} parts.subtitle
 * @param {unknown} [parts.leave] The button that gives up the seat.
 * @param {unknown} parts.felt
 * @param {unknown} parts.messages
 * @param {unknown} parts.buttons
 * @param {unknown} parts.panels
 * @param {boolean} [parts.isMyTurn] Whether a clock is running against the player.
 */
export function showTable(show, { title, subtitle, leave, felt, messages, buttons, panels, isMyTurn }) {
  const focused = document.activeElement;
  show(
    isMyTurn ? `${t("turn")} · ${title}` : title,
    h(
      "div.table-screen",
      { class: isOn("fourColours") && "four-colours" },
      h(
        "div.table-title",
        h("h1", title),
        h("p.muted", subtitle),
        leave,
        h("button.quiet.open-details", { type: "button", popovertarget: "details" }, t("details")),
      ),
      felt,
      h(
        "section.controls",
        { class: isMyTurn && "your-turn", "aria-label": t("controls"), tabindex: -1, onkeydown },
        h("div.messages", messages),
        buttons,
      ),
      detailsView(panels),
    ),
  );
  const controls = /** @type {HTMLElement | null} */ (document.querySelector(".controls"));
  if (!controls) return;
  // Messages scroll only where very large text leaves no other way, and then the keyboard must reach them.
  const box = /** @type {HTMLElement} */ (controls.firstElementChild);
  if (box.scrollHeight > box.clientHeight) box.tabIndex = 0;
  if (!focused?.isConnected || focused === controls) {
    const next = /** @type {HTMLElement | null} */ (controls.querySelector("[data-resume]"));
    (next ?? controls).focus({ preventScroll: true });
  }
}
