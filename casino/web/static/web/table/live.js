// A live table. Everything is drawn from the latest answer about the table, so a reload loses nothing.

import { api } from "../lib/api.js";
import { cardName, cardText } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { sawTable, sendToTable } from "../lib/kept.js";
import { money, parseMoney, shortMoney } from "../lib/money.js";
import { Requests, refuse } from "../lib/widgets.js";
import { refreshSession, session, sessionEvents } from "../session.js";
import { t } from "../text/table.js";
import { offerForm, offerPanel } from "./banked.js";
import { reasonNotToBet, refusalView } from "./betting.js";
import { clockView, secondsUntil, turnSignals } from "./clock.js";
import { Coach } from "./coach.js";
import { Decisions } from "./decisions.js";
import { follow } from "./feed.js";
import { feltView } from "./felt.js";
import { showTable } from "./layout.js";
import { LiveBet } from "./live-bet.js";
import { mySeat, noticeView, TableNews, timeOutNotice, warnings } from "./notices.js";
import { optionsPanel } from "./options.js";
import { rulePanels } from "./panels.js";
import { hasFolded, ownSeat, rulesOf } from "./rules.js";
import { seatsView } from "./seats.js";
import { resultSummary, settlementPanel } from "./settlement.js";
import { play } from "./sound.js";

const TICK_MS = 200;

const handOnFelt = (/** @type {LiveTable} */ { phase, hand }) =>
  phase === "playing" || phase === "results" ? hand : null;
const holdsButton = (/** @type {LiveTable} */ table) => Boolean(table.bank) && table.bank?.seat === mySeat(table)?.seat;
const lacksBank = (/** @type {LiveTable} */ { bank, phase }) => bank === null && phase === "waiting";

/** Changes whenever the player's own money may have moved. */
const stakeIn = (/** @type {LiveTable} */ table) =>
  JSON.stringify([mySeat(table), table.bank, table.hand?.id, table.hand?.status]);

/** Why the player can neither bet, decide nor sit just now, if so. */
function reasonToWait(/** @type {LiveTable} */ table) {
  if (table.out_of_order) return t("wait.outOfOrder");
  const spot = table.phase === "playing" && ownSeat(table.hand);
  if (spot) return t(hasFolded(spot) ? "wait.folded" : "wait.nothingToDecide");
  if (table.status === "closed") return t("wait.closed");
  if (table.phase === "drawing") return t("wait.drawing");
  if (reasonNotToBet() || !mySeat(table)) return reasonNotToBet();
  if (table.phase === "results") return t("wait.nextRound");
  if (holdsButton(table)) return t("wait.banking", { amount: money(table.bank?.amount ?? 0) });
  if (table.phase === "playing") return t("wait.satOut");
  return lacksBank(table) ? t("wait.noBank") : null;
}

/**
 * A visitor, for whom `me` is null, can watch.
 *
 * @type {(visit: Visit, table: LiveTable, me: Me | null) => Promise<void>}
 */
