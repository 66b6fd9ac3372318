// The two verdicts on a proof: whether it holds, and whether it matches what this browser saw.

import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { keptAbout } from "../lib/kept.js";
import { t } from "../text/fair.js";
import { t as seenText } from "../text/fair-seen.js";
import { wasDropped } from "../verifier/play.js";
import { seedsBySeat } from "../verifier/receipt.js";
import { isBuiltIn } from "../verifier/rules.js";
import { verify } from "../verifier/verify.js";
import { knowsCurrency, showAmountsIn, trusted } from "./casino.js";
import { compareWithKept, receiptsIn } from "./seen.js";
import { stepsView } from "./steps.js";

/** @typedef {Awaited<ReturnType<typeof examine>>} Report */

/**
 * @param {{ proof: any, json: string }} read
 * @param {{ player: string, hands: any[] } | null} account
 * @param {string[]} pasted Receipts that were kept elsewhere.
 */
export async function examine({ proof, json }, account, pasted) {
  showAmountsIn(proof.currency);
  const { valid, checks } = await verify(proof, trusted);
  const kept = account ? keptAbout(account.player, proof) : {};
  const proofIsSigned = checks.some(({ name, state }) => name === "receipt" && state === "passed");
  const seen = await compareWithKept(proof, kept, pasted, proofIsSigned);
  const hand = account?.hands.find(({ id }) => id === proof.hand);
  const played = hand ? [...hand.seats, hand.bank].filter((seat) => seat?.you) : [];
  const seeded = seedsBySeat(proof).filter(
    ({ seat, client_seed }) => seat === kept.bet?.seat && client_seed === kept.bet?.seed,
  );
  const ownSeats = [...played, ...seeded].map(({ seat }) => seat);
  return { proof, json, valid, checks, seen, ownSeats, receipts: receiptsIn(kept) };
}

/** Whether nothing at all is wrong, in either verdict. */
export const isSound = (/** @type {Report} */ { valid, seen }) => valid && ["passed", "note"].includes(seen.state);

/** The card's style, its headline, and the reason. */
export function verdictOf(/** @type {Report} */ { proof, checks }) {
  const first = (state) => checks.find((check) => check.state === state);
  const underRules = (verdict) => (isBuiltIn(proof.ruleset) ? verdict : t("own_rules", { verdict }));
  const failure = first("failed");
  if (failure) return ["failed", underRules(t("invalid")), failure.detail];
  if (first("waiting")) return ["waiting", underRules(t("waiting")), t("waiting_why")];
  const headline = underRules(t(first("unchecked")?.name === "beacon" ? "valid_so_far" : "valid"));
  if (wasDropped(proof)) return ["passed", headline, t("dropped", { round: proof.beacon.round })];
  return ["passed", headline, proof.status === "void" ? t("voided", { reason: proof.void_reason }) : t("valid_why")];
}

function downloadLink(label, name, type, content) {
  return h("a", { href: `data:${type};charset=utf-8,${encodeURIComponent(content)}`, download: name }, label);
}

function proofCard(/** @type {Report} */ report, whileWaiting) {
  const { proof, json, checks } = report;
  const [state, headline, reason] = verdictOf(report);
  const unchecked = state === "failed" ? [] : checks.filter((check) => check.state === "unchecked");
  return h(
    "div.panel.outcome-card",
    { class: state, "data-verdict": "proof" },
    h("h2", headline),
    h("p", reason),
    !isBuiltIn(proof.ruleset) && h("p", t("own_rules_why")),
    !knowsCurrency(proof.currency) && h("p.small", t("minor_units", { currency: proof.currency })),
    unchecked.map(({ detail }) => h("p.small", detail)),
    state === "waiting" && whileWaiting,
    h(
      "p.small.about",
      h("span", `${proof.ruleset.name} · ${when(proof.dealt_at)} · ${proof.currency}`),
      downloadLink(t("download"), `proof-${proof.hand}.json`, "application/json", json),
    ),
  );
}

function seenCard(/** @type {Report} */ { proof, seen, receipts }) {
  const name = `receipts-${proof.hand}.txt`;
  return h(
    "div.panel.outcome-card",
    { class: seen.state === "cheated" ? "failed" : seen.state, "data-verdict": "seen", "data-check": "kept" },
    h("h3", seenText(`headline.${seen.state}`)),
    seen.findings.map(({ text }) => h("p", text)),
    !seen.findings.length && h("p", seenText("nothing_kept")),
    receipts.length > 0 && h("p.small", downloadLink(seenText("download"), name, "text/plain", receipts.join("\n"))),
  );
}

/** `whileWaiting` is shown if the seed is not revealed. */
export function reportView(/** @type {Report} */ report, whileWaiting) {
  showAmountsIn(report.proof.currency);
  const cards = [proofCard(report, whileWaiting), seenCard(report)];
  // A valid proof of the wrong hand is the worse news, so it must not be read first.
  if (["cheated", "failed"].includes(report.seen.state)) cards.reverse();
  return [cards, stepsView(report.proof, report.checks, report.ownSeats)];
}
