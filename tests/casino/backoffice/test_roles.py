"""Every admin address and every operator route, for every role.

Addresses come from the URL configuration, and what a role may do from the tables here, so a new page or route fails
until it is listed.
"""

import io
import uuid
import zipfile

import pytest
from django.contrib import admin
from django.urls import URLResolver

from casino.accounts.models import StaffAction, User
from casino.api.routes import ROUTES
from fairness import vault
from fairness.models import SeedPair
from tests.casino.backoffice.floor import MARKUP, WEBHOOK, busy_floor, cards_in, secrets
from tests.casino.backoffice.staff import Visitor, logged_in, model_admins
from tests.casino.backoffice.test_house_rules import BAD_BEAT_FORM
from tests.support.api import BORN, Caller
from tests.support.brands import add_brand
from tests.support.in_process import new_key
from tests.support.stored import everything_stored
from wallet.models import WalletCall

OPERATOR = {"operator"}
SUPPORT = {"operator", "support"}
COMPLIANCE = {"operator", "compliance"}
STAFF = SUPPORT | COMPLIANCE

FILES = {"players/*/data/": COMPLIANCE, "players/*/json/": COMPLIANCE}
READERS = {"access-log": COMPLIANCE, "exports": COMPLIANCE, "staff": OPERATOR, "keys": OPERATOR}
OWN_ACCOUNT = {"login/", "logout/", "password_change/", "authenticator/"}
# Who may send each form, and what they type. They are sent in this order.
FORMS = {
    "players/-/add/": (OPERATOR, {"username": "newcomer", "date_of_birth": BORN}),
    "players/*/deposit/": (OPERATOR, {"amount": "5"}),
    "players/*/withdraw/": (OPERATOR, {"amount": "5"}),
    "players/*/adjust/": (OPERATOR, {"amount": "5"}),
    "players/*/confirm/": (OPERATOR, {}),
    "players/*/limits/": (SUPPORT, {"wager_week": "500"}),
    "players/*/token/": (OPERATOR, {}),
    "players/*/reset/": (OPERATOR, {}),
    "players/*/unlock/": (SUPPORT, {}),
    "players/*/reveal/": (COMPLIANCE, {}),
    "players/*/revoke/": (SUPPORT, {}),
    "players/*/suspend/": (SUPPORT, {}),
    "players/*/reinstate/": (OPERATOR, {}),
    "players/*/exclude/": (SUPPORT, {"days": "1", "understood": "on"}),
    "players/*/correct/": (OPERATOR, {"external_id": "corrected"}),
    "players/*/close/": (SUPPORT, {}),
    "players/*/reopen/": (OPERATOR, {}),
    "players/*/erase/": (OPERATOR, {"understood": "on"}),
    "currencies/-/add/": (OPERATOR, {"code": "JPY"}),
    "currencies/*/large-win/": (OPERATOR, {"amount": "5"}),
    "brands/-/add/": (OPERATOR, {"name": "Acme", "short_name": "acme"}),
    "brands/*/edit/": (OPERATOR, {"name": "Renamed"}),
    "brands/*/theme/": (OPERATOR, {"theme_felt": "#123456"}),
    "brands/*/wallet/": (OPERATOR, {}),
    "hands/*/adjust/": (OPERATOR, {"amount": "5"}),
    "hands/*/reveal/": (COMPLIANCE, {}),
    "hands/*/void/": (OPERATOR, {}),
    "tables/-/add/": (OPERATOR, {"name": "New", "short_name": "new"}),
    "tables/*/edit/": (OPERATOR, {"name": "Renamed"}),
    "tables/*/reveal/": (COMPLIANCE, {}),
    "tables/*/clear/": (OPERATOR, {}),
    "tables/*/close/": (OPERATOR, {}),
    "tables/*/open/": (OPERATOR, {}),
    "tables/-/open/": (OPERATOR, {"tables": "shut"}),
    "tables/-/close/": (OPERATOR, {}),
    "tables/-/reopen/": (OPERATOR, {}),
    "rulesets/*/draft/": (OPERATOR, {"paytables_trips_flush": "5:1"}),
    "rulesets/*/add-side-bet/": (OPERATOR, BAD_BEAT_FORM),
    "drafts/*/add-side-bet/": (OPERATOR, BAD_BEAT_FORM | {"short_name": "cooler", "bet_label": "Cooler"}),
    "drafts/*/draft/": (OPERATOR, {"paytables_trips_flush": "4:1"}),
    "drafts/*/publish/": (OPERATOR, {"short_name": "leaner"}),
    "alerts/*/acknowledge/": (OPERATOR, {}),
    "alerts/*/review/": (COMPLIANCE, {}),
    "exports/-/add/": (COMPLIANCE, {}),
    "staff/-/add/": (OPERATOR, {"username": "recruit", "role": "support"}),
    "staff/*/role/": (OPERATOR, {"role": "compliance"}),
    "staff/*/unlock/": (OPERATOR, {}),
    "staff/*/password/": (OPERATOR, {}),
    "staff/*/authenticator/": (OPERATOR, {}),
    "staff/*/deactivate/": (OPERATOR, {}),
    "staff/*/reactivate/": (OPERATOR, {}),
    "keys/-/add/": (OPERATOR, {"name": "till", "role": "operator"}),
    "keys/*/revoke/": (OPERATOR, {}),
    "wallet_calls/*/resend/": (OPERATOR, {}),
    "wallet_calls/*/settle/": (OPERATOR, {}),
    "webhooks/*/edit/": (OPERATOR, WEBHOOK),
    "webhooks/*/test/": (OPERATOR, {}),
    "webhooks/*/pause/": (OPERATOR, {}),
    "webhooks/*/resume/": (OPERATOR, {}),
    "webhooks/*/secret/": (OPERATOR, {}),
    "webhooks/*/replay/": (OPERATOR, {"after": "0"}),
    "webhooks/*/resend/": (OPERATOR, {}),
    "webhook-messages/*/resend/": (OPERATOR, {}),
    "webhooks/-/add/": (OPERATOR, WEBHOOK),
    "webhooks/*/remove/": (OPERATOR, {}),
}
FACTS = (
    "games_event",
    "games_publishedruleset",
    "wallet_transfer",
    "wallet_entry",
    "wallet_holdchange",
    "wallet_protectionchange",
    "wallet_walletcallchange",
    "fairness_commitment",
    "fairness_reveal",
    "compliance_staffaction",
    "compliance_playeractivity",
    "compliance_journalrecord",
)