export async function liveTable({ show, signal }, table, me) {
  const player = me?.id ?? "";
  const path = `/tables/${table.slug}`;
  let rules = await rulesOf(table.ruleset);
  let handRules = rules;
  const requests = new Requests(draw);
  const bet = new LiveBet(player, table, rules, forgetRefusal);
  const decisions = new Decisions(requests, reload);
  const news = new TableNews(me, table.slug);
  const coach = new Coach(draw);
  const signalTurn = turnSignals();

  function forgetRefusal() {
    requests.problem = null;
    draw();
  }

  async function take(/** @type {LiveTable} */ latest) {
    // The router opens the table afresh, as the solo table that it has become.
    if (latest.mode !== "live") return void dispatchEvent(new Event("hashchange"));
    sawTable(player, latest);
    const both = await Promise.all([rulesOf(latest.ruleset), rulesOf((latest.hand ?? latest).ruleset)]);
    if (latest.version < table.version || signal.aborted) return;
    if (stakeIn(latest) !== stakeIn(table)) refreshSession();
    // A refusal is out of date once the hand that it was given in has ended, or its results are cleared away.
    if (handOnFelt(table) && latest.phase !== table.phase) requests.problem = null;
    [table, rules, handRules] = [latest, ...both];
    bet.update(table, rules);
    news.update(table).then(draw);
    draw();
  }

  async function reload() {
    await take(await api.get(path));
  }

  /** A refusal may mean that the account has changed, which the table's stream does not report. */
  async function request(/** @type {() => Promise<LiveTable>} */ send) {
    try {
      await take(await send());
    } catch (problem) {
      refreshSession();
      throw problem;
    }
  }

  /** @type {import("./live-bet.js").TableButton} */
  const tableButton = (selector, label, send, attributes) =>
    requests.button(selector, label, () => request(send), attributes);

  const sit = (/** @type {number | undefined} */ seat) => () => api.post(`${path}/seat`, { seat });
  const leave = () => api.delete(`${path}/seat`, { wording: { hand_open: t("cannotLeave") } });

  function offer(/** @type {string} */ text) {
    const least = table.min_bank ?? 0;
    requests.run(async () => {
      const amount = parseMoney(text) ?? 0;
      if (amount < least) refuse(t("bankTooSmall", { amount: shortMoney(least) }));
      const send = (seed) => api.put(`${path}/bank`, { amount, client_seed: seed });
      await request(() => sendToTable(player, table.slug, send));
    });
    // The answer, or the refusal, appears under the felt.
    document.getElementById("details")?.togglePopover(false);
  }

  /** What a player without a seat can do. */
  function watching() {
    if (!me) return h("p.prompt", t("watching"), " ", h("a", { href: "#/login" }, t("logInToPlay")));
    const elsewhere = session.me?.seated_at;
    if (elsewhere && elsewhere.table !== table.slug) {
      return h("p.prompt", t("watching"), " ", h("a", { href: `#/table/${elsewhere.table}` }, t("seatedElsewhere")));
    }
    if (table.seats.length === table.seat_count) return h("p.prompt", t("watching"), " ", t("tableFull"));
    const button = tableButton("button.action.primary", t("takeSeat"), sit(undefined), { "data-resume": true });
    return h("div.buttons", { "data-key": "watching" }, button);
  }

  /** @type {(hand: Hand, spot: HandSeat) => HTMLElement} */
  function showButtons(hand, spot) {
    const button = (card) => {
      const turnUp = () => api.post(`/hands/${hand.id}/show`, { cards: [card] }).then(reload);
      const label = [
        h("span", { "aria-hidden": true }, t("showCard", { card: cardText(card) })),
        h("span.spoken", t("showCard.label", { card: cardName(card) })),
      ];
      return requests.button("button.quiet", label, turnUp, { "data-key": card });
    };
    const shown = spot.shown.filter((card) => card !== null);
    return h(
      "div.showing",
      spot.cards.filter((card) => card && !shown.includes(card)).map(button),
      shown.length > 0 && h("span.hint", t("shown", { cards: shown.map(cardText).join(" ") })),
    );
  }

  /** @returns {{ messages?: unknown, buttons: unknown, drafting?: boolean, offering?: boolean }} */
  function controls() {
    const [seat, hand, waiting] = [mySeat(table), handOnFelt(table), reasonToWait(table)];
    const spot = ownSeat(hand);
    if (hand && spot?.actions.length) return decisions.view(table, handRules, hand, spot);
    if (seat && !waiting) return { ...bet.view(seat, tableButton), drafting: true };
    const offering = seat && lacksBank(table) && table.status === "open" && !reasonNotToBet();
    return {
      messages: [resultSummary(handRules, hand), coach.view(table, hand)],
      buttons: waiting ? h("div", h("p.prompt", waiting), offering && offerForm(table, seat, offer)) : watching(),
      offering,
    };
  }

  /** @type {(offeringUnderFelt?: boolean) => unknown[]} */
  function panels(offeringUnderFelt) {
    const [seat, hand] = [mySeat(table), handOnFelt(table)];
    const lastRound = !hand && { title: /** @type {const} */ ("lastRound"), coach: coach.view(table, table.hand) };
    const withdraw = seat?.offer && tableButton("button", t("withdrawOffer"), () => api.delete(`${path}/bank`));
    const mayOffer = !offeringUnderFelt && !reasonNotToBet();
    return [
      settlementPanel(handRules, table.hand, lastRound || {}),
      seat && rules.player_banked && offerPanel(mayOffer && offerForm(table, seat, offer), withdraw),
      rulePanels(rules, table),
      optionsPanel(table.advice && me ? ["sound", "coach", "fourColours"] : ["sound", "fourColours"], (name) =>
        name === "sound" ? play("turn") : draw(),
      ),
    ];
  }

  function draw() {
    if (signal.aborted) return;
    const [seat, hand] = [mySeat(table), handOnFelt(table)];
    const spot = hand?.status === "open" ? ownSeat(hand) : undefined;
    const isMyTurn = Boolean(spot?.actions.length);
    const { messages, buttons, drafting, offering } = controls();
    const maySit = me && !seat && table.status === "open" && !reasonNotToBet();
    const sitButton = (number) => maySit && tableButton("button", t("sitAt", { seat: number }), sit(number));
    const felt = feltView({
      rules: hand ? handRules : rules,
      hand,
      draft: drafting ? bet.draft : null,
      placed: seat?.bets,
      seats: seatsView(hand ? handRules : rules, table, hand, sitButton),
      clock: clockView(table, isMyTurn),
      banker: hand?.bank?.player ?? table.seats.find((each) => each.seat === table.bank?.seat)?.player,
    });
    // That the clock decided is still news after the round, until the next bet.
    const notices = [timeOutNotice(hand ?? (seat?.bets ? null : table.hand)), ...news.notices, ...warnings(table)];
    showTable(show, {
      title: table.name,
      subtitle: rules.name,
      leave: seat && tableButton("button.quiet", t("leave"), leave),
      felt,
      messages: [refusalView(requests, bet.draft), noticeView(notices), messages],
      buttons: [buttons, hand && spot && (hand.may_show ?? handRules.may_show) && showButtons(hand, spot)],
      panels: panels(offering),
      isMyTurn,
    });
    if (isMyTurn) signalTurn(table);
  }

  await Promise.all([take(table), refreshSession()]);
  if (signal.aborted) return;
  follow(table, signal, take);
  sessionEvents.addEventListener("change", draw, { signal });
  let shownSeconds = 0;
  const ticker = setInterval(() => {
    const due = table.deadline ?? mySeat(table)?.idle_until;
    if (!due || secondsUntil(due) === shownSeconds) return;
    shownSeconds = secondsUntil(due);
    draw();
  }, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticker));
  draw();
}
