// The REST API. A request that gets no answer is sent again under the same Idempotency-Key, so it acts once.

import { wordProblem } from "./problems.js";
import { recall } from "./storage.js";
import { API_PATH, apiUrl } from "./urls.js";

const TIMEOUT_MS = 20_000;
const LONGEST_PAUSE_MS = 5_000;
const TRIES_AFTER_SERVER_ERROR = 3;

/** Options for a call that makes the server calculate, which takes long the first time. */
export const PATIENTLY = { retry: false, timeout: 180_000 };

/** Sends `lost`, `restored`, `unauthenticated`, and `refused` with the Problem of a command as its detail. */
export const connection = new EventTarget();

/** A refusal. Its `message` is for the player, and `values` is the API's whole problem document. */
export class Problem extends Error {
  /** @param {ProblemDocument} values */
  constructor(values, message = wordProblem(values)) {
    super(message);
    this.code = values.code;
    this.errors = values.errors ?? {};
    this.values = values;
  }
}

/**
 * @typedef {object} CallOptions
 * @property {boolean} [retry] False gives up after one try.
 * @property {number} [timeout] In milliseconds, for each try.
 * @property {string | null} [token] Null sends none.
 * @property {Record<string, string>} [wording] Messages by code, where this call can say more than the usual one.
 */

// Unlike randomUUID, getRandomValues also exists on plain http.
export function randomHex() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Status 0 stands for no answer from the API: a dropped connection, a timeout or a proxy's own error page. */
async function attempt(url, request, timeout) {
  const sent = performance.now();
  try {
    const response = await fetch(url, { ...request, signal: AbortSignal.timeout(timeout) });
    const body = await response.json();
    if (body.server_time) readClock(body.server_time, sent);
    return { status: response.status, body, wait: 1000 * Number(response.headers.get("Retry-After")) };
  } catch {
    return { status: 0, body: { code: "unreachable" } };
  }
}

/** @type {(answer: { status: number, body: any }, tries: number) => boolean} */
function isWorthRetrying({ status, body }, tries) {
  // The casino itself has answered, and the player can still check or fold.
  if (body.code === "wallet_unavailable") return false;
  return [0, 429, 503].includes(status) || (status >= 500 && tries < TRIES_AFTER_SERVER_ERROR);
}

/** @type {(method: string, path: string, body?: object, options?: CallOptions) => Promise<any>} */
async function call(method, path, body, options = {}) {
  const { retry = true, token = recall("token"), wording = {}, timeout = TIMEOUT_MS } = options;
  /** @type {Record<string, string>} */
  const headers = { Accept: "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  if (token && method !== "GET") headers["Idempotency-Key"] = randomHex();
  const request = { method, headers, body: body && JSON.stringify(body) };

  for (let tries = 1; ; tries++) {
    const answer = await attempt(apiUrl(path), request, timeout);
    if (!retry || !isWorthRetrying(answer, tries)) {
      if (tries > 1) connection.dispatchEvent(new Event("restored"));
      if (answer.status === 401 && token) connection.dispatchEvent(new Event("unauthenticated"));
      if (answer.status >= 200 && answer.status < 300) return answer.body;
      const problem = new Problem(answer.body, wording[answer.body.code]);
      if (method !== "GET" && answer.status !== 401)
        connection.dispatchEvent(new CustomEvent("refused", { detail: problem }));
      throw problem;
    }
    if (tries === 1) connection.dispatchEvent(new Event("lost"));
    await new Promise((resume) => setTimeout(resume, answer.wait || Math.min(250 * 2 ** tries, LONGEST_PAUSE_MS)));
  }
}

export const api = {
  /** @type {(path: string, options?: CallOptions) => Promise<any>} */
  get: (path, options) => call("GET", path, undefined, options),
  /** @type {(path: string, body?: object, options?: CallOptions) => Promise<any>} */
  post: (path, body, options) => call("POST", path, body, options),
  /** @type {(path: string, body: object, options?: CallOptions) => Promise<any>} */
  put: (path, body, options) => call("PUT", path, body, options),
  /** @type {(path: string, options?: CallOptions) => Promise<any>} */
  delete: (path, options) => call("DELETE", path, undefined, options),
};

/** A list's `next` as a path, so that the token goes to this host whatever name the server has for itself. */
export const nextPath = ({ next }) => next?.slice(next.indexOf(API_PATH) + API_PATH.length);

export async function everyPage(path) {
  const page = await api.get(path);
  return page.next ? [...page.results, ...(await everyPage(nextPath(page)))] : page.results;
}

// The server's clock, as an offset from a timer that the device's own clock cannot move.
const CLOCK_READING_LIFE_MS = 30_000;
let reading = { offset: Date.now() - performance.now(), roundTrip: Infinity, at: 0 };

function readClock(serverTime, sent) {
  const at = performance.now();
  const roundTrip = at - sent;
  if (roundTrip <= reading.roundTrip || at - reading.at > CLOCK_READING_LIFE_MS) {
    reading = { offset: Date.parse(serverTime) - (sent + at) / 2, roundTrip, at };
  }
}

export const serverNow = () => performance.now() + reading.offset;
