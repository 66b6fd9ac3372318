// Keeps a live table current. The stream is public, so it only says when to read the table again with our token.

import { api } from "../lib/api.js";
import { apiUrl } from "../lib/urls.js";

// Also covers a proxy that holds streams back.
const POLL_MS = 5_000;

export function follow({ slug, version }, signal, onTable) {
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

  function listen() {
    stream = new EventSource(apiUrl(`/tables/${slug}/events?after=${version}`));
    stream.onmessage = ({ lastEventId }) => Number(lastEventId) > version && read();
  }

  if (signal.aborted) return;
  listen();
  const poll = setInterval(() => {
    // EventSource reconnects by itself, except after an error status.
    if (stream.readyState === EventSource.CLOSED) listen();
    read();
  }, POLL_MS);
  signal.addEventListener("abort", () => {
    clearInterval(poll);
    stream.close();
  });
}
