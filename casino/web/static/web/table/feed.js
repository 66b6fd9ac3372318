// Keeps a live table current. The stream is public, so it only says when to read the table again with our token.

import { api } from "../lib/api.js";
import { apiUrl } from "../lib/urls.js";

// Covers a hidden tab, and a proxy that holds streams back.
const POLL_MS = 5_000;

/**
 * @param {LiveTable} table
 * @param {AbortSignal} signal Ends the following.
 * @param {(table: LiveTable) => Promise<void>} onTable
 */
export function follow({ slug, version }, signal, onTable) {
  /** @type {EventSource | undefined} */
  let stream;
  let reading = false;
  let behind = false;

  async function read() {
    behind = true;
    if (reading) return;
    reading = true;
    try {
      while (behind && !signal.aborted) {
        behind = false;
        const table = await api.get(`/tables/${slug}`);
        version = table.version;
        await onTable(table);
      }
    } finally {
      reading = false;
    }
  }

  // Over HTTP/1.1 a browser has six connections to a site, and a stream keeps one, so a hidden tab gives its up.
  function tendStream() {
    if (document.visibilityState === "hidden") return stream?.close();
    // EventSource reconnects by itself, except after an error status.
    if (stream && stream.readyState !== EventSource.CLOSED) return;
    stream = new EventSource(apiUrl(`/tables/${slug}/events?after=${version}`));
    stream.onmessage = ({ lastEventId }) => Number(lastEventId) > version && read();
  }

  function catchUp() {
    tendStream();
    read();
  }

  if (signal.aborted) return;
  tendStream();
  const poll = setInterval(catchUp, POLL_MS);
  document.addEventListener("visibilitychange", catchUp, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(poll);
    stream?.close();
  });
}
