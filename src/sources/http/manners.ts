/** Rate limits per host: a few requests at once, a gap that the user or its refusals set, and its Retry-After. */

import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { hashOf } from "../../base/hash.ts";
import { DAY, inUtc, MINUTE } from "../../base/time.ts";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { Kept } from "../kept.ts";
import type { Answer } from "./exchange.ts";

export interface Turn {
  /** The folder that keeps each host's gap and Retry-After. */
  data?: string;
  signal?: AbortSignal;
  /** The source's `pause`: the least seconds between requests. */
  pause?: number;
  /** A 403 for a `link` says nothing of our pace. A `part` of a load that is under way, such as a redirect, does not wait. */
  purpose?: "page" | "link" | "part";
  url?: string;
}

interface Host {
  /** When it was last asked, and when it last served. */
  last: number;
  lastServed: number;
  /** The end of its Retry-After. */
  until: number;
  /** How often its refusals have slowed us down, and when they last did. */
  level: number;
  slowed: number;
  /** How many requests it has served since its last refusal. */
  served: number;
  /** Whether each of the latest addresses, by its hash, was served or refused. */
  history: [address: string, wasServed: boolean][];
}

/** Seconds between requests, by level. A level lasts a week. */
const GAPS = [0, 4, 16, 64, 256];
const WEEK = 7 * DAY;
/** A refusal this long after a success is not about our pace. */
const RECENT = 10 * MINUTE;
/** Once we have slowed down, a refusal after this many successes is a stray one. */
const ENOUGH_SERVED = 3;
const LONGEST_HISTORY = 500;

const queues = new Map<string, LimitFunction>();

const NEW_HOST: Host = { last: 0, lastServed: 0, until: 0, level: 0, slowed: 0, served: 0, history: [] };
const keptOf = (host: string, data: string | undefined) => Kept.of(data, `hosts/${hashOf(host)}`, NEW_HOST);

const levelOf = ({ level, slowed }: Host) => Math.max(0, level - Math.max(0, Math.floor((Date.now() - slowed) / WEEK)));

/** In milliseconds. */
export function gapAt(host: string, { data, pause = 0 }: Turn): number {
  return Math.max(1000 * pause, gapOf(levelOf(keptOf(host, data).state)));
}

const gapOf = (level: number) => 1000 * (GAPS[level] ?? 0);

export function restsUntil(host: string, { data }: Turn): number | undefined {
  const { until } = keptOf(host, data).state;
  return until > Date.now() && until <= Date.now() + DAY ? until : undefined;
}

/** The seconds between requests that a host's refusals have brought about, and when they are next shortened. */
export function slowingAt(host: string, { data }: Turn): { gap: number; until: number } | undefined {
  const { state } = keptOf(host, data);
  const level = levelOf(state);
  return level > 0 ? { gap: gapOf(level) / 1000, until: state.slowed + (state.level - level + 1) * WEEK } : undefined;
}

/** Makes a request when it is the host's turn, and learns from the answer. */
export async function politely(host: string, turn: Turn, request: () => Promise<Answer>): Promise<Answer> {
  const kept = keptOf(host, turn.data);
  const queue = queues.get(host) ?? pLimit(LIMITS.requestsPerHost);
  queues.set(host, queue);
  const ask = async (waitedAfter?: number) => {
    const until = restsUntil(host, turn);
    if (until)
      throw new SourceError(
        `${host} asked for no requests until ${inUtc(until)} (Retry-After). It is tried again after that.`,
        until,
      );
    const [gap, { last }] = [turn.purpose === "part" ? 0 : gapAt(host, turn), kept.state];
    // One wait is enough if there has been no request meanwhile, even if the clock was set back.
    const wait = Math.min(gap, last + gap - Date.now());
    if (wait > 0 && last !== waitedAfter) return { wait, last };
    kept.update({ last: Math.max(Date.now(), waitedAfter === last ? last + 1 : 0) }, gap > 0);
    const answer = await request();
    learn(kept, answer, turn, gap);
    return answer;
  };
  // The wait is outside the queue, so that it holds up no redirect.
  let result = await queue(() => ask());
  while ("wait" in result) {
    await sleep(result.wait, undefined, { signal: turn.signal });
    result = await queue(ask, result.last);
  }
  return result;
}

function learn(kept: Kept<Host>, { status, headers }: Answer, { purpose = "page", url }: Turn, gap: number): void {
  const host = { ...kept.state, last: Date.now() };
  const rest = status === 429 || status === 503 ? retryAfter(headers) : undefined;
  if (rest) host.until = host.last + rest;

  const history = new Map(host.history);
  const address = hashOf(url);
  const wasServed = history.get(address);
  const isServed = status < 400;
  // An address that stays refused counts once. One that was never served may be forbidden at any pace.
  const isRefusal = status === 429 ? wasServed !== false : status === 403 && purpose === "page" && wasServed;
  if (isServed) Object.assign(host, { lastServed: host.last, served: host.served + 1 });
  if (isRefusal) {
    const level = levelOf(host);
    // Requests that were under way when we slowed down say nothing of the new pace.
    const isTooFast = level === 0 || (gap >= gapOf(level) && host.served < ENOUGH_SERVED);
    if (isTooFast && host.last - host.lastServed < RECENT)
      Object.assign(host, { level: Math.min(level + 1, GAPS.length - 1), slowed: host.last });
    host.served = 0;
  }
  if (isRefusal || (isServed && (purpose === "page" || history.has(address)))) {
    history.delete(address);
    host.history = [...history.set(address, isServed)].slice(-LONGEST_HISTORY);
  }
  // Most hosts never refuse, and need no file.
  kept.update(host, status === 429 || (status === 403 && purpose === "page") || host.until > host.last);
}

/** The milliseconds for which an answer asks to be left alone, up to a day. */
export function retryAfter(headers: Answer["headers"]): number | undefined {
  const asked = headers["retry-after"] ?? "";
  const rest = /^\d+(?:\.\d+)?$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Number.isNaN(rest) ? undefined : Math.min(Math.max(0, Math.ceil(rest)), DAY);
}
