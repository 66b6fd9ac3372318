"""Release 1 counted yen in hundredths, like every currency, and its amounts must keep their meaning."""

import re

from tests.compatibility import release
from tests.support.api import Casino


def test_a_released_casino_in_yen_keeps_two_decimals(tmp_path):
    folder = release.RELEASES / "1"
    known = release.read_json(folder / "sqlite-known.json.gz")
    in_yen = re.sub(r"""(?<=["'])FUN(?=["'])""", "JPY", release.read(folder / "sqlite.sql.gz"))
    with release.server_on("sqlite", tmp_path) as server:
        server.environment["CASINO_CURRENCY"] = "JPY"
        release.restore(server, in_yen)
        with server:
            casino = Casino.at(server.url, known["operator_key"])
            assert casino.public.all("/currencies") == [{"code": "JPY", "exponent": 2}]
            assert '"exponents": {"JPY": 2}' in casino.http.get("/fair").text
            assert casino.public.get("/tables/main-floor")["limits"]["ante"] == {"min": 100, "max": 10_000}
            assert casino.operator.refused("POST", "/operator/currencies", {"code": "JPY"}) == (
                400,
                "invalid",
            )
            assert casino.operator.post("/operator/currencies", {"code": "KRW"})["exponent"] == 0
            sheet = casino.operator.send("GET", "/operator/reports/liability?format=csv&amounts=decimal").text
            assert ",123.45," in sheet

            # A released reference is the default brand's, and stays paid.
            (paid,) = casino.operator.all("/operator/transfers?reference=first deposit")
            assert (paid["brand"], paid["amount"]) == ("default", 12_345)
            path = f"/operator/players/{casino.player(balance=0).id}/deposits"
            assert casino.operator.refused("POST", path, {"amount": 12_345}, key="first deposit")[0] == 422
