"""While hands are played, everything that anyone can read is searched for what must stay hidden."""

import html
import io
import logging
import re
import zipfile
from urllib.parse import urlsplit

import pytest
from django.test import Client

from casino.accounts.actors import CONSOLE
from casino.core import logs
from casino.journal import sequencer
from casino.operations import access
from fairness import seeds, vault
from fairness.models import SeedPair
from fairness.shuffle import shuffle
from games import queries, visibility
from games.projections import seed_owner
from tests.support.api import PASSWORD, own_seat
from tests.support.rounds import deal_round, seated
from tests.support.stored import everything_stored

SUITS = dict(zip("♣♦♥♠", "cdhs", strict=True))
# These are also words or units, so a page may hold them innocently.
AMBIGUOUS = {"As", "Ad", "Ah", "2d", "3d", "2s", "3s", "4s", "5s"}


def cards_in(text):
    """Those written like `Td`, or drawn like 10♦."""
    found = re.findall(r"(?<![\w+/=.-])(10|[2-9TJQKA])(?:<b>)?([cdhs♣♦♥♠])(?![\w+/=-])", text)
    return {rank.replace("10", "T") + SUITS.get(suit, suit) for rank, suit in found}


def without_icons(page):
    """An SVG path reads like a row of cards."""
    return re.sub(r'<path d="[^"]*"', "", page)


def unrevealed_seeds():
    sealed = SeedPair.objects.values_list("sealed_seed", "sealed_next_seed")
    return [vault.unseal(seed).decode() for pair in sealed for seed in pair]


def deck_of(hand):
    stored = queries.hand(hand["id"])
    source = stored.deal.fairness
    return seeds.deck_of(seed_owner(stored), source.server_seed_hash, source.client_seed, source.nonce)


def product_formatter():
    return logs.Formatter(as_json=False)


def text_in(content):
    if not content.startswith(b"PK"):
        return content.decode()
    archive = zipfile.ZipFile(io.BytesIO(content))
    return "\n".join(archive.read(name).decode() for name in archive.namelist())


class Witness:
    """Reads as each kind of reader, and keeps every answer that the API gives meanwhile."""

    def __init__(self, casino, caplog):
        self.casino, self.caplog = casino, caplog
        self.answers, self._pages = {}, {}
        caplog.set_level(logging.DEBUG)
        caplog.handler.setFormatter(product_formatter())
        casino.http.event_hooks["response"] = [self._keep]
        access.create_staff(CONSOLE, username="pit", password=PASSWORD, role="operator")
        self.admin = Client()
        assert self.admin.post("/admin/login/", {"username": "pit", "password": PASSWORD}).status_code == 302

    def _keep(self, response):
        token = response.request.headers.get("Authorization", "").removeprefix("Bearer ")
        self.answers[token] = f"{self.answers.get(token, '')}\n{response.read().decode()}{response.headers}"

    def admin_pages(self, table):
        """All that links lead to, but for what is not about this hand. A fact's page is read only once."""
        fact = re.compile(r"/admin/(activity|entries|events|holds|journal|seeds|staff-actions|transfers)/.")
        pages = {path: page for path, page in self._pages.items() if fact.match(path)}
        self._pages, waiting = pages, ["/admin/"]
        elsewhere = re.compile(
            rf"/admin/(logout|(access-log|keys|rulesets|staff)/.|players/.+/.|tables/(?!{table}/).)"
        )
        while waiting:
            path = waiting.pop()
            if path not in pages:
                pages[path] = html.unescape(without_icons(text_in(self.admin.get(path).content)))
                links = re.findall(r'href="(/admin/[^"]*)"', pages[path])
                waiting += [urlsplit(link).path for link in links if not elsewhere.match(link)]
        return pages

    def everything(self, hand, players):
        """Text by where it was found. A player's own answers are under their name."""
        operator, table = self.casino.operator, hand["table"]
        for part in ("", "/events", "/proof"):
            operator.get(f"/operator/hands/{hand['id']}{part}")
            for player in players:
                player.send("GET", f"/hands/{hand['id']}{part}")
        for reader in (*players, self.casino.public):
            for path in ("/hands", "/seeds", "/me", "/wallet/entries", f"/tables/{table}/events", "/tables"):
                reader.send("GET", path)
        sequencer.drain()
        operator.all("/operator/journal")
        pages = self.admin_pages(table)
        assert any(hand["id"] in path for path in pages)
        return {
            **{player.username: self.answers[player.token] for player in players},
            "spectator": self.answers[""],
            "operator": self.answers[operator.token],
            "rows": repr(everything_stored(with_access_log=True)),
            "logs": self.caplog.text,
            "admin": "\n".join(pages.values()),
        }

    def check(self, hand, players, shown=()):
        texts, deck = self.everything(hand, players), deck_of(hand)
        public = self.casino.operator.get(f"/operator/hands/{hand['id']}")
        # Until the showdown, what is face up follows from the rules, whatever the operator is told.
        face_up = {*public["board"], *shown}
        if public["status"] == "open":
            assert len(public["board"]) == {"preflop": 0, "flop": 3, "river": 5}[public["street"]]
        elif public["status"] == "settled":
            face_up |= {*public["dealer"], *(card for seat in public["seats"] for card in seat["cards"])}
        own = {seat["player"]: deck[5 + 2 * seat["seat"] :][:2] for seat in public["seats"]}
        cards, secrets = {place: cards_in(text) for place, text in texts.items()}, unrevealed_seeds()
        for place, text in texts.items():
            assert not [seed for seed in secrets if seed in text], place
            hidden = (
                set(deck) - face_up - set(own.get(place, ())) - (AMBIGUOUS if place == "admin" else set())
            )
            assert not hidden & cards[place], place
        # The same search does find what is public.
        for place in ("operator", "rows", "admin", players[0].username):
            assert set(public["board"]) <= cards[place], place
        return public


