// The brand that the page was served for, and its look.

import { byId } from "../lib/dom.js";

/** @type {Brand} */
export const brand = JSON.parse(byId("brand").textContent ?? "");

/** The default brand's name stands for the client's own, until the operator changes it. */
export const hasOwnName = brand.slug !== "default" || brand.name !== "Default";

/** Whether black reads better on a colour than white does, by WCAG's luminance. */
function isLight(/** @type {string} */ hex) {
  const digits = hex.length === 4 ? hex.slice(1).replace(/./g, "$&$&") : hex.slice(1);
  const [red, green, blue] = [0, 2, 4]
    .map((start) => Number.parseInt(digits.slice(start, start + 2), 16) / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179;
}

/** Hands the theme's colours to brand.css, which works out the shades between them. */
export function applyTheme() {
  const { style, classList } = document.documentElement;
  const { logo: _, ...colours } = brand.theme;
  for (const [name, colour] of Object.entries(colours)) {
    style.setProperty(`--brand-${name}`, colour);
    classList.add(`own-${name}`);
  }
  const ground = colours.background ?? colours.surface;
  classList.toggle("light", Boolean(ground && isLight(ground)));
  if (colours.accent) style.setProperty("--on-accent", isLight(colours.accent) ? "#000" : "#fff");
  if (ground) document.querySelector("meta[name=theme-color]")?.setAttribute("content", ground);
}
