// Hand ranking, the slow and plain way: grade every five cards and keep the best.

export const RANKS = "23456789TJQKA";
export const CATEGORIES = [
  "high_card",
  "pair",
  "two_pair",
  "three_of_a_kind",
  "straight",
  "flush",
  "full_house",
  "four_of_a_kind",
  "straight_flush",
  "royal_flush",
];

// Keyed by how often each card's rank occurs among the five.
const BY_REPEATS = {
  11111: "high_card",
  22111: "pair",
  22221: "two_pair",
  33311: "three_of_a_kind",
  33322: "full_house",
  44441: "four_of_a_kind",
};

const height = (card) => RANKS.indexOf(card[0]);

function* choose(cards, count) {
  if (count === 0) return yield [];
  for (let first = 0; first + count <= cards.length; first++) {
    for (const rest of choose(cards.slice(first + 1), count - 1)) yield [cards[first], ...rest];
  }
}

function grade(cards) {
  const repeats = (card) => cards.filter((other) => other[0] === card[0]).length;
  const five = [...cards].sort((a, b) => repeats(b) - repeats(a) || height(b) - height(a));
  let category = BY_REPEATS[five.map(repeats).join("")];
  if (category === "high_card") {
    const wheel = five.map((card) => card[0]).join("") === "A5432";
    const straight = wheel || height(five[0]) - height(five[4]) === 4;
    const flush = five.every((card) => card[1] === five[0][1]);
    if (wheel) five.push(five.shift());
    if (straight && flush) category = five[0][0] === "A" ? "royal_flush" : "straight_flush";
    else if (flush) category = "flush";
    else if (straight) category = "straight";
  }
  const strength = five.reduce((sum, card) => sum * 13 + height(card), CATEGORIES.indexOf(category));
  return { category, five, strength };
}

/** `five` is ordered from the card that counts most. Of two hands, the one with more `strength` wins. */
export function bestHand(cards) {
  return Array.from(choose(cards, 5), grade).reduce((best, hand) => (hand.strength > best.strength ? hand : best));
}

export function reaches(hand, { category, rank }) {
  const above = CATEGORIES.indexOf(hand.category) - CATEGORIES.indexOf(category);
  return above > 0 || (above === 0 && height(hand.five[0]) >= RANKS.indexOf(rank));
}

function madeHandLines(cards) {
  const { category } = bestHand(cards);
  return category === "royal_flush" ? [category, "straight_flush"] : [category];
}

function starting(cards) {
  const ranks = [...cards].sort((a, b) => height(b) - height(a)).map((card) => card[0]);
  return { name: ranks.join(""), paired: ranks[0] === ranks[1], suited: cards[0][1] === cards[1][1] };
}

const linesThatHold = (conditions) => Object.keys(conditions).filter((line) => conditions[line]);

/** For each kind of paytable, the lines that a hand makes, narrowest first. */
export const JUDGES = {
  best_hand: ({ hole, board }) => madeHandLines([...hole, ...board]),

  flop_hand({ hole, board }) {
    const cards = [...hole, ...board.slice(0, 3)];
    const { category, five } = bestHand(cards);
    return category === "pair" && five[0][0] === "A" ? ["pair_of_aces", "pair"] : madeHandLines(cards);
  },

  bad_beat({ hole, board, dealer }) {
    const [own, dealers] = [hole, dealer].map((cards) => bestHand([...cards, ...board]));
    return own.strength === dealers.strength ? [] : [(own.strength < dealers.strength ? own : dealers).category];
  },

  hole_bonus({ hole, dealer }) {
    const { name, paired, suited } = starting(hole);
    return linesThatHold({
      aa_vs_aa: name === "AA" && starting(dealer).name === "AA",
      aa: name === "AA",
      ak_suited: name === "AK" && suited,
      ak: name === "AK",
      aq_aj_suited: /A[QJ]/.test(name) && suited,
      aq_aj: /A[QJ]/.test(name),
      kk_qq_jj: /KK|QQ|JJ/.test(name),
      low_pair: paired && /[2-9T]/.test(name),
    });
  },

  hole_pocket({ hole }) {
    const { name, paired, suited } = starting(hole);
    return linesThatHold({
      red_aces: hole.includes("Ah") && hole.includes("Ad"),
      aa: name === "AA",
      ace_face_suited: /A[KQJ]/.test(name) && suited,
      ace_face: /A[KQJ]/.test(name),
      pair: paired,
    });
  },
};
