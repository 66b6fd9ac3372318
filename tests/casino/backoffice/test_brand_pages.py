from django.core.files.uploadedfile import SimpleUploadedFile

from tests.casino.backoffice.staff import text_of
from tests.support.api import BORN
from tests.support.brands import add_brand, data_url, image, launched_player


def test_staff_set_a_brand_up(casino, operator, settings):
    settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]
    typed = {
        "name": "<i>Acme</i>",
        "short_name": "Acme",
        "minimum_age": "21",
        "time_zone": "America/New_York",
    }
    assert "is not an origin" in operator.submit("brands/-/add/", **typed, frame_origins="acme.example")
    origins = "https://Acme.example/\r\n\r\nhttp://localhost:3000 "
    assert "Added <i>Acme</i>." in operator.submit("brands/-/add/", **typed, frame_origins=origins)

    assert b'enctype="multipart/form-data"' in operator.open("brands/acme/theme/").content
    for content, said in ((b"<svg/>", "not a whole PNG"), (image("JPEG"), "theme is saved")):
        logo = SimpleUploadedFile("logo.png", content)
        assert said in operator.submit("brands/acme/theme/", theme_felt=" #123456", theme_logo=logo)
    assert "6 or 3 hex digits" in operator.submit("brands/acme/theme/", theme_accent="red;")
    operator.submit("brands/acme/theme/", theme_accent="#f80")

    wallet = {"wallet_secret": "never shown again", "reason": "going live"}
    refused = operator.send(
        "brands/acme/wallet/",
        operator.form("brands/acme/wallet/") | wallet | {"wallet_url": "http://127.0.0.2:9"},
    )
    assert "CASINO_OUTBOUND_HOSTS." in text_of(refused) and b'never shown again"' not in refused.content
    operator.submit("brands/acme/wallet/", wallet_url="http://127.0.0.1:9", **wallet)

    brand = casino.operator.get("/operator/brands/acme")
    assert brand["frame_origins"] == ["https://acme.example", "http://localhost:3000"]
    assert brand["theme"] == {
        "felt": "#123456",
        "accent": "#f80",
        "logo": data_url(image("JPEG"), "image/jpeg"),
    }
    assert (brand["wallet"], brand["minimum_age"]) == ({"url": "http://127.0.0.1:9"}, 21)
    assert b"<i>Acme" not in operator.open("brands/acme/").content


def test_lists_show_and_filter_by_brand(casino, operator):
    add_brand(casino)
    operator.submit("players/-/add/", username="ann", date_of_birth=BORN, external_id="42")
    again = {"username": "bob", "date_of_birth": BORN, "external_id": "42"}
    assert "has this external id" in operator.submit("players/-/add/", **again)
    assert "Added bob" in operator.submit("players/-/add/", brand="acme", **again)
    assert all(name in operator.read("search/?q=42") for name in ("ann", "bob"))

    for brand in ("default", "acme"):
        player = launched_player(casino, brand=brand)
        casino.pay(player, "deposits", 50_000)
        player.put("/limits", {"loss": {"day": 40_000}})
        player.play()
    for page in ("players", "hands", "transfers", "entries", "holds", "activity", "protection"):
        for brand, own, other in (("acme", "bob", "ann"), ("default", "ann", "bob")):
            rows = (
                operator.open(f"{page}/?brand={brand}")
                .content.decode()
                .partition("<tbody")[2]
                .partition("</tbody")[0]
            )
            assert f">{own}<" in rows and f"/brands/{brand}/" in rows and f">{other}<" not in rows, page
    assert operator.get("/admin/players/?brand=nobody").status_code == 400