@pytest.fixture
def floor(casino, clock, settings):
    settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]
    add_brand(casino, "empty", name=MARKUP)
    return busy_floor(casino, clock)


def addresses(patterns=None, prefix=""):
    for pattern in admin.site.get_urls() if patterns is None else patterns:
        address = prefix + str(pattern.pattern).replace("<slug:key>", "*")
        if isinstance(pattern, URLResolver):
            yield from addresses(pattern.url_patterns, address)
        elif pattern.name:
            yield address


def stored():
    return everything_stored(leaving_out=["django_session", "operations_accessrecord"])


class Watch:
    """Looks through answers for secrets, hidden cards and markup that is not escaped."""

    def __init__(self, floor):
        self.floor, self.secrets, self.cards_seen, self.before = floor, secrets(), set(), stored()

    def check(self, address, content):
        if content.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            for name in archive.namelist():
                self.check(f"{address} {name}", archive.read(name))
            return
        text = content.decode()
        assert [secret for secret in self.secrets if secret in text] == [], address
        self.cards_seen |= cards_in(text)
        assert self.cards_seen <= self.floor.public_cards, address
        assert not (MARKUP in text and "<html" in text), address

    def damage_a_table(self):
        """Return the slug of a table that is now out of order, as it must be before it can be cleared."""
        SeedPair.objects.filter(owner="table:card-room").update(sealed_seed=vault.seal(b"another seed"))
        self.before = stored()
        return "card-room"

    def nothing_changed(self):
        assert stored() == self.before

    def only_added_to_history(self):
        after = stored()
        assert [table for table in FACTS if not set(self.before[table]) <= set(after[table])] == []
        self.before, self.secrets = after, secrets()


