"use strict";

function stepThrough(replay) {
  const steps = [...replay.querySelectorAll("ol button")];
  const felts = [...replay.querySelectorAll(".felt")];
  const movers = [...replay.querySelectorAll("[data-move]")];
  let current;
  function show(index) {
    current = index;
    felts.forEach((felt, i) => (felt.hidden = i !== index));
    steps.forEach((step, i) => step.setAttribute("aria-current", i === index ? "step" : "false"));
    movers.forEach((mover) => (mover.disabled = !steps[index + Number(mover.dataset.move)]));
  }
  steps.forEach((step, i) => step.addEventListener("click", () => show(i)));
  movers.forEach((mover) => mover.addEventListener("click", () => show(current + Number(mover.dataset.move))));
  show(steps.length - 1);
}

// Hides the settings that the chosen game and mode lack. The server ignores them too.
function tailorTableForm(form, games) {
  function hide(part, hidden) {
    part.hidden = hidden;
    part.querySelectorAll("input").forEach((input) => (input.disabled = hidden));
  }
  const row = (name) => form.querySelector(`.form-row.field-${name}`);
  const everyBet = new Set(Object.values(games).flatMap((game) => game.bets));
  function tailor() {
    const game = games[form.elements.ruleset.value];
    const live = form.elements.mode.value === "live";
    everyBet.forEach((bet) => hide(row(`limits_${bet}_min`), !game.bets.includes(bet)));
    for (const [name, shown] of Object.entries({ live, solo: !live, banked: game.banked })) {
      form.querySelectorAll(`fieldset.${name}`).forEach((part) => hide(part, !shown));
    }
    const steps = [...form.querySelectorAll(".rake .form-row")];
    const lastUsed = steps.findLastIndex((step) => [...step.querySelectorAll("input")].some((box) => box.value));
    steps.forEach((step, i) => (step.hidden = i > lastUsed + 1));
  }
  form.addEventListener("input", tailor);
  tailor();
}

// A new side bet has a paytable for each judge. Only the chosen one is shown, and read.
function showChosenPaytable(judge) {
  function show() {
    for (const paytable of judge.form.querySelectorAll("fieldset.judged")) {
      paytable.hidden = paytable.disabled = !paytable.classList.contains(judge.value);
    }
  }
  judge.addEventListener("input", show);
  show();
}

// The answer to a second click would replace the first, which may hold a key that is shown only once.
function ignoreDoubleClicks(form) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 2000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

document.querySelectorAll("#action").forEach(ignoreDoubleClicks);
document.querySelectorAll("#action select[name=judge]").forEach(showChosenPaytable);
document.querySelectorAll(".replay").forEach(stepThrough);
const games = document.getElementById("games");
if (games) tailorTableForm(document.getElementById("action"), JSON.parse(games.textContent));
