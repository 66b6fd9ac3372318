// The REST API. A request that gets no answer is sent again under the same Idempotency-Key, so it acts once.

import { money } from "./money.js";
import { recall } from "./storage.js";
import { API_PATH, apiUrl } from "./urls.js";

const TIMEOUT_MS = 20_000;
const LONGEST_PAUSE_MS = 5_000;
const TRIES_AFTER_SERVER_ERROR = 3;

/** Sends `lost`, `restored` and `unauthenticated`. */
export const connection = new EventTarget();

function inWholeUnits(message) {
  if (!message.includes(" cents")) return message;
  return message.replace(/\b(\d+)\b(?: cents)?/g, (_, cents) => money(Number(cents)));
}

export class Problem extends Error {
  constructor({ code, detail, errors = {} }) {
    super(inWholeUnits(detail));
    Object.assign(this, { code, errors });
  }
}

// Unlike randomUUID, getRandomValues also exists on plain http.
export function randomHex() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Status 0 stands for no answer from the API: a dropped connection, a timeout or a proxy's own error page. */
async function attempt(url, request) {
  const sent = performance.now();
  try {
    const response = await fetch(url, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const body = await response.json();
    if (body.server_time) readClock(body.server_time, sent);
    return { status: response.status, body, wait: 1000 * Number(response.headers.get("Retry-After")) };
  } catch {
    return { status: 0, body: { code: "unreachable", detail: "The server cannot be reached. Try again." } };
  }
}

async function call(method, path, body, { retry = true, token = recall("token") } = {}) {
  const headers = { Accept: "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  if (token && method !== "GET") headers["Idempotency-Key"] = randomHex();
  const request = { method, headers, body: body && JSON.stringify(body) };

  for (let tries = 1; ; tries++) {
    const answer = await attempt(apiUrl(path), request);
    const passing = [0, 429, 503].includes(answer.status) || (answer.status >= 500 && tries < TRIES_AFTER_SERVER_ERROR);
    if (!passing || !retry) {
      if (tries > 1) connection.dispatchEvent(new Event("restored"));
      if (answer.status === 401 && token) connection.dispatchEvent(new Event("unauthenticated"));
      if (answer.status >= 200 && answer.status < 300) return answer.body;
      throw new Problem(answer.body);
    }
    if (tries === 1) connection.dispatchEvent(new Event("lost"));
    await new Promise((resume) => setTimeout(resume, answer.wait || Math.min(250 * 2 ** tries, LONGEST_PAUSE_MS)));
  }
}

export const api = {
  get: (path, options) => call("GET", path, undefined, options),
  post: (path, body, options) => call("POST", path, body, options),
  put: (path, body) => call("PUT", path, body),
  delete: (path) => call("DELETE", path),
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
