import assert from "node:assert/strict";
import test from "node:test";
import { chooseLanguage, LANGUAGES } from "../../casino/web/static/web/lib/language.js";
import { money, parseMoney, shortMoney, signedMoney } from "../../casino/web/static/web/lib/money.js";

test("an amount is written with its currency's decimals, as the language writes numbers", () => {
  chooseLanguage("en");
  assert.deepEqual(
    [0, 2, 3, 8].map((exponent) => money(123_456_789, exponent)),
    ["123,456,789", "1,234,567.89", "123,456.789", "1.23456789"],
  );
  assert.deepEqual([signedMoney(150), signedMoney(-150), signedMoney(0)], ["+1.50", "−1.50", "0.00"]);
  assert.deepEqual([shortMoney(500), shortMoney(550)], ["5", "5.50"]);
  chooseLanguage("de");
  assert.equal(money(123_456_789), "1.234.567,89");
});

test("whatever is written is read back exactly", () => {
  for (const code of Object.keys(LANGUAGES)) {
    chooseLanguage(code);
    for (const exponent of [0, 2, 3, 8]) {
      for (const amount of [0, 1, 1000, 100_000, 123_456_789, Number.MAX_SAFE_INTEGER]) {
        assert.equal(parseMoney(money(amount, exponent), exponent), amount);
        assert.equal(parseMoney(shortMoney(amount, exponent), exponent), amount);
      }
    }
  }
});

test("an amount is read as people type it, and anything doubtful is refused", () => {
  chooseLanguage("en");
  const typed = [" 5 ", "5.", ".5", "1,500", "1 500.25"];
  assert.deepEqual(
    typed.map((text) => parseMoney(text)),
    [500, 500, 50, 150_000, 150_025],
  );
  for (const text of ["", ".", "1,50", "0,500", "1.505", "-1", "1e3", "ten", "9".repeat(20)]) {
    assert.equal(parseMoney(text), null, text);
  }
  chooseLanguage("de");
  assert.deepEqual([parseMoney("1,50"), parseMoney("1.500"), parseMoney("1.50")], [150, 150_000, null]);
});
