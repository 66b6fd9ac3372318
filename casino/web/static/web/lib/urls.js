// Every address is built here, from the page's own, so the site works under any path prefix.

import { carryLaunchTo, isLaunched } from "./storage.js";

/** The URL of a path such as `fair`, which has no leading slash. */
export const siteUrl = (/** @type {string} */ path) => new URL(path, location.href).href;

export const API_PATH = "api/v1";

/** The URL of a route such as `/tables`. */
export const apiUrl = (/** @type {string} */ route) => siteUrl(API_PATH + route);

/** The attributes of a link to another page of this site, such as `fair`. A launched session goes with it. */
export function pageLink(/** @type {string} */ path, fragment = "") {
  if (!isLaunched) return { href: siteUrl(path + fragment) };
  const href = siteUrl(path + location.search + fragment);
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    carryLaunchTo(href);
  };
  return { href, onclick };
}
