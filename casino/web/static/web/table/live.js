// A live table. Everything is drawn from the latest answer about the table, so a reload loses nothing.

import { api, serverNow } from "../lib/api.js";
import { cardName, cardText } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { keep, keptFor, recordOf, seedToSend } from "../lib/kept.js";
import { money, parseMoney } from "../lib/money.js";
import { Requests, refuse } from "../lib/widgets.js";
import { refreshSession, session } from "../session.js";
import { coverNote, ExtraSpots, offerPanel } from "./banked.js";
import { betNotes, Decisions, showTable, stakeOf } from "./controls.js";
import { Draft } from "./draft.js";
import { follow } from "./feed.js";
import { feltView } from "./felt.js";
import { settlementPanel } from "./panels.js";
import { ownSeat, rulesOf, sum } from "./rules.js";
import { seatsView } from "./seats.js";

const TICK_MS = 200;
const URGENT_SECONDS = 5;

const takingBets = ({ phase }) => phase === "waiting" || phase === "betting";
const mySeat = ({ seats }) => seats.find((seat) => seat.you);
const holdsButton = (table) => Boolean(table.bank) && table.bank.seat === mySeat(table)?.seat;
const nextRound = ({ slug, hand }) => `${slug}-${Number(hand?.fairness.round_id.split("-").at(-1) ?? 0) + 1}`;
const secondsLeft = ({ deadline }) => deadline && Math.max(0, Math.ceil((Date.parse(deadline) - serverNow()) / 1000));
/** Changes whenever the player's own money may have moved. */
const stakeIn = (table) => JSON.stringify([mySeat(table), table.bank, table.hand?.id, table.hand?.status]);

function clockView(table) {
  const phases = { waiting: "Bets open", betting: "Bets close in", results: "Results" };
  if (table.status === "closed") phases.waiting = "Closed";
  else if (table.bank === null) phases.waiting = "No bank";
  const seconds = secondsLeft(table);
  return h(
    "div.clock",
    h("span", { role: "status" }, phases[table.phase] ?? words(table.hand.street)),
    seconds !== null && h("b", { role: "timer", class: seconds <= URGENT_SECONDS && "urgent" }, `${seconds} s`),
  );
}

