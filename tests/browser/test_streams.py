"""A table's event stream, in hidden tabs and behind a proxy that fails."""

import re

from playwright.sync_api import expect

from tests.browser.playing import CLOCKS, arrive, seat

CONNECTIONS_A_SITE = 6
# A browser without a screen shows every tab.
SET_VISIBILITY = """(state) => {
  Object.defineProperty(document, "visibilityState", { value: state, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
STREAM = re.compile(r"/events\?after=")


def test_hidden_tabs_leave_the_site_its_connections(page, server):
    server.casino.add_table("tabs", clocks=CLOCKS)
    arrive(page, server, server.casino.player())
    tabs = [page.context.new_page() for _ in range(CONNECTIONS_A_SITE)]
    for tab in tabs:
        with tab.expect_response(STREAM):
            tab.goto(f"{server.url}/#/table/tabs")
        tab.evaluate(SET_VISIBILITY, "hidden")

    page.goto(f"{server.url}/#/table/tabs")
    expect(seat(page, 1)).to_be_visible()

    newcomer = server.casino.player()
    newcomer.sit("tabs", 1)
    with tabs[0].expect_response(STREAM):
        tabs[0].evaluate(SET_VISIBILITY, "visible")
    expect(seat(tabs[0], 1)).to_contain_text(newcomer.username)


def test_the_stream_is_opened_again_after_a_proxys_error(page, server, console):
    console.allow("status of 502")
    server.casino.add_table("proxied", clocks=CLOCKS)
    page.route(STREAM, lambda route: route.fulfill(status=502), times=1)

    with page.expect_response(lambda answer: STREAM.search(answer.url) and answer.ok):
        arrive(page, server, server.casino.player(), "table/proxied")
