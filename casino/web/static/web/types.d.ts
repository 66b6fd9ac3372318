// The API's answers, as far as the client reads them. /api/v1/openapi.json describes every field.

/** Such as "As". */
type Card = string;
/** Amounts by the name of the bet, in the currency's smallest unit. */
type Bets = Record<string, number>;

interface PaytableLine {
  name: string;
  label: string;
  odds: string;
}

interface Bet {
  name: string;
  label: string;
  kind: "ante" | "matching" | "raise" | "side";
  pays: string | null;
  judge: string | null;
  on_fold?: "play" | "lose";
  unqualified: "plays" | "push" | "win";
  lines: PaytableLine[];
}

interface Street {
  name: string;
  board: number;
  actions: string[];
  bet: string;
  raises: number[];
  otherwise: "check" | "fold";
}

interface Figures {
  house_edge: number;
  element_of_risk: number;
  fold_rate: number;
  deals: number;
  side_bets: Record<string, number>;
  blind_spot: number | null;
}

interface RuleSet {
  slug: string;
  name: string;
  streets: Street[];
  bets: Bet[];
  qualifier: { category: string; rank: string } | null;
  may_show: boolean;
  player_banked: boolean;
  wager_unit: number;
  blind_spot_raises: number[];
  reserve_antes: number;
  max_raise_antes: number;
  figures: Figures | null;
}

interface BetResult {
  stake: number;
  outcome: "win" | "push" | "lose" | "no_action";
  returned: number;
}

interface SeatResult {
  category: string;
  best_five: Card[];
  staked: number;
  returned: number;
  net: number;
  bets: Record<string, BetResult>;
}

interface Reason {
  code: string;
  odds: string | null;
  line: string | null;
  lowest_line: string | null;
  hand: string;
  dealer_hand: string;
  decided_by: { by: "category" | "rank" | "kicker"; rank: string | null; dealer_rank: string | null } | null;
  timed_out: boolean;
  cuts: { code: string; limit: number; before: number; after: number }[];
}

interface Decision {
  street: string;
  action: string;
  timed_out: boolean;
}

interface HandSeat {
  seat: number;
  player: string;
  you: boolean;
  blind: boolean;
  cards: (Card | null)[];
  shown: (Card | null)[];
  bets: Bets;
  actions: string[];
  unaffordable?: { action: string; needed: number; available: number }[];
  decisions: Decision[];
  result: SeatResult | null;
  reasons?: Record<string, Reason> | null;
}

interface Hand {
  id: string;
  table: string;
  ruleset: string;
  status: "open" | "settled" | "void";
  void_reason: string | null;
  street: string;
  dealt_at: string;
  ended_at: string | null;
  max_payout: number | null;
  may_show?: boolean;
  board: Card[];
  dealer: (Card | null)[];
  dealer_result: { category: string; best_five: Card[]; qualifies: boolean } | null;
  seats: HandSeat[];
  fairness: { nonce: number; round_id?: string; beacon?: { round: number; signature: string | null } };
  bank?: { seat: number; player: string; you: boolean; amount: number; rake?: number; net?: number };
}

interface WorkedHand extends HandSeat {
  cards: Card[];
  board: Card[];
  dealer: Card[];
  reasons: Record<string, Reason>;
}

interface Guide {
  rankings: { category: string; cards: Card[] }[];
  worked_hand: WorkedHand;
  simple_strategy: {
    house_edge: number;
    rules: { street: string; action: string; otherwise: string; when: Record<string, string> }[];
  } | null;
}

interface Table {
  slug: string;
  name: string;
  ruleset: string;
  mode: "solo" | "live";
  status: "open" | "closed";
  limits: Record<string, { min: number; max: number }>;
  max_payout: number | null;
  max_payout_covers?: "main" | "all";
  out_of_order?: boolean;
  advice: boolean;
  terms: string;
  rake?: { from: number; rake: number }[];
  min_bank?: number;
  max_spots?: number;
  bank?: { seat: number; amount: number } | null;
}

interface ExtraSpot {
  seat: number;
  bets: Bets;
}

interface TableSeat {
  seat: number;
  player: string;
  you: boolean;
  bets: Bets | null;
  offer?: number | null;
  extra_spots?: ExtraSpot[];
  rounds_left?: number;
  idle_until?: string | null;
  offer_skipped?: ProblemDocument | null;
}

interface LiveTable extends Table {
  seat_count: number;
  phase: "waiting" | "betting" | "drawing" | "playing" | "results";
  deadline: string | null;
  version: number;
  seats: TableSeat[];
  hand: Hand | null;
}

/** Besides its `code`, a refusal has named values, which depend on the code. */
interface ProblemDocument {
  code: string;
  errors?: Record<string, string[]>;
  // biome-ignore lint/suspicious/noExplicitAny: each code has values of its own
  [value: string]: any;
}

interface Casino {
  currency: string;
  play_money: boolean;
  registration: boolean;
  guests: boolean;
  minimum_age: number;
  help_url: string;
  reality_check_minutes: number;
}

interface Brand {
  slug: string;
  name: string;
  frame_origins: string[];
  theme: { background?: string; surface?: string; text?: string; accent?: string; felt?: string; logo?: string };
  lobby_url: string | null;
  cashier_url: string | null;
  help_url: string | null;
  minimum_age: number;
}

interface Me {
  id: string;
  username: string;
  display_name: string;
  brand: string;
  launch: { table: string | null; locale: string | null; lobby_url: string | null; cashier_url: string | null } | null;
  status: "active" | "suspended";
  excluded_until: string | null;
  session: { started_at: string; expires_at: string; net: number };
  guest: boolean;
  has_password: boolean;
  reality_check_minutes: number;
  top_up: number | null;
  wallet: Wallet;
  seated_at: { table: string; seat: number } | null;
}

interface Wallet {
  currency: string;
  balance: number;
  held: number;
  available: number;
  /** Only for money that is in the operator's own wallet. */
  on_its_way?: number;
}

/** What the router gives a screen. */
interface Visit {
  /** Draws the screen. */
  show(title: string, ...content: unknown[]): void;
  /** Aborted when the player moves on. */
  signal: AbortSignal;
  /** The part of the address after the screen's name, safe to put in a path. */
  id: string;
  query: URLSearchParams;
}
