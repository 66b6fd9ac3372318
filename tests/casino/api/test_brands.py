import pytest
from django.core.management import call_command

from casino.accounts import brands
from casino.accounts.models import Brand, StaffAction
from tests.support.api import BORN, PASSWORD, Caller
from tests.support.brands import add_brand, data_url, image, launch, launch_body, launched_player
from tests.support.in_process import new_key
from tests.support.races import at_once

WALLET = {"url": "http://127.0.0.1:9/wallet/", "secret": "a secret of the wallet"}
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'

MISTAKES = [
    *(
        ("frame_origins", {"frame_origins": [origin]})
        for origin in (
            "*",
            "null",
            "example.com",
            "https://*.example.com",
            "https://example.com/games",
            "https://example.com?x",
            "https://example.com#",
            "https://example.com:99999",
            "https://user@example.com",
            "https://example.com;script-src",
            "https://example.com https://other.example",
            "ftp://example.com",
        )
    ),
    *(
        (field, {field: link})
        for field in ("lobby_url", "cashier_url", "help_url")
        for link in ("javascript:alert(1)", "//example.com", "https://", 'https://example.com/"><b>', "")
    ),
    *(
        ("theme.accent", {"theme": {"accent": colour}})
        for colour in ("#12", "#12345g", "#fff; background: url(x)", "url(x)", "", 7)
    ),
    ("theme.shape", {"theme": {"shape": "#ffffff"}}),
    *(
        ("theme.logo", {"theme": {"logo": logo}})
        for logo in (
            "https://example.com/logo.png",
            data_url(SVG, "image/svg+xml"),
            data_url(SVG),
            data_url(image()[:60]),
            data_url(image("BMP", (8, 8))),
            data_url(image(size=(2001, 1))),
            data_url(image() + bytes(41 * 1024)),
            "data:image/png;base64,A",
        )
    ),
    ("minimum_age", {"minimum_age": 17}),
    ("minimum_age", {"minimum_age": None}),
    ("time_zone", {"time_zone": "../../etc/passwd"}),
    ("name", {"name": " "}),
    ("wallet.url", {"wallet": WALLET | {"url": "http://127.0.0.2:9/"}}),
    ("wallet.url", {"wallet": WALLET | {"url": "http://127.0.0.1:9/?x=1"}}),
    ("wallet.url", {"wallet": {"secret": "no address"}}),
    ("wallet.secret", {"wallet": {"url": WALLET["url"]}}),
]


@pytest.fixture(autouse=True)
def loopback_is_allowed(settings):
    settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]


def test_a_brand_is_added_listed_and_changed_in_part(casino):
    logo = data_url(image())
    origins = ["HTTPS://WWW.Example.com:443/", "https://www.example.com", " http://bücher.example:3000"]
    made = add_brand(casino, frame_origins=origins, theme={"accent": "#ff8800", "felt": "#123", "logo": logo})
    assert made["frame_origins"] == ["https://www.example.com", "http://xn--bcher-kva.example:3000"]
    assert (made["wallet"], made["minimum_age"], made["time_zone"]) == (None, 18, "UTC")

    changes = {"theme": {"felt": None, "text": "#ffffff"}, "lobby_url": "https://example.com/lobby?a=1#b"}
    changed = casino.operator.patch("/operator/brands/acme", changes)
    assert changed == made | changes | {"theme": {"accent": "#ff8800", "text": "#ffffff", "logo": logo}}
    assert casino.operator.get("/operator/brands/acme") == changed
    assert [brand["slug"] for brand in casino.operator.all("/operator/brands?limit=1")] == ["acme", "default"]

    assert casino.operator.refused("POST", "/operator/brands", {"slug": "acme", "name": "Again"})[0] == 400
    assert casino.operator.refused("PATCH", "/operator/brands/acme", {"slug": "other"})[0] == 400
    assert casino.operator.refused("PATCH", "/operator/brands/nobody", {})[0] == 404
    reader = Caller(casino.http, new_key("compliance"))
    assert reader.refused("PATCH", "/operator/brands/acme", {"name": "Mine"})[0] == 403


def test_a_mistake_is_named_and_changes_nothing(casino):
    before, actions = add_brand(casino), StaffAction.objects.count()
    for field, mistake in MISTAKES:
        for method, path, body in (
            ("PATCH", "/operator/brands/acme", {"name": "Changed"}),
            ("POST", "/operator/brands", {"slug": "new", "name": "New"}),
        ):
            response = casino.operator.send(method, path, body | mistake)
            assert response.status_code == 400, mistake
            assert list(response.json()["errors"]) == [field], mistake
    assert casino.operator.get("/operator/brands/acme") == before
    assert (Brand.objects.count(), StaffAction.objects.count()) == (2, actions)


