import { messageOf } from "../base/errors.ts";
import type { Feed, Notice, Secrets, Source } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import { messageMasker } from "../secrets/mask.ts";
import { SourceError } from "../sources/failures.ts";
import type { Session } from "../sources/http/client.ts";
import { sessionSecrets } from "../sources/login/account.ts";
import type { SharedReads } from "../sources/shared-reads.ts";
import { sessionFor } from "../sources/web.ts";
import { undoWithdrawals } from "../store/edits.ts";
import { undoExpiry } from "../store/expiry.ts";
import { beginRun, type FeedState } from "../store/feeds.ts";
import { DAYS_TO_UNDO } from "../store/hiding.ts";
import { addNotice, trackIncident } from "../store/notices.ts";
import type { Services } from "./services.ts";

/** One refresh, while it runs. */
export interface Refresh extends Services {
  feed: Feed;
  reads: SharedReads;
  /** Its number among the feed's refreshes, and when it began. */
  run: number;
  now: number;
  before: FeedState;
  explain?: boolean;
  sessions: Map<Source | undefined, Session>;
  added: number;
  failures: Failure[];
  /** What it has reported in status.xml. */
  reported: Set<string>;
  /** What the log should say though nothing failed. */
  remarks: string[];
  hasNewRules?: boolean;
  /** When to retry the links that are left. They do not wait for the schedule. */
  linksDueAt?: number;
  /** The items on which the rules have failed. */
  held: Set<number>;
}

export interface Failure {
  message: string;
  source?: Source;
  retryAt?: number;
}

export interface Outcome {
  failed: boolean;
  /** For the log. */
  line: string;
}

export function beginRefresh(feed: Feed, services: Services, reads: SharedReads): Refresh {
  const now = Date.now();
  const before = beginRun(services.db, feed.id, now);
  const isEdited = before.version !== feed.version;
  if (isEdited) undoWithdrawals(services.db, feed);
  if (isEdited || feed.retain) undoExpiry(services.db, feed, now, isEdited);
  return {
    feed,
    reads,
    run: before.runs,
    now,
    before,
    sessions: new Map(),
    added: 0,
    failures: [],
    reported: new Set(),
    remarks: [],
    held: new Set(),
    ...services,
  };
}

/** Runs a step, and notes its failure, unless that is only because the program is stopping. */
export async function attempt<Result>(refresh: Refresh, step: (refresh: Refresh) => Promise<Result>, source?: Source) {
  try {
    return await step(refresh);
  } catch (error) {
    if (!refresh.reads.signal?.aborted) fail(refresh, error, source);
    return undefined;
  }
}

export function fail(refresh: Refresh, error: unknown, source?: Source, where = ""): void {
  const { feed, failures } = refresh;
  // A feed that is not in config/ is a source on the command line, or the library's.
  const isInConfig = feed.place.file.startsWith("config/");
  const name = isInConfig ? feed.id : (source?.label ?? feed.id);
  const cause = messageMasker(secretsOf(refresh))(messageOf(error)).replaceAll("<ID>", name);
  const place = isInConfig && source && !cause.includes(`${feed.place.file}:`) ? ` (${formatPlace(feed.place)})` : "";
  const message = `${source ? `${source.label}: ` : ""}${where}${cause}${place}`;
  if (!failures.some((failure) => failure.message === message))
    failures.push({ message, source, retryAt: error instanceof SourceError ? error.retryAt : undefined });
}

/** Schedules an early refresh to retry a link: soon, or when its host's Retry-After ends. */
export function retrySoon(refresh: Refresh, time = refresh.now): void {
  refresh.linksDueAt = Math.min(refresh.linksDueAt ?? time, time);
}

/** Adds a notice to status.xml, once in a refresh: a first import may hold a thousand mails with one problem. */
export function report(refresh: Refresh, title: string, text: string, { code, remark = text }: Details = {}): void {
  if (refresh.reported.has(title)) return;
  refresh.reported.add(title);
  refresh.remarks.push(remark);
  addNotice(refresh.db, { title: `${refresh.feed.id} ${title}`, text, code }, refresh.now);
}

/** `code` is something to paste, and `remark` what the log says in place of the text. */
type Details = { code?: string; remark?: string };

/** Reports a problem that lasts: when it gets a new cause, and when its last cause has gone. Says whether it did. */
export function reportIncident(refresh: Refresh, subject: string, causes: string[], onset: Notice, recovery: Notice) {
  const named = ({ title, text }: Notice) => ({ title: `${refresh.feed.id} ${title}`, text });
  const isReported = trackIncident(refresh.db, subject, causes, named(onset), named(recovery));
  if (isReported) refresh.reported.add(subject);
  return isReported;
}

/** Reports what an edit has hidden. */
export function reportHidden(refresh: Refresh, what: string, why: string): void {
  report(refresh, `hides ${what}`, hiddenText(what, why));
}

export const hiddenText = (what: string, why: string) =>
  `It no longer shows ${what} ${why}. If that was a slip, undo it, and all comes back. Once InfoScraper has run on ${DAYS_TO_UNDO} more days, what is hidden is erased.`;

/** The library has no home folder. */
const dataOf = ({ home, address }: Services) => (address ? home.data : undefined);

/** A source's cookies last for the refresh, through its pages and the links in them. */
export function sessionOf(refresh: Refresh, source: Source | undefined): Session {
  const session = refresh.sessions.get(source) ?? sessionFor(source, refresh.reads.signal, dataOf(refresh));
  refresh.sessions.set(source, session);
  return session;
}

/** The cookies of the feed's logins. They are secrets, and some sites write them into their links. */
export function cookiesOf(refresh: Refresh): Secrets {
  const values = refresh.feed.sources.flatMap((source) =>
    source.kind === "web" ? sessionSecrets(source, dataOf(refresh)) : [],
  );
  return Object.fromEntries(values.entries());
}

export const secretsOf = (refresh: Refresh): Secrets => ({ ...cookiesOf(refresh), ...refresh.feed.secrets });
