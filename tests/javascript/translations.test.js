// Every catalogue has every message in every language, with the same values in it.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test from "node:test";
import { LANGUAGES } from "../../casino/web/static/web/lib/language.js";

const FOLDER = new URL("../../casino/web/static/web/text/", import.meta.url);

const formsOf = (message) => (typeof message === "string" ? [message] : [message.one, message.other]);
const valuesIn = (message) =>
  [
    ...new Set(
      formsOf(message)
        .join()
        .match(/\{\w+\}/g),
    ),
  ]
    .sort()
    .join();

function faultsOf(messages) {
  return Object.keys(LANGUAGES).flatMap((code) => {
    const own = messages[code] ?? {};
    return Object.keys({ ...messages.en, ...own }).flatMap((key) => {
      if (!(key in messages.en)) return `${code} has ${key}, which English lacks`;
      if (!(key in own) || !formsOf(own[key]).every(Boolean)) return `${code} lacks ${key}`;
      return valuesIn(own[key]) === valuesIn(messages.en[key]) ? [] : `${code} has other values in ${key}`;
    });
  });
}

for (const file of readdirSync(FOLDER)) {
  test(`text/${file} is complete`, async () => {
    const { t } = await import(new URL(file, FOLDER));
    assert.deepEqual(faultsOf(t.messages), []);
  });
}

test("a missing message, a stray one and a lost value are each found", () => {
  const messages = { en: { won: "Won {amount}" }, es: { lost: "Perdido" }, de: { won: "Gewonnen" } };
  assert.deepEqual(faultsOf(messages), [
    "es lacks won",
    "es has lost, which English lacks",
    "de has other values in won",
  ]);
});
