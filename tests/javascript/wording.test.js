// Reasons and refusals as a player reads them.

import assert from "node:assert/strict";
import test from "node:test";
import { chooseLanguage } from "../../casino/web/static/web/lib/language.js";
import { wordProblem } from "../../casino/web/static/web/lib/problems.js";
import { betReason, showdownReason } from "../../casino/web/static/web/table/reasons.js";

const lines = [
  { name: "flush", label: "Flush" },
  { name: "straight", label: "Straight" },
  { name: "own", label: "An operator's line" },
];
const why = (reason) => betReason({ lines }, { odds: null, line: null, cuts: [], ...reason });

test("a bet's reason has its odds, and what cut it", () => {
  chooseLanguage("en");
  const cut = (code) => [{ code, limit: 50_000, before: 70_000, after: 50_000 }];
  assert.equal(why({ code: "higher_hand", line: "flush", odds: "3:2" }), "Flush, 3 to 2");
  assert.equal(why({ code: "on_paytable", line: "own", odds: "1000:1" }), "An operator's line, 1,000 to 1");
  assert.equal(why({ code: "dealer_not_qualified", odds: "1:1" }), "The dealer did not qualify, 1 to 1");
  assert.equal(why({ code: "below_paytable", lowest_line: "straight" }), "Won, but pays only from Straight up");
  assert.equal(
    why({ code: "higher_hand", odds: "1:1", cuts: cut("max_payout") }),
    "Higher hand, 1 to 1. The Max Payout of 500.00 cut 700.00 to 500.00",
  );
  assert.equal(
    why({ code: "lower_hand", cuts: cut("bank_short") }),
    "Lower hand. The bank of 500.00 ran out, so 500.00 of 700.00 was settled",
  );
  chooseLanguage("de");
  assert.equal(why({ code: "higher_hand", line: "straight", odds: "1:1" }), "Straße, 1 zu 1");
});

test("the kicker that decided a hand is named", () => {
  chooseLanguage("en");
  const decided = { by: "kicker", rank: "Q", dealer_rank: "K" };
  const ante = { code: "lower_hand", hand: "pair", dealer_hand: "pair", decided_by: decided };
  assert.equal(showdownReason({ reasons: { ante } }), "Pair for both: the dealer's King kicker beats your Queen.");
});

test("a refusal never repeats the API's detail, whatever its code", () => {
  chooseLanguage("en");
  for (const code of ["invalid", "already_seated", "limit_reached", "too_soon", "a_code_of_the_future"]) {
    const text = wordProblem({ code, detail: "main-floor 500 cents UTC", errors: { "bets.ante": ["main-floor"] } });
    assert.match(text, /^[A-Z].+\.$/);
    assert.doesNotMatch(text, /main-floor|cents|UTC|bets\.|_|undefined|NaN/);
  }
});
