// Every address is built here, from the page's own, so the site works under any path prefix.

/** The URL of a path such as `fair`, which has no leading slash. */
export const siteUrl = (/** @type {string} */ path) => new URL(path, location.href).href;

export const API_PATH = "api/v1";

/** The URL of a route such as `/tables`. */
export const apiUrl = (/** @type {string} */ route) => siteUrl(API_PATH + route);
