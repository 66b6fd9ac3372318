"""Reading the Provably Fair page."""

from playwright.sync_api import expect

from tests.browser.playing import verdict

VALID, INVALID = "This proof is valid", "This proof is not valid"
MATCHES, NOTHING = "It matches what this browser saw", "Nothing to compare"
DIFFERS, CHEATED = "This is not the hand that this browser saw", "The casino cheated"


def open_proof(page, server, hand):
    """Check a hand in a new tab of the browser that shows `page`."""
    tab = page.context.new_page()
    tab.goto(f"{server.url}/fair#{hand['id']}")
    expect(proof_card(tab)).to_be_visible()
    return tab


def proof_card(page):
    return page.locator("[data-verdict=proof]")


def seen_card(page):
    return page.locator("[data-verdict=seen]")


def verdicts(page):
    return verdict(page).inner_text(), seen_card(page).get_by_role("heading").inner_text()


def checks(page, state):
    return [step.get_attribute("data-check") for step in page.locator(f"li[data-check]:has(.{state})").all()]


def own_seeds(page):
    """The names of the seeds that are marked as the reader's."""
    return page.locator("[data-check=client_seed] dt:has(+ dd .own)").all_inner_texts()