def keys_of(section, floor):
    chosen = {
        "players": [floor.player.id],
        "hands": floor.hands,
        "tables": ["slow", "card-room", "ultimate-solo"],
        "rulesets": ["ultimate"],
        "brands": ["empty", "default"],
        "staff": [floor.colleague],
        "keys": [floor.key],
        "wallet_calls": [str(call.id) for call in WalletCall.objects.in_state("parked")],
    }
    if section in chosen:
        return chosen[section]
    rows = next(each for each in model_admins() if each.slug == section).get_queryset(None)
    # One of each kind, and the latest, since the hands in play are the latest.
    kinds = {getattr(row, "type", getattr(row, "kind", None)): str(row.pk) for row in rows.order_by("pk")}
    assert kinds, f"The floor has no {section}."
    return list(kinds.values())


@pytest.mark.parametrize("role", sorted(STAFF))
def test_a_role_reads_only_its_pages_and_no_page_leaks_or_changes_anything(floor, role):
    visitor = logged_in(role)
    token = {"csrfmiddlewaretoken": visitor.form("password_change/")["csrfmiddlewaretoken"]}
    watch = Watch(floor)
    for pattern in set(addresses()) - FORMS.keys() - OWN_ACCOUNT:
        section = pattern.partition("/")[0]
        may_list = role in READERS.get(section, STAFF)
        may_read = may_list and role in FILES.get(pattern, STAFF)
        for key in keys_of(section, floor) if "*" in pattern else [""]:
            address = f"/admin/{pattern.replace('*', key)}"
            response = visitor.get(address, follow=True)
            assert response.status_code == (200 if may_read else 403), address
            watch.check(address, response.getvalue())
        deleting = token | {"action": "delete_selected", "_selected_action": key, "post": "yes"}
        # Reconciling takes a file, and changes nothing.
        refusal = 200 if "/reconcile/" in pattern else 405 if may_list else 403
        assert visitor.post(address, deleting).status_code == refusal, address
        if pattern.endswith("*/") and role == "operator":
            for view in ("change", "delete"):
                assert visitor.post(f"{address}{view}/", deleting).status_code == 404, address
    assert watch.cards_seen == floor.public_cards
    watch.nothing_changed()


@pytest.mark.parametrize("role", sorted(STAFF))
def test_a_role_sends_only_its_forms_and_each_is_recorded_and_only_adds_to_history(floor, role):
    assert FORMS.keys() <= set(addresses())
    visitor = logged_in(role)
    token = {"csrfmiddlewaretoken": visitor.form("password_change/")["csrfmiddlewaretoken"]}
    watch = Watch(floor)
    for pattern, (roles, typed) in FORMS.items():
        key = watch.damage_a_table() if "/clear/" in pattern else keys_of(pattern.partition("/")[0], floor)[0]
        path = pattern.replace("*", key)
        if pattern in ("players/*/close/", "players/*/reopen/", "players/*/erase/"):
            path = pattern.replace("*", floor.leaver)
        elif pattern.startswith("alerts/"):
            path = pattern.replace("*", str(floor.sign if "review" in pattern else floor.alert))
        typed = typed | {"reason": "a test"}
        if role not in roles:
            assert visitor.get(f"/admin/{path}").status_code == 403, path
            assert visitor.send(path, token | typed).status_code == 403, path
            watch.nothing_changed()
            continue
        own_actions = StaffAction.objects.filter(actor=f"staff:{visitor.user.id}", role=role)
        count = own_actions.count()
        response = visitor.send(path, visitor.form(path) | typed)
        assert own_actions.count() > count, path
        watch.only_added_to_history()
        watch.check(path, response.content)


