import { messageOf } from "../base/errors.ts";
import type { Feed, Secrets, Source } from "../model/index.ts";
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
import { addNotice } from "../store/notices.ts";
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
  withdrawn: number;
  failures: Failure[];
  /** The notices that it has added to status.xml, by title. */
  told: Set<string>;
  /** What the log should say though nothing failed. */
  remarks: string[];
  hasNewRules?: boolean;
  /** When the first of the links that are left may be asked for. They do not wait for the schedule. */
  linksDueAt?: number;
  /** The rules have failed on items that could be in the file. */
  hasHeldItems?: boolean;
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
    withdrawn: 0,
    failures: [],
    told: new Set(),
    remarks: [],
    ...services,
  };
}

/** Notes a failure of the work, unless that is only because the program is stopping. */
export async function attempt(refresh: Refresh, source: Source | undefined, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!refresh.reads.signal?.aborted) fail(refresh, error, source);
  }
}

export function fail(refresh: Refresh, error: unknown, source?: Source, where = ""): void {
  const { feed, failures } = refresh;
  // A feed that is not in config/ is a source on the command line, or the library's.
  const isInTable = feed.place.file.startsWith("config/");
  const cause = messageMasker(secretsOf(refresh))(messageOf(error)).replaceAll(
    "<ID>",
    isInTable ? feed.id : (source?.label ?? feed.id),
  );
  const place = isInTable && source && !cause.includes(`${feed.place.file}:`) ? ` (${formatPlace(feed.place)})` : "";
  const message = `${source ? `${source.label}: ` : ""}${where}${cause}${place}`;
  if (!failures.some((failure) => failure.message === message))
    failures.push({ message, source, retryAt: error instanceof SourceError ? error.retryAt : undefined });
}

/** Has the feed come back for a link: soon, or when its host's rest ends. */
export function comeBack(refresh: Refresh, time = refresh.now): void {
  refresh.linksDueAt = Math.min(refresh.linksDueAt ?? time, time);
}

/** Adds a notice to status.xml, once in a refresh: a first import may hold a thousand mails with one problem. */
export function tell(
  { db, feed, now, told, remarks }: Refresh,
  title: string,
  text: string,
  code?: string,
  remark = text,
): void {
  if (told.has(title)) return;
  told.add(title);
  remarks.push(remark);
  addNotice(db, { title: `${feed.id} ${title}`, text, code }, now);
}

/** Tells of what an edit has taken away. */
export function tellOfHidden(refresh: Refresh, what: string, why: string): void {
  tell(refresh, `hides ${what}`, hiddenText(what, why));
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

/** Those of the feed's logins. Some sites write a session's cookie into their links. */
export function cookiesOf(refresh: Refresh): Secrets {
  const values = refresh.feed.sources.flatMap((source) =>
    source.kind === "web" ? sessionSecrets(source, dataOf(refresh)) : [],
  );
  return Object.fromEntries(values.entries());
}

export const secretsOf = (refresh: Refresh): Secrets => ({ ...cookiesOf(refresh), ...refresh.feed.secrets });
