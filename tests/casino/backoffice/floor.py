"""A casino with a row in every list, and with seeds and cards that are still secret."""

import html
import re
from datetime import timedelta
from types import SimpleNamespace

from beexar import WalletError
from django.test import override_settings
from django.utils import timezone

from casino.accounts.actors import CONSOLE
from casino.accounts.models import ApiKey, Authenticator, Brand, Token, User
from casino.backoffice import totp
from casino.compliance.export import job
from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.integrations.webhooks.models import Endpoint
from casino.journal import sequencer
from casino.operations import access, exports, games, webhooks
from fairness import vault
from fairness.models import SeedPair
from games.engine.house_rules import RuleSetChanges
from tests.casino.backoffice.staff import add_staff
from tests.support.api import own_seat
from tests.support.rounds import deal_round, seated
from tests.support.wallets import SECRET as WALLET_SECRET
from tests.support.wallets import Wallet

MARKUP = "<img src=x>"
WEBHOOK = {"url": "http://127.0.0.1/hook", "types": ["hand.settled"]}


def busy_floor(casino, clock):
    regular, quitter = casino.player(), casino.player()
    limits = f"/operator/players/{regular.id}/limits"
    for cents in (1_000_000, 2_000_000):
        casino.operator.put(limits, {"loss": {"day": cents}})
    clock.forward(hours=25)
    for player in (regular, quitter):
        player.token = casino.operator.post(f"/operator/players/{player.id}/tokens")["token"]

    settled = regular.finish(regular.deal(client_seed=MARKUP))
    voided = quitter.deal()
    casino.operator.post(f"/operator/hands/{voided['id']}/void", {"reason": MARKUP})
    casino.pay(regular, "adjustments", 100, reason=MARKUP, hand=settled["id"])
    casino.add_table("slow", name=MARKUP, clocks={"decision": 3600})
    casino.add_table("shut", status="closed")
    live = deal_round(clock, "slow", {player: {"ante": 1000} for player in seated(casino, "slow", 2)})
    solo = regular.deal()

    colleague = add_staff("support", "colleague", None)
    access.enrol_authenticator(colleague, totp.new_sealed_secret(), 0)
    User.objects.filter(id__in=[regular.id, colleague.id]).update(
        locked_until=timezone.now() + timedelta(hours=1)
    )
    access.create_key(CONSOLE, name=MARKUP, role="compliance")
    changes = RuleSetChanges(slug="draft", based_on="ultimate", paytables={"trips": {"flush": "6:1"}})
    draft = games.draft_ruleset(CONSOLE, changes)
    raise_alert(Alert.Kind.AUDIT, MARKUP, MARKUP)
    park_two_wallet_calls(casino)
    raise_alert(Alert.Kind.HARM, f"player:{regular.id}:stakes", f"{MARKUP}\n{MARKUP} hand {settled['id']}")
    leaver = casino.player(balance=0)
    casino.operator.get(f"/operator/players/{leaver.id}")
    # No test of the floor delivers anything, so the address is never called.
    with override_settings(CASINO_OUTBOUND_HOSTS=["127.0.0.1"]):
        endpoint, _ = webhooks.create(CONSOLE, url=WEBHOOK["url"], types=["export.ready"], description=MARKUP)
    export = exports.ask(CONSOLE)
    webhooks.send_test(CONSOLE, endpoint.id)
    job.run_pending()
    sequencer.drain()
    return SimpleNamespace(
        player=regular,
        hands=[hand["id"] for hand in (solo, live, voided, settled)],
        public_cards={*settled["board"], *settled["dealer"], *own_seat(settled)["cards"]},
        colleague=colleague.id,
        key=ApiKey.objects.get(name=MARKUP).id,
        draft=draft,
        leaver=leaver.id,
        alert=Alert.objects.get(kind="audit").id,
        sign=Alert.objects.get(kind="harm").id,
        export=export.id,
        webhook=endpoint.id,
    )


def park_two_wallet_calls(casino):
    with override_settings(CASINO_OUTBOUND_HOSTS=["127.0.0.1"]), Wallet() as wallet:
        wallet.add_brand(casino)
        wallet.books.refuse = lambda request: request.finished and WalletError.player_disabled()
        player = wallet.launch(casino)
        player.sit()
        for _ in range(2):
            player.bet()
            player.delete("/tables/main-floor/bet")


def secrets():
    """As they stand now: a seed stops being one when it is revealed."""
    sealed = [
        *(seed for pair in SeedPair.objects.values_list("sealed_seed", "sealed_next_seed") for seed in pair),
    ]
    authenticators = list(Authenticator.objects.values_list("sealed_secret", flat=True))
    return [
        *sealed,
        *(vault.unseal(seed).decode() for seed in sealed),
        *authenticators,
        WALLET_SECRET,
        *Brand.objects.exclude(wallet_url=None).values_list("sealed_wallet_secret", flat=True),
        *Endpoint.objects.existing().values_list("sealed_secret", flat=True),
        *map(totp.setup_key, authenticators),
        *User.objects.values_list("password", flat=True),
        *Token.objects.values_list("digest", flat=True),
        *ApiKey.objects.values_list("digest", flat=True),
    ]


def cards_in(text):
    """Written as in JSON, or drawn."""
    drawn = re.findall(r'aria-label="(\w\w?) of ([cdhs])', text)
    written = re.findall(r'"([2-9TJQKA][cdhs])\\?"', html.unescape(text))
    return {*written, *(rank.replace("10", "T") + suit for rank, suit in drawn)}