@pytest.fixture
def witness(casino, caplog):
    return Witness(casino, caplog)


def test_a_solo_hand_shows_only_what_has_been_turned_up(casino, witness):
    player, stranger = casino.register(), casino.register()
    bet = {"table": "ultimate-solo", "bets": {"ante": 1000, "trips": 100}}
    hand = player.post("/hands", bet, key="deal")
    for action in ("check", "check", "fold"):
        witness.check(hand, [player, stranger])
        move = {"street": hand["street"], "action": action}
        hand = player.post(f"/hands/{hand['id']}/actions", move, key=hand["street"])
    assert witness.check(hand, [player, stranger])["status"] == "settled"

    secret = unrevealed_seeds()
    assert player.post("/seeds/rotate")["revealed"]["server_seed"] in secret


def test_a_live_hand_shows_each_player_only_their_own_cards(casino, clock, witness):
    casino.operator.patch("/operator/tables/main-floor", {"clocks": {"decision": 3600}})
    players = seated(casino, "main-floor", 3)
    hand = deal_round(clock, "main-floor", {player: {"ante": 1000} for player in players})
    witness.check(hand, players)
    shown = own_seat(players[0].table()["hand"])["cards"][:1]
    players[0].post(f"/hands/{hand['id']}/show", {"cards": shown})
    for player in players:
        player.act(hand, "check")
    assert witness.check(hand, players, shown)["street"] == "flop"

    casino.operator.post(f"/operator/hands/{hand['id']}/void", {"reason": "a dispute"})
    assert witness.check(hand, players, shown)["status"] == "void"


def test_a_crash_in_the_middle_of_a_deal_logs_no_secret(casino, caplog, monkeypatch):
    def crash(server_seed, client_seed, nonce):
        deck = shuffle(server_seed, client_seed, nonce)
        raise ValueError(f"the shuffle of {server_seed} broke at {' '.join(deck)}")

    player = casino.register()
    caplog.handler.setFormatter(product_formatter())
    monkeypatch.setattr(seeds, "shuffle", crash)
    answer = player.send("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}})
    assert answer.status_code == 500
    text = caplog.text + answer.text
    assert "ValueError: the shuffle of" in text
    assert not [secret for secret in (*unrevealed_seeds(), player.token) if secret in text], "logs"
    assert not cards_in(text), "logs"


@pytest.mark.parametrize(("guard", "without_it"), [("_hidden", str), ("_message_of", str)])
def test_the_crash_test_fails_without_a_guard_of_the_log(casino, caplog, monkeypatch, guard, without_it):
    monkeypatch.setattr(logs, guard, without_it)
    with pytest.raises(AssertionError, match=r"^logs"):
        test_a_crash_in_the_middle_of_a_deal_logs_no_secret(casino, caplog, monkeypatch)


def store_in_the_clear(monkeypatch):
    monkeypatch.setattr(vault, "seal", lambda secret: secret.decode("latin-1"))
    opened = vault.unseal
    monkeypatch.setattr(
        vault, "unseal", lambda text: opened(text) if text.startswith("gAAAA") else text.encode("latin-1")
    )


def show_anyone_the_first_seats_cards(monkeypatch):
    see = visibility.see
    monkeypatch.setattr(
        visibility, "see", lambda hand, viewer, **more: see(hand, hand.spots[0].player, **more)
    )


def log_each_deck(monkeypatch):
    def logged(*source):
        logging.getLogger("casino").warning("Dealt %s", " ".join(shuffle(*source)))
        return shuffle(*source)

    monkeypatch.setattr(seeds, "shuffle", logged)


@pytest.mark.parametrize(("flaw", "place"), [(store_in_the_clear, "rows"), (log_each_deck, "logs")])
def test_the_solo_test_fails_with_a_flaw(casino, witness, monkeypatch, flaw, place):
    flaw(monkeypatch)
    with pytest.raises(AssertionError, match=f"^{place}"):
        test_a_solo_hand_shows_only_what_has_been_turned_up(casino, witness)


def test_the_live_test_fails_if_the_viewer_is_not_checked(casino, clock, witness, monkeypatch):
    show_anyone_the_first_seats_cards(monkeypatch)
    with pytest.raises(AssertionError, match=r"^(player|spectator|operator)"):
        test_a_live_hand_shows_each_player_only_their_own_cards(casino, clock, witness)
