"""Cards, and where each one lies in a deck."""

from collections.abc import Iterable, Mapping, Sequence

from games.engine.errors import Invalid

Card = str
Deck = Sequence[Card]

RANKS = "23456789TJQKA"
SUITS = "cdhs"
CARDS = frozenset(rank + suit for rank in RANKS for suit in SUITS)
_SORTED_CARDS = sorted(CARDS)

# One deck has cards for the board, the dealer and this many seats.
MAX_SEATS = 22

_SPELLINGS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


def parse_card(text: str, field: str = "cards") -> Card:
    """Read a card as people type it: `As`, `as`, `AS`, `10h` or `A♠`."""
    plain = text.strip().translate(_SPELLINGS).replace("10", "T")
    card = plain[:-1].upper() + plain[-1:].lower()
    if card not in CARDS:
        raise Invalid(
            field, f"{text[:20]!r} is not a card. Write a rank ({RANKS}) and a suit ({SUITS}): As, Td."
        )
    return card


def parse_cards(texts: Iterable[str], field: str = "cards") -> tuple[Card, ...]:
    cards = tuple(parse_card(text, field) for text in texts)
    check_distinct(cards, field)
    return cards


def check_distinct(cards: Sequence[Card], field: str = "cards") -> None:
    if len(set(cards)) < len(cards):
        repeated = next(card for place, card in enumerate(cards) if card in cards[:place])
        raise Invalid(field, f"The card {repeated} appears twice.")


def stacked_deck(board: Sequence[Card], dealer: Sequence[Card], seats: Mapping[int, Sequence[Card]]) -> Deck:
    """A deck that deals these five cards to the board, and these two to the dealer and to each seat."""
    named = [*board, *dealer, *(card for cards in seats.values() for card in cards)]
    check_distinct(named)
    taken = set(named)
    spare = [card for card in _SORTED_CARDS if card not in taken]
    deck = [*board, *dealer]
    for seat in range(1, min(max(seats, default=0), MAX_SEATS) + 1):
        deck += seats.get(seat) or (spare.pop(), spare.pop())
    return (*deck, *spare)


def board_cards(deck: Deck, count: int = 5) -> tuple[Card, ...]:
    return tuple(deck[:count])


def dealer_cards(deck: Deck) -> tuple[Card, Card]:
    return deck[5], deck[6]


def seat_cards(deck: Deck, seat: int) -> tuple[Card, Card]:
    return deck[5 + 2 * seat], deck[6 + 2 * seat]


def cards_through(seat: int) -> int:
    """Return how many cards from the top of a deck it takes to deal to this seat."""
    return 7 + 2 * seat
