import { api, nextPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { grid, Requests } from "../lib/widgets.js";
import { t } from "../text/frame.js";

/**
 * A screen that shows one of the API's lists, a page at a time.
 *
 * @param {Visit["show"]} show
 * @param {{ title: string, path: string, columns: unknown[], row: (item: any) => unknown[], empty: string, above?: Node }} list
 */
export async function listingScreen(show, { title, path, columns, row, empty, above }) {
  const items = [];
  const requests = new Requests(draw);

  async function load() {
    const page = await api.get(path);
    items.push(...page.results);
    path = nextPath(page);
  }

  function draw() {
    const list = items.length ? grid(columns, items.map(row)) : h("p.empty", empty);
    show(
      title,
      h("h1", title),
      h(
        "div.stack",
        above,
        h("div.panel.listing", list, requests.alert(), path && requests.button("button", t("showOlder"), load)),
      ),
    );
  }

  await load();
  draw();
}
