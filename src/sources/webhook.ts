/** Posts to a `<notify>`'s address, as often as its service allows. */

import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { messageOf } from "../base/errors.ts";
import { hashOf, versionOf } from "../base/hash.ts";
import { DAY, inUtc, MINUTE } from "../base/time.ts";
import type { Notify } from "../model/index.ts";
import { SourceError } from "./failures.ts";
import { USER_AGENT } from "./http/client.ts";
import { type Answer, exchange } from "./http/exchange.ts";
import { retryAfter } from "./http/manners.ts";
import { Kept } from "./kept.ts";
import { quotable } from "./quote.ts";

/** The service does not take this message, but may take others. */
export class MessageRefused extends SourceError {}

interface Webhook {
  /** When it may next be posted to. */
  next: number;
  /** Its 404 or 410, which holds until this version of the `<notify>` is edited. */
  gone?: { version: string; answer: string };
}

/** Milliseconds between posts. Slack and Telegram take one a second, and Discord five in two. */
const GAPS: Record<Notify["format"], number> = { json: 100, ntfy: 250, discord: 500, slack: 1000, body: 1000 };
/** A longer Retry-After is left to a later refresh. */
const LONGEST_WAIT = 30_000;
const TRIES = 3;

const CURES: [RegExp, string][] = [
  [/^3/, "Write the address that it redirects to."],
  [/^40[13]/, 'Check its token, or send a <header name="Authorization">.'],
  [/^4(?:00|15|22)/, 'If it refuses every message, check that "format" or "body" is the service\'s.'],
];
const GONE =
  "Nothing is posted there until you edit the <notify>: correct its url or, if that works again, end it with #.";

const queues = new Map<string, LimitFunction>();

/** No error repeats any part of the address, not even its host. */
export function post(notify: Notify, message: Message, data: string, signal?: AbortSignal): Promise<void> {
  const webhook = Kept.of<Webhook>(data, `webhooks/${hashOf(notify.url)}`, { next: 0 });
  const queue = queues.get(notify.url) ?? pLimit(1);
  queues.set(notify.url, queue);
  return queue(async () => {
    const version = versionOf(notify);
    for (let tries = 0; ; tries++) {
      const { next, gone } = webhook.state;
      if (gone?.version === version) throw new SourceError(`${gone.answer} ${GONE}`);
      // A rest of over a day comes from a clock that has been set back.
      const wait = next - Date.now() > DAY ? 0 : next - Date.now();
      if (wait > LONGEST_WAIT || tries === TRIES)
        throw new SourceError(`its server asked for no messages until ${inUtc(next)}.`, next);
      if (wait > 0) await sleep(wait, undefined, { signal });

      const answer = await send(notify, message, signal);
      const rest = restAfter(answer);
      webhook.update({ next: Date.now() + Math.max(rest ?? 0, GAPS[notify.format]) }, rest !== undefined);
      if (answer.status < 300) return;
      if (rest !== undefined) continue;
      const said = inWords(answer, notify);
      if (answer.status === 404 || answer.status === 410) webhook.update({ gone: { version, answer: said } });
      else throw new ([400, 413, 415, 422].includes(answer.status) ? MessageRefused : SourceError)(said);
    }
  });
}

interface Message {
  headers: Record<string, string>;
  body: string;
}

function send(notify: Notify, { headers, body }: Message, signal?: AbortSignal): Promise<Answer> {
  const url = new URL(notify.url);
  const all = { "user-agent": USER_AGENT, ...headers, ...notify.headers };
  const question = { url, method: "POST", headers: all, body, isTrusted: true, signal };
  return exchange(question).catch((error) => {
    throw new SourceError(withoutHost(messageOf(error), url));
  });
}

/** In milliseconds, if the answer asks for one. ntfy does not say for how long. */
function restAfter({ status, headers }: Answer): number | undefined {
  if (status !== 429 && status !== 503) return undefined;
  return retryAfter(headers) ?? (status === 429 ? MINUTE : undefined);
}

function inWords({ status, headers, body }: Answer, notify: Notify): string {
  const url = new URL(notify.url);
  const parts = [...url.pathname.split("/"), ...url.searchParams.values(), ...Object.values(notify.headers)];
  const secrets = parts.filter((part) => part.length > 2);
  // A web server's own error page says no more than its status.
  const words = /html/.test(headers["content-type"] ?? "") && body.includes("</") ? "" : body.toString("utf8", 0, 2000);
  const quote = withoutHost(quotable(words, secrets), url);
  const cure = CURES.find(([codes]) => codes.test(String(status)))?.[1] ?? "";
  return `its server answered ${status} ${STATUS_CODES[status] ?? ""}${quote && `: ${quote}`}. ${cure}`.trim();
}

const withoutHost = (text: string, { host, hostname }: URL) =>
  text.replaceAll(host, "its server").replaceAll(hostname, "its host");
