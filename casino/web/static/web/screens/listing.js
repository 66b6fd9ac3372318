// A screen that shows one of the API's lists a page at a time, and keeps the reader's place for Back.

import { api, nextPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { replaceEntry } from "../lib/storage.js";
import { grid, Requests } from "../lib/widgets.js";
import { t } from "../text/frame.js";

const LARGEST_PAGE = 1000;

/**
 * @typedef {object} List
 * @property {string} title
 * @property {() => string} path Read again at each `restart`.
 * @property {number} pageSize
 * @property {unknown[]} columns
 * @property {(item: any) => unknown[]} row
 * @property {() => string} empty
 * @property {(restart: () => void) => unknown} above
 */

function withLimit(/** @type {string} */ path, /** @type {number} */ limit) {
  const [route, query] = path.split("?");
  const parameters = new URLSearchParams(query);
  parameters.set("limit", String(Math.min(limit, LARGEST_PAGE)));
  return `${route}?${parameters}`;
}

/** Reads up to `count` items, and gives the path of those that follow. */
async function read(/** @type {string} */ path, /** @type {number} */ count) {
  const page = await api.get(withLimit(path, count));
  const [items, next] = [page.results, nextPath(page)];
  if (!next || items.length >= count) return { items, next };
  const rest = await read(next, count - items.length);
  return { items: [...items, ...rest.items], next: rest.next };
}

const listedLinks = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".listing a")]);

/** @type {(visit: Visit, list: List) => Promise<void>} */
export async function listingScreen({ show, signal }, { title, path, pageSize, columns, row, empty, above }) {
  const place = history.state?.place;
  const requests = new Requests(draw);
  let shown = await read(path(), Math.max(pageSize, place?.count ?? 0));

  function keepPlace(/** @type {Element | null} */ link) {
    if (signal.aborted) return;
    const focused = listedLinks().indexOf(/** @type {HTMLElement} */ (link));
    replaceEntry({ place: { count: shown.items.length, top: scrollY, focused } });
  }

  async function showOlder() {
    const older = await read(shown.next, pageSize);
    shown = { items: [...shown.items, ...older.items], next: older.next };
    keepPlace(null);
  }

  /** Shows the first page of `path()`. If that changes meanwhile, the later list is read too. */
  async function restart() {
    const asked = path();
    if (requests.busy) return;
    await requests.run(async () => {
      shown = { items: [], next: null };
      shown = await read(asked, pageSize);
    });
    if (path() !== asked && !signal.aborted) await restart();
  }

  function draw() {
    const { items, next } = shown;
    const list = items.length ? grid(columns, items.map(row)) : !requests.problem && h("p.empty", empty());
    const more = next && requests.button("button", t("showOlder"), showOlder);
    show(
      title,
      h("h1", title),
      h(
        "div.stack",
        above(restart),
        h("div.panel.listing", { "aria-busy": requests.busy }, list, requests.alert(), more),
      ),
    );
  }

  if (signal.aborted) return;
  draw();
  if (place) {
    scrollTo(0, place.top);
    listedLinks()[place.focused]?.focus({ preventScroll: true });
  }
  addEventListener("click", ({ target }) => keepPlace(/** @type {Element} */ (target).closest("a")), { signal });
}
