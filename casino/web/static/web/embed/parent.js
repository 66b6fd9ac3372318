// Messages to and from the operator's page, when the client is in its frame. docs/operators.md lists them.

import { isFramed } from "../lib/storage.js";
import { brand } from "./brand.js";

/** The browser delivers a message only if the page is at the origin named, so naming every listed one is safe. */
function recipients() {
  const known = location.ancestorOrigins?.[0];
  return brand.frame_origins.includes(known) ? [known] : brand.frame_origins;
}

/** @type {(type: string, values?: object) => void} */
export function tellParent(type, values) {
  if (!isFramed) return;
  for (const origin of recipients()) parent.postMessage({ type, ...values }, origin);
}

/** Runs a command only if the page that holds the frame sent it, from one of the brand's origins. */
export function obeyParent(/** @type {Map<string, () => unknown>} */ commands) {
  addEventListener("message", ({ source, origin, data }) => {
    if (isFramed && source === parent && brand.frame_origins.includes(origin)) commands.get(data?.type)?.();
  });
}
