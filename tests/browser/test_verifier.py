"""The JavaScript verifier, as the Provably Fair page carries it, against the vectors and the server's verifier."""

import hashlib
import hmac
import json
import random
import re
from pathlib import Path

import pytest

from casino.management.proofs import check_proofs
from casino.web.inline import one_script
from games.engine import codec
from games.engine.builtin import BUILT_IN
from games.engine.emulate import emulate
from games.engine.paytables import JUDGES
from games.engine.proof import digest_of
from tests.games.engine.felt import CHAIN
from tests.games.engine.hands import narrowed
from tests.games.engine.house_games import changed
from tests.games.engine.resaving import BROKEN, RESAVED
from tests.games.engine.test_receipts import OTHER_KEY, TRUST, beacon_proof, dropped_proof, signed

TESTS = Path(__file__).parents[1]
STORED_PROOFS = TESTS / "games/engine/stored/proofs.jsonl"

SETTLE = """(hand) => {
  const rules = hand.rules ?? js.PUBLISHED.get(hand.ruleset);
  const dealt = hand.server_seed && js.layOut(js.shuffle(hand.server_seed, hand.client_seed, hand.nonce));
  const { board, dealer } = dealt || hand;
  const spots = hand.seats.map(({ seat, cards, bets, actions = [] }, index) => {
    seat ??= index + 1;
    const blind = rules.streets.at(-1).bet in bets;
    return js.followSpot(rules, { seat, blind, bets, actions, cards: cards ?? dealt.seat(seat) });
  });
  const due = js.settle(rules, { ...hand, board, dealer }, spots);
  const seats = due.spots.map(({ seat, hole, result: { best_five, ...result } }) => ({ seat, cards: hole, result }));
  return { board, dealer, seats, ...(due.bank && { bank: { rake: due.bank.rake, net: due.bank.net } }) };
}"""

IS_VALID = """async (text) => {
  try {
    const verdicts = await Promise.all(js.readProofs(text).map(({ proof }) => js.verify(proof, self.trusted)));
    return verdicts.every(({ valid }) => valid);
  } catch (error) {
    if (error instanceof js.NotAProof) return false;
    throw error;
  }
}"""


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def each(page, tmp_path):
    """Maps a JavaScript function over a list. The verifier's exports are in `js`."""
    # A file is a secure context, which WebCrypto needs.
    (tmp_path / "blank.html").touch()
    page.goto((tmp_path / "blank.html").as_uri())
    trusted = {"keys": TRUST.keys, "current": True, "chain": CHAIN.info()}
    page.evaluate("trusted => self.trusted = trusted", trusted)
    for entry in ("verifier/verify.js", "verifier/read.js"):
        script = one_script(entry)
        page.evaluate(
            f"() => {{ {script}; self.js = Object.assign(self.js ?? {{}}, ...Object.values(modules)) }}"
        )

    def run(function, items):
        assert items
        return json.loads(
            page.evaluate(
                f"async text => JSON.stringify(await Promise.all(JSON.parse(text).map({function})))",
                json.dumps(items),
            )
        )

    return run


def test_deck_vectors(each):
    vectors = lines(TESTS / "vectors/decks.jsonl")
    derived = each(
        "v => [js.sha256Hex(v.server_seed), js.shuffle(v.server_seed, v.client_seed, v.nonce)]", vectors
    )
    assert derived == [[vector["server_seed_hash"], vector["deck"]] for vector in vectors]


@pytest.mark.parametrize("slug", BUILT_IN)
def test_settlement_vectors(each, slug):
    vectors = lines(TESTS / f"vectors/{slug}.jsonl")
    answers = each(SETTLE, [vector["hand"] for vector in vectors])
    for vector, answer in zip(vectors, answers, strict=True):
        expected = vector["expect"]
        assert answer == {**expected, "seats": sorted(expected["seats"], key=lambda seat: seat["seat"])}


def test_it_settles_house_rules_as_the_server_does(each):
    chance, hands, expected = random.Random(1), [], []
    for _ in range(300):
        judges = {f"bet{number}": judge for number, judge in enumerate(chance.sample(list(JUDGES), 3))}
        changes = {
            "side_bets": {
                name: {"judge": judge, "on_fold": chance.choice(["play", "lose"])}
                for name, judge in judges.items()
            },
            "paytables": {
                name: {line: f"{chance.randint(1, 9)}:2" for line in JUDGES[judge].labels}
                for name, judge in judges.items()
            },
        }
        bets = {name: 100 * chance.randint(1, 9) for name in chance.sample(["ante", *judges], 4)}
        actions = chance.choice([["bet_4x"], ["check", "check", "fold"]])
        hand = {
            "ruleset": {"slug": "house", "based_on": "ultimate-cardroom", **changes},
            "server_seed": chance.randbytes(32).hex(),
            "client_seed": "a",
            "nonce": 0,
            "seats": [{"bets": bets, "actions": actions}] * 2,
            "max_payout": chance.randint(1, 6000),
            "max_payout_covers": chance.choice(["main", "all"]),
            "bank": {"seat": 3, "amount": 100 * chance.randint(1, 150)},
            "rake": [],
        }
        expected.append(emulate(json.dumps(hand)))
        hands.append({**hand, "rules": codec.to_plain(changed("ultimate-cardroom", **changes))})
    for answer, due in zip(each(SETTLE, hands), expected, strict=True):
        assert answer == narrowed(due, answer)


