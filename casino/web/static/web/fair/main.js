// The Provably Fair page. The server sends it as one file, with these modules inside.

import { api } from "../lib/api.js";
import { h, patch, withValues } from "../lib/dom.js";
import { language, languageEvents } from "../lib/language.js";
import { replaceEntry } from "../lib/storage.js";
import { panel, Requests, refuse } from "../lib/widgets.js";
import { t } from "../text/fair.js";
import { t as formText } from "../text/proof-form.js";
import { NotAProof } from "../verifier/forms.js";
import { MAX_FILE_BYTES, readProofs } from "../verifier/read.js";
import { RECEIPT } from "../verifier/receipt.js";
import { handPicker, mayHaveAccount, ONCE, readAccount, seedsPanel } from "./account.js";
import { isServed } from "./casino.js";
import { explanation, introduction, navigation } from "./page.js";
import { examine, isSound, reportView, verdictOf } from "./report.js";

const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const box = (id) => /** @type {HTMLTextAreaElement} */ (byId(id));
const [checking, seeding] = [new Requests(draw), new Requests(draw)];
/** @type {Awaited<ReturnType<typeof readAccount>> | null} */
let account = null;
/** @type {import("./report.js").Report[]} */
let reports = [];
let shown = 0;

function read(text) {
  try {
    return readProofs(text);
  } catch (error) {
    if (error instanceof NotAProof) refuse(error.message);
    throw error;
  }
}

async function check(proofs) {
  const typed = box("receipts").value;
  const receipts = typed.match(RECEIPT) ?? [];
  if (typed.trim() && !receipts.length) refuse(t("no_receipt"));
  const found = [];
  for (const proof of proofs) found.push(await examine(proof, account, receipts));
  const firstUnsound = found.findIndex((report) => !isSound(report));
  [reports, shown] = [found, Math.max(0, firstUnsound)];
}

/** The last verdict goes at once, so that it is never read as that of the next proof. */
async function checkWith(work) {
  if (checking.busy) return;
  reports = [];
  await checking.run(work);
  if (!reports.length) return;
  // By itself, focus would scroll to the middle of a long report, and past its verdict.
  byId("report").focus({ preventScroll: true });
  byId("report").scrollIntoView({ block: "start" });
}

async function checkPicked() {
  const id = location.hash.slice(1);
  if (!id || !isServed) return;
  if (!account) refuse(t("log_in"));
  const path = `/hands/${encodeURIComponent(id)}`;
  const proof = await api.get(`${path}/proof?version=2`, ONCE);
  if (proof.hand !== id) refuse(t("other_hand"));
  if (!account?.hands.some((hand) => hand.id === id)) account?.hands.push(await api.get(path, ONCE));
  box("proof").value = JSON.stringify(proof, null, 1);
  await check(read(box("proof").value));
}

function checkPasted() {
  if (location.hash) replaceEntry(null, location.pathname + location.search);
  return check(read(box("proof").value));
}

/** Unlike `file.text()`, a FileReader follows a byte order mark, which Windows tools write before UTF-16. */
async function checkFile(/** @type {File} */ file) {
  if (file.size > 2 * MAX_FILE_BYTES) refuse(formText("file_too_large"));
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsText(file));
  if (reader.error) refuse(t("unreadable_file"));
  box("proof").value = String(reader.result);
  await checkPasted();
}

async function reveal() {
  await api.post("/seeds/rotate");
  account = await readAccount();
  const proof = reports[shown]?.proof;
  if (proof?.server_seed === null && account.hands.some((hand) => hand.id === proof.hand)) {
    replaceEntry(null, `#${proof.hand}`);
  }
  await checkWith(checkPicked);
}

function whileWaiting(proof) {
  if (proof.round_id !== null) return h("p", t("table_reveal"));
  if (account?.seeds.server_seed_hash !== proof.server_seed_hash) return null;
  return [h("p", seeding.button("button.primary", t("reveal_and_check"), reveal)), seeding.alert()];
}

function proofForm() {
  const opened = async ({ target }) => {
    if (target.files.length) await checkWith(() => checkFile(target.files[0]));
    target.value = "";
  };
  const textField = (label, id, more) =>
    h("label.field", h("span", label), h("textarea", { id, spellcheck: "false", ...more }));
  return h(
    "form.stack",
    { onsubmit: withValues(() => checkWith(checkPasted)) },
    h("label.field", h("span", t("open_file")), h("input", { type: "file", onchange: opened })),
    textField(t("paste"), "proof", { rows: 6, required: true }),
    h("details", h("summary", t("have_receipt")), textField(t("paste_receipts"), "receipts", { rows: 3 })),
    checking.alert(),
    h("button.primary", t("check")),
  );
}

/** For a file of several proofs: how many hold, and which one is on show. */
function proofPicker() {
  const onchange = ({ target }) => {
    shown = Number(target.value);
    draw();
  };
  const option = (report, index) =>
    h("option", { value: index, selected: index === shown }, `${index + 1}. ${verdictOf(report)[1]}`);
  const tally = t("tally", { valid: reports.filter((report) => report.valid).length, count: reports.length });
  return h("label.field.panel", h("span", tally), h("select", { onchange }, reports.map(option)));
}

function draw() {
  document.documentElement.lang = language();
  document.title = `${t("title")} · Casino`;
  byId("navigation").ariaLabel = t("navigation");
  byId("report").ariaLabel = t("result");
  patch(byId("navigation"), navigation());
  patch(byId("introduction"), introduction());
  patch(byId("explained"), explanation());
  patch(
    byId("inputs"),
    panel(t("check_a_hand"), account && handPicker(account, location.hash.slice(1)), proofForm()),
    account && seedsPanel(account, seeding, seeding.button("button", t("reveal"), reveal)),
  );
  const report = reports[shown];
  patch(byId("report"), reports.length > 1 && proofPicker(), report && reportView(report, whileWaiting(report.proof)));
}

// A copy that a browser saved has the page as it then stood.
for (const id of ["navigation", "inputs"]) byId(id).replaceChildren();
draw();
addEventListener("hashchange", () => checkWith(checkPicked));
// Verdicts are worded as they are reached, so a new language means checking again.
languageEvents.addEventListener("change", () => checking.run(() => check(reports)));
checkWith(async () => {
  if (mayHaveAccount()) account = await readAccount();
  await checkPicked();
});
