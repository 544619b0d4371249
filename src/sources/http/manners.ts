/** How often a host is asked: a few requests at once, as slowly as the user or its refusals say, and none while it rests. */
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { hashOf } from "../../base/hash.ts";
import { DAY, MINUTE } from "../../base/time.ts";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { Kept } from "../kept.ts";
import type { Answer } from "./exchange.ts";

export interface Turn {
  /** The folder in which what a host has taught is kept. */
  data?: string;
  signal?: AbortSignal;
  /** The user's least seconds between requests. */
  pause?: number;
  /** A `link` may be forbidden for its own sake. A `part` of a load that is under way, such as a redirect, does not wait. */
  purpose?: "page" | "link" | "part";
  /** What is asked for. */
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
  /** Since then. */
  served: number;
  refused: number;
  /** Hashes of the addresses whose last answer was a refusal. */
  refusing: string[];
}

/** Seconds between requests, by level. A level lasts a week. */
const GAPS = [0, 4, 16, 64, 256];
const LONGEST_REST = DAY;
/** A refusal this long after a success is not about our pace. */
const RECENT = 10 * MINUTE;
const MOST_COUNTED = 30;

const queues = new Map<string, { limit: LimitFunction; users: number }>();

const keptOf = (host: string, data: string | undefined) =>
  Kept.of<Host>(data, "hosts", host, {
    last: 0,
    lastServed: 0,
    until: 0,
    level: 0,
    slowed: 0,
    served: 0,
    refused: 0,
    refusing: [],
  });

const levelOf = ({ level, slowed }: Host) =>
  Math.max(0, level - Math.max(0, Math.floor((Date.now() - slowed) / (7 * DAY))));

/** In milliseconds. */
export function gapAt(host: string, { data, pause = 0 }: Turn): number {
  return Math.max(1000 * pause, gapOf(levelOf(keptOf(host, data).state)));
}

const gapOf = (level: number) => 1000 * (GAPS[level] ?? 0);

export function restsUntil(host: string, { data }: Turn): number | undefined {
  const { until } = keptOf(host, data).state;
  return until > Date.now() && until <= Date.now() + LONGEST_REST ? until : undefined;
}

/** Makes a request when it is the host's turn, and learns from the answer. */
export async function politely(host: string, turn: Turn, request: () => Promise<Answer>): Promise<Answer> {
  const kept = keptOf(host, turn.data);
  const queue = queues.get(host) ?? { limit: pLimit(LIMITS.requestsPerHost), users: 0 };
  queues.set(host, queue);
  queue.users++;
  const ask = async (hasWaitedFor: number | undefined) => {
    const until = restsUntil(host, turn);
    if (until)
      throw new SourceError(
        `${host} asked for no requests until ${new Date(until).toISOString()} (Retry-After). It is tried again after that.`,
        until,
      );
    const [gap, { last }] = [turn.purpose === "part" ? 0 : gapAt(host, turn), kept.state];
    // One wait is enough if nobody has asked meanwhile, whatever the clock has done.
    const wait = Math.min(gap, last + gap - Date.now());
    if (wait > 0 && last !== hasWaitedFor) return { wait, last };
    kept.update({ last: Math.max(Date.now(), hasWaitedFor === last ? last + 1 : 0) }, gap > 0);
    const answer = await request();
    learn(kept, answer, turn, gap);
    return answer;
  };
  try {
    let result = await queue.limit(ask, undefined);
    while ("wait" in result) {
      await sleep(result.wait, undefined, { signal: turn.signal });
      result = await queue.limit(ask, result.last);
    }
    return result;
  } finally {
    if (--queue.users === 0) queues.delete(host);
  }
}

function learn(kept: Kept<Host>, { status, headers }: Answer, { purpose = "page", url }: Turn, gap: number): void {
  const host = { ...kept.state, last: Date.now() };
  const asked = status === 429 || status === 503 ? (headers["retry-after"] ?? "") : "";
  const until = /^\d+$/.test(asked) ? host.last + Number(asked) * 1000 : Date.parse(asked);
  if (until > host.last) host.until = Math.min(until, host.last + LONGEST_REST);

  if (status < 400) Object.assign(host, { lastServed: host.last, served: Math.min(MOST_COUNTED, host.served + 1) });
  const isRefusal = status === 429 || (status === 403 && purpose === "page");
  const address = hashOf(url);
  const others = host.refusing.filter((each) => each !== address);
  if (isRefusal && host.last - host.lastServed < RECENT) {
    const level = levelOf(host);
    // One page that is forbidden among many that are served says nothing more of the pace.
    const isFrequent = host.served > 0 && (level === 0 || ++host.refused * 3 >= host.served);
    const isStillTooFast =
      level > 0 && gap >= gapOf(level) && host.served === 0 && others.length === host.refusing.length;
    if (isFrequent || isStillTooFast)
      Object.assign(host, { level: Math.min(level + 1, GAPS.length - 1), slowed: host.last, served: 0, refused: 0 });
  } else if (host.served === MOST_COUNTED) host.refused = 0;
  host.refusing = isRefusal ? [...others, address].slice(-MOST_COUNTED) : others;
  kept.update(host, host.level > 0 || host.until > host.last);
}