def test_its_rules_are_the_servers(each):
    assert each("slug => js.PUBLISHED.get(slug)", list(BUILT_IN)) == [
        codec.to_plain(rules) for rules in BUILT_IN.values()
    ]


def test_its_hashes_at_every_length_around_the_block_size(each):
    texts = [start + "x" * length for start in ("", "é🂡") for length in range(140)]
    assert each("text => [js.sha256Hex(text), js.hex(js.hmac(text, text))]", texts) == [
        [hashlib.sha256(data).hexdigest(), hmac.new(data, data, "sha256").hexdigest()]
        for data in map(str.encode, texts)
    ]


def single_changes(value, path=""):
    """Every copy of a document that has one value changed, each with the path to that value."""
    match value:
        case dict():
            for name, old in value.items():
                yield from ((at, {**value, name: new}) for at, new in single_changes(old, f"{path}/{name}"))
        case list():
            for index, old in enumerate(value):
                for at, new in single_changes(old, path):
                    yield at, [*value[:index], new, *value[index + 1 :]]
        case bool():
            yield path, not value
        case int():
            yield path, value + 1
        case str():
            yield path, ("3" if value[0] == "2" else "2") + value[1:]


def server_accepts(text):
    return check_proofs(text, TRUST, []).failure is None


def test_one_changed_card_cent_or_seed_is_rejected_and_the_server_agrees(each):
    """The forger rewrites the digest too, so that it is not what gives the change away."""
    proofs = lines(STORED_PROOFS)
    changes = [change for proof in proofs for change in single_changes(proof)]
    texts = [json.dumps({**forged, "digest": digest_of(forged)}) for _, forged in changes]

    verdicts = each(IS_VALID, texts)

    assert all(each(IS_VALID, [json.dumps(proof) for proof in proofs]))
    accepted = {path for (path, _), valid in zip(changes, verdicts, strict=True) if valid}
    assert not [
        path
        for path in accepted
        if re.search("cards|board|dealer|bets|result|seed|nonce|paytables|bank", path)
    ]
    assert verdicts == [server_accepts(text) for text in texts]


def test_the_digest_covers_what_the_seeds_cannot(each):
    assert not any(
        each(IS_VALID, [json.dumps({**proof, "currency": "XXX"}) for proof in lines(STORED_PROOFS)])
    )


def every_kind_of_proof():
    stored = lines(STORED_PROOFS)
    return [*stored, signed(stored[0]), signed(beacon_proof()), signed(dropped_proof())]


def test_both_verifiers_accept_a_proof_however_it_was_saved_again(each):
    cases = [(name, save(proof)) for name, save in RESAVED.items() for proof in every_kind_of_proof()]
    verdicts = each(IS_VALID, [text for _, text in cases])
    assert {name for (name, _), valid in zip(cases, verdicts, strict=True) if not valid} == set()
    assert {name for name, text in cases if not server_accepts(text)} == set()


def test_both_verifiers_refuse_a_proof_that_saving_changed(each):
    cases = [(name, save(proof)) for name, (save, _) in BROKEN.items() for proof in every_kind_of_proof()]
    verdicts = each(IS_VALID, [text for _, text in cases])
    assert {name for (name, _), valid in zip(cases, verdicts, strict=True) if valid} == set()
    assert {name for name, text in cases if server_accepts(text)} == set()


def test_both_verifiers_agree_on_signed_proofs_with_one_value_changed(each):
    """The casino itself forges here: it writes the digest and the receipt anew. The page cannot check BLS."""
    dropped = dropped_proof()
    own_rules = {**dropped, "ruleset": {**dropped["ruleset"], "slug": "house"}}
    texts = [
        json.dumps(signed(forged))
        for _, forged in single_changes(own_rules)
        if forged["beacon"]["chain"] == CHAIN.hash
    ]
    texts += [json.dumps(signed(dropped, OTHER_KEY)), json.dumps(signed(dropped) | {"currency": "EUR"})]
    verdicts = each(IS_VALID, texts)
    assert set(verdicts) == {True, False}
    assert [text for text, valid in zip(texts, verdicts, strict=True) if valid != server_accepts(text)] == []
