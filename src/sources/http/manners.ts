import pLimit, { type LimitFunction } from "p-limit";
import { DAY } from "../../base/time.ts";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";

const LONGEST_PAUSE = DAY;

const queues = new Map<string, { limit: LimitFunction; users: number }>();
const pauses = new Map<string, number>();

/** Makes a request when it is the host's turn, unless the host has asked for a pause. */
export async function politely<Result>(host: string, request: () => Promise<Result>): Promise<Result> {
  const queue = queues.get(host) ?? { limit: pLimit(LIMITS.requestsPerHost), users: 0 };
  queues.set(host, queue);
  queue.users++;
  try {
    return await queue.limit(() => {
      const until = pausedUntil(host);
      if (until)
        throw new SourceError(
          `${host} asked for no requests until ${new Date(until).toISOString()} (Retry-After).`,
          until,
        );
      return request();
    });
  } finally {
    if (--queue.users === 0) queues.delete(host);
  }
}

export function noteRetryAfter(host: string, header: string | undefined): void {
  const until = /^\d+$/.test(header ?? "") ? Date.now() + Number(header) * 1000 : Date.parse(header ?? "");
  if (until > Date.now()) pauses.set(host, Math.min(until, Date.now() + LONGEST_PAUSE));
}

export function pausedUntil(host: string): number | undefined {
  const wait = (pauses.get(host) ?? 0) - Date.now();
  if (wait <= 0 || wait > LONGEST_PAUSE) pauses.delete(host);
  return pauses.get(host);
}