def test_a_wallets_secret_is_sealed_never_shown_and_resealed(casino, settings):
    assert add_brand(casino, wallet=WALLET)["wallet"] == {"url": WALLET["url"]}
    casino.operator.patch("/operator/brands/acme", {"wallet": {"url": "http://127.0.0.1:9/moved/"}})
    stored = [*Brand.objects.values(), *StaffAction.objects.values()]
    assert WALLET["secret"] not in str(stored)

    settings.CASINO_ENCRYPTION_KEYS = ["n" * 32, *settings.CASINO_ENCRYPTION_KEYS]
    call_command("reseal")
    settings.CASINO_ENCRYPTION_KEYS = ["n" * 32]
    wallet = brands.wallet_of(Brand.objects.get(slug="acme"))
    assert wallet == brands.RemoteWallet("http://127.0.0.1:9/moved", WALLET["secret"])


def test_the_kind_of_wallet_is_fixed_by_the_first_player_but_not_by_a_guest(casino):
    add_brand(casino)
    launch(casino, demo=True)
    casino.operator.patch("/operator/brands/acme", {"wallet": WALLET})
    body = {"brand": "acme", "username": "ann", "date_of_birth": BORN}
    assert "external_id" in casino.operator.send("POST", "/operator/players", body).json()["errors"]
    casino.operator.post("/operator/players", body | {"external_id": "1"})
    assert casino.operator.refused("PATCH", "/operator/brands/acme", {"wallet": None}) == (400, "invalid")
    casino.operator.patch("/operator/brands/acme", {"wallet": {"secret": "a new secret"}})


def test_a_player_without_an_external_id_never_ends_up_under_a_remote_wallet(casino):
    for slug in (f"race-{number}" for number in range(8)):
        add_brand(casino, slug)
        player = {"brand": slug, "username": slug, "date_of_birth": BORN}
        answers = at_once(
            lambda body=player: casino.operator.send("POST", "/operator/players", body),
            lambda slug=slug: casino.operator.send("PATCH", f"/operator/brands/{slug}", {"wallet": WALLET}),
        )
        assert [answer.status_code for answer in answers] in ([201, 400], [400, 200])


def test_an_external_id_is_unique_within_its_brand(casino):
    add_brand(casino)
    body = {"external_id": "42", "date_of_birth": BORN}
    first = casino.operator.post("/operator/players", body | {"username": "ann"})
    second = casino.operator.post("/operator/players", body | {"username": "bob", "brand": "acme"})
    assert (first["brand"], second["brand"]) == ("default", "acme")
    for field, more in (("external_id", {"brand": "acme"}), ("brand", {"brand": "nobody"})):
        refusal = casino.operator.send("POST", "/operator/players", body | {"username": "cy"} | more)
        assert list(refusal.json()["errors"]) == [field]

    assert casino.operator.all("/operator/players?external_id=42") == [second, first]
    assert casino.operator.all("/operator/players?external_id=42&brand=acme") == [second]
    assert casino.operator.refused("GET", "/operator/players?brand=nobody") == (400, "invalid")
    assert casino.operator.refused("GET", "/operator/hands?player=42") == (400, "invalid")
    bob = launched_player(casino)
    casino.pay(bob, "deposits", 50_000)
    casino.register().play()
    hand = bob.play()
    for query in ("brand=acme", "brand=acme&player=42"):
        assert [each["id"] for each in casino.operator.all(f"/operator/hands?{query}")] == [hand["id"]]


def test_age_is_reckoned_by_the_brands_minimum_and_time_zone(casino, clock):
    clock.to("2031-03-10T11:30:00Z")
    for slug, zone, last_birthday, too_young in (
        ("east", "Pacific/Auckland", "2010-03-11", "2010-03-12"),
        ("west", "etc/gmt+12", "2010-03-09", "2010-03-10"),
    ):
        add_brand(casino, slug, minimum_age=21, time_zone=zone)
        body = launch_body(brand=slug, date_of_birth=too_young)
        refusal = casino.operator.send("POST", "/operator/launches", body)
        assert refusal.json()["errors"] == {"date_of_birth": ["Players must be 21 or over."]}
        launch(casino, brand=slug, date_of_birth=last_birthday)

    casino.operator.patch("/operator/brands/default", {"minimum_age": 21})
    assert casino.public.get("/casino")["minimum_age"] == 21
    registration = {"username": "ann", "password": PASSWORD, "date_of_birth": "2011-01-01"}
    assert casino.public.refused("POST", "/register", registration) == (400, "invalid")
