from django.core.files.uploadedfile import SimpleUploadedFile

from tests.casino.backoffice.staff import text_of
from tests.support.brands import data_url, image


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