export async function liveTable({ show, signal, table }) {
  const player = session.me.id;
  const path = `/tables/${table.slug}`;
  let rules = await rulesOf(table.ruleset);
  let handRules = rules;
  const requests = new Requests(draw);
  const draft = new Draft(player, table, rules, draw);
  const placedRaise = ({ seat, bets }) => [seat, bets[rules.streets.at(-1).bet] / bets.ante];
  const extras = new ExtraSpots(draw, (mySeat(table)?.extra_spots ?? []).map(placedRaise));
  const decisions = new Decisions(requests, reload);

  async function take(latest) {
    if (latest.mode !== "live") return location.reload();
    const both = await Promise.all([rulesOf(latest.ruleset), rulesOf((latest.hand ?? latest).ruleset)]);
    if (latest.version < table.version) return;
    if (stakeIn(latest) !== stakeIn(table)) refreshSession();
    if (latest.phase === "waiting" && table.phase === "results") requests.problem = null;
    [table, rules, handRules] = [latest, ...both];
    draft.fitTo(table, rules);
    if (holdsButton(table) && takingBets(table) && !keptFor(player, nextRound(table))) {
      keep(player, nextRound(table), recordOf(table.fairness, []));
    }
    draw();
  }

  async function reload() {
    await take(await api.get(path));
  }

  const tableButton = (selector, label, send, attributes) =>
    requests.button(selector, label, async () => take(await send()), attributes);

  async function bet() {
    if (!draft.bets.ante) refuse("Put a chip on the Ante first.");
    const [round, seed] = [nextRound(table), seedToSend(player)];
    const [earlier, seen] = [keptFor(player, round), recordOf(table.fairness, [seed])];
    // Until the answer comes, either this seed or that of the bet it replaces may be the one that counts.
    keep(player, round, { ...seen, seeds: [seed, ...(earlier?.seeds ?? [])] });
    const body = {
      bets: draft.bets,
      client_seed: seed,
      terms: table.terms,
      extra_spots: extras.spots(rules, draft.bets.ante),
    };
    const answer = await api.put(`${path}/bet`, body).catch((problem) => {
      keep(player, round, earlier);
      throw problem;
    });
    keep(player, round, seen);
    draft.placed();
    return answer;
  }

  async function takeBack() {
    const round = nextRound(table);
    const answer = await api.delete(`${path}/bet`);
    keep(player, round, null);
    return answer;
  }

  function offer(text) {
    requests.run(async () => {
      const amount = parseMoney(text) ?? refuse("Write the bank as an amount, such as 15,000.");
      await take(await api.put(`${path}/bank`, { amount, client_seed: seedToSend(player) }));
    });
  }

  function sitButton(selector, label, seat, attributes) {
    return tableButton(selector, label, () => api.post(`${path}/seat`, { seat }), attributes);
  }

  function seatControls() {
    const elsewhere = session.me?.seated_at;
    if (elsewhere && elsewhere.table !== table.slug) {
      return h(
        "p.prompt",
        "You are watching. ",
        h("a", { href: `#/table/${elsewhere.table}` }, "You have a seat at another table."),
      );
    }
    return h(
      "div.buttons",
      { "data-key": "watching" },
      sitButton("button.action.primary", "Take a seat", undefined, { "data-resume": true }),
    );
  }

  function betControls(seat) {
    const ante = draft.bets.ante ?? 0;
    const spots = ante ? extras.spots(rules, ante) : [];
    const total = sum([draft.bets, ...spots.map((spot) => spot.bets)].map((bets) => stakeOf(rules, bets)));
    const placed = seat.bets && sum([seat, ...(seat.extra_spots ?? [])].flatMap((spot) => Object.values(spot.bets)));
    const label = placed ? "Change bet" : draft.isRebet ? "Rebet" : "Place bet";
    return [
      h(
        "div.buttons",
        { "data-key": "betting" },
        draft.rack(),
        placed && tableButton("button.action", "Take back", takeBack),
        tableButton("button.action.primary", [label, h("small", money(total))], bet, { "data-resume": true }),
      ),
      h(
        "p.hint",
        { role: "status" },
        placed ? h("b", `Your bet of ${money(placed)} is placed.`) : "You have no bet in this round yet.",
      ),
      h("div.notes", extras.view(rules, ante)),
      betNotes(rules, table, draft.bets),
      table.bank && coverNote(rules, table, draft.bets, spots),
    ];
  }

  function showButtons(hand, spot) {
    const turnUp = (card) => async () => {
      await api.post(`/hands/${hand.id}/show`, { cards: [card] });
      await reload();
    };
    const hidden = spot.cards.filter((card) => !spot.shown.includes(card));
    const button = (card) =>
      requests.button("button.quiet", `Show ${cardText(card)}`, turnUp(card), {
        "aria-label": `Show the ${cardName(card)}`,
        "data-key": card,
      });
    return h(
      "div.buttons",
      hidden.map(button),
      spot.shown.some(Boolean) && h("span.hint", `Shown: ${spot.shown.filter(Boolean).map(cardText).join(" ")}`),
    );
  }

  /** Why the player can do nothing just now, if so. */
  function reasonToWait() {
    if (table.phase === "playing" && ownSeat(table.hand)) return "You have nothing to decide now.";
    if (table.status === "closed") return "This table is closed.";
    if (!mySeat(table)) return null;
    if (table.phase === "results") return "The next round opens in a moment.";
    if (holdsButton(table)) return `You hold the button, with a bank of ${money(table.bank.amount)}.`;
    if (table.phase === "playing") return "You can bet in the next round.";
    if (rules.player_banked && !table.bank) return "Nobody is banking. Bets open when a player offers to.";
    return null;
  }

  function draw() {
    const seat = mySeat(table);
    const hand = takingBets(table) ? null : table.hand;
    const spot = hand?.status === "open" && ownSeat(hand);
    const waiting = reasonToWait();
    const drafting = seat && !waiting;
    if (drafting) extras.fitTo(table, seat.seat);

    let controls;
    if (spot?.actions?.length) controls = decisions.view(table, hand);
    else if (waiting) controls = [h("p.prompt", waiting)];
    else controls = drafting ? betControls(seat) : [seatControls()];

    const maySit = !seat && table.status === "open";
    const seats = seatsView(rules, table, hand, (number) => maySit && sitButton("button", `Sit at ${number}`, number));
    const banker = hand?.bank?.player ?? table.seats.find((each) => each.seat === table.bank?.seat)?.player;
    const withdrawButton = tableButton("button", "Withdraw offer", () => api.delete(`${path}/bank`));
    showTable(show, {
      table,
      rules,
      status: h(
        "div.links",
        clockView(table),
        seat && tableButton("button.quiet", "Leave", () => api.delete(`${path}/seat`)),
      ),
      felt: feltView({ rules: hand ? handRules : rules, hand, draft: drafting && draft, seats, banker }),
      controls: [requests.alert(), controls, spot && handRules.may_show && showButtons(hand, spot)],
      panels: [
        settlementPanel(handRules, table.hand, { title: hand ? "Settlement" : "Last round" }),
        seat && rules.player_banked && offerPanel(table, seat, { onOffer: offer, withdrawButton }),
      ],
    });
  }

  await Promise.all([take(table), refreshSession()]);
  draw();
  follow(table, signal, take);
  let shownSeconds;
  const ticker = setInterval(() => {
    if (signal.aborted) return clearInterval(ticker);
    if (secondsLeft(table) === shownSeconds) return;
    shownSeconds = secondsLeft(table);
    draw();
  }, TICK_MS);
}