@pytest.mark.parametrize("who", ["nobody", "player"])
def test_without_a_staff_session_every_address_leads_to_the_login(floor, who):
    visitor = Visitor()
    if who == "player":
        visitor.force_login(User.objects.get(id=floor.player.id))
    token = {"csrfmiddlewaretoken": visitor.form("login/")["csrfmiddlewaretoken"]}
    before = stored()
    for pattern in set(addresses()) - {"login/", "logout/"}:
        key = keys_of(pattern.partition("/")[0], floor)[0] if "*" in pattern else ""
        address = f"/admin/{pattern.replace('*', key)}"
        for response in (visitor.get(address), visitor.post(address, token | {"reason": "a test"})):
            assert response["Location"].startswith("/admin/login/"), address
    assert stored() == before


_TABLE = {
    "slug": "new",
    "name": "New",
    "ruleset": "ultimate",
    "mode": "solo",
    "limits": {"ante": {"min": 1, "max": 2}},
}
BODIES = {
    "/players": {"username": "newcomer", "date_of_birth": BORN},
    "/players/{player_id}": {"status": "suspended"},
    "/players/{player_id}/deposits": {"amount": 500},
    "/players/{player_id}/withdrawals": {"amount": 500},
    "/players/{player_id}/adjustments": {"amount": 500},
    "/players/{player_id}/limits": {"wager": {"week": 50_000}},
    "/players/{player_id}/exclusion": {"days": 1},
    "/brands": {"slug": "acme", "name": "Acme"},
    "/launches": {"brand": "default", "external_id": "42", "currency": "FUN"},
    "/currencies": {"code": "JPY"},
    "/currencies/{code}": {"large_win": 5000},
    "/webhooks": WEBHOOK,
    "/webhooks/{webhook_id}": {"status": "paused"},
    "/webhooks/{webhook_id}/replay": {"after": 0},
    "/tables": _TABLE,
    "/tables/{slug}": {"name": "Renamed"},
    "/rulesets": {"slug": "leaner", "based_on": "ultimate"},
}


@pytest.mark.parametrize("role", ["operator", "compliance", "player", "nobody"])
def test_a_key_reaches_only_its_routes_and_none_leaks_or_rewrites_history(casino, floor, role):
    tokens = {"player": floor.player.token, "nobody": None}
    caller = Caller(casino.http, tokens[role] if role in tokens else new_key(role))
    names = {
        "player_id": floor.player.id,
        "export_id": floor.export,
        "webhook_id": floor.webhook,
        "code": "FUN",
        "transfer_id": keys_of("transfers", floor)[0],
    }
    routes = [route for route in ROUTES if route.path.startswith("/operator/")]
    watch = Watch(floor)
    # Reads come first, while the hands are open, and blocks last, since they would refuse the deposit.
    routes.sort(key=lambda route: route.method == "DELETE")
    routes.sort(key=lambda r: (r.method != "GET", r.method in ("PATCH", "DELETE") or "exclusion" in r.path))
    for route in sorted(routes, key=lambda route: route.path.endswith("/erasure")):
        name, is_read = route.path.removeprefix("/operator"), route.method == "GET"
        slug = watch.damage_a_table() if name.endswith("/clear") else "slow"
        slug = "default" if name.startswith("/brands") else slug
        if "{call_id}" in name:
            names["call_id"] = keys_of("wallet_calls", floor)[0]
        for hand in floor.hands if is_read and "{hand_id}" in name else floor.hands[:1]:
            path = route.path.format(hand_id=hand, slug=slug, **names)
            if name.endswith(("/closure", "/erasure")):
                path = route.path.format(player_id=floor.leaver)
            body = (
                None
                if is_read
                else (BODIES.get(name, {}) if route.method != "DELETE" else {}) | {"reason": "a test"}
            )
            count = StaffAction.objects.count()
            response = caller.send(route.method, path, body, key=None if is_read else str(uuid.uuid4()))
            if role == "operator" or (
                role == "compliance" and (is_read or name.endswith(("/exports", "/rotate", "/reveal")))
            ):
                assert response.is_success, f"{route.method} {path}: {response.text}"
                assert is_read or StaffAction.objects.count() > count, path
                watch.only_added_to_history()
            else:
                assert response.status_code == (401 if role == "nobody" else 403), path
                watch.nothing_changed()
            watch.check(path, response.content)
    assert watch.cards_seen == (floor.public_cards if role in STAFF else set())
