from playwright.sync_api import expect

from tests.browser.playing import arrive, button


def test_the_browser_chooses_the_language_until_the_player_does(new_page, server):
    player = server.casino.player()
    page = arrive(new_page(locale="de-DE"), server, player, "table/ultimate-solo")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("#available")).to_have_text("25.000,00")
    page.get_by_label("Einsatz auf Ante").fill("2,50")
    button(page, "Geben 5,00").click()
    expect(button(page, "4× setzen 10,00")).to_be_visible()

    page.get_by_label("Sprache").select_option("es")
    expect(button(page, "Apostar 4×")).to_be_visible()
    page.reload()

    expect(button(page, "Pasar")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "es")
    assert player.all("/hands")[0]["seats"][0]["bets"]["ante"] == 250
