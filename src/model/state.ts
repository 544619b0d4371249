/** What is remembered from one refresh to the next. */

import type { Mail } from "./documents.ts";
import type { Content, Extraction } from "./items.ts";
import type { Memory, SenderHistory } from "./memory.ts";
import type { Channel, Route } from "./table.ts";

/** What is committed at once: the pages of a source, or a batch of its mail. */
export interface Batch {
  documents: Extracted[];
  state: SourceState;
  /** The fields that its items used to have, and that none has now. Too few items tell nothing. */
  lostFields?: string[];
  /** The character set that was guessed for the page, unless that is the same guess as last time. */
  newGuess?: string;
}

/** A page or a mail, with its extracted items. */
export interface Extracted {
  /** Which page of its source, or which mail, it is. */
  key: string;
  hash: string;
  /** The addresses of the page itself. */
  addresses: string[];
  mail?: Mail;
  delivery?: Delivery;
  extraction: Extraction;
  /** The text of a first page, if its patterns were edited since it was last read. */
  text?: string;
  /** The mail's patterns were stopped or failed, so it is whole for now, and is to be read again. */
  isProvisional?: boolean;
}

/** The headers that decide which feeds take a mail. */
interface Routed {
  /** Header text to route by. A forward has the forwarded mail's first, then its own. */
  routes: Required<Route>[];
  /** Its address, in lower case. */
  sender: string;
  isListMail?: boolean;
}

/** A mail in the folder that does not meet the source's conditions. */
export interface Passed extends Routed {
  key: string;
}

/** How a mail came from a folder. */
export interface Delivery extends Routed {
  mailbox: string;
  folder: string;
  confirms?: boolean;
}

/** Where the reading of a source stands. It is committed together with the items. */
export interface SourceState {
  version: string;
  channel: Channel;
  /** The first import is done. */
  imported: boolean;
  /** The most items that the page has ever had. */
  most?: number;
  patternsVersion?: string;
  usualFields?: string[];
  /** Hashes of the patterns that select its rows, and of those that read their dates. */
  selection?: string;
  dating?: string;
  /** It has failed since, with the same version. */
  isFailing?: boolean;
  seen?: Seen;
  /** The last guess at its character set, which the user was told of. */
  guessedEncoding?: string;
  memory?: Memory;
  /** The parts of its links that vary while the items stay the same. */
  tokens?: string[];
  /** A later page or a saved mail failed, so the next reading must not stop early. */
  isPartial?: boolean;
  cursor?: Cursor;
  /** The version of the privacy rules (`CLEANING`) under which the folder is being read. */
  cleaning?: number;
  /** For the mail that does not meet its conditions: by sender, how many more had list headers than lacked them. */
  senders?: Record<string, number>;
  /** By sender. */
  histories?: Record<string, SenderHistory>;
  /** A sender or list in the folder that nearly meets the conditions. */
  nearest?: string;
  /** A merge's position: a hash of its members, how far it has read the log, and up to where the log is an import. */
  merged?: { members: string; seq: number; importedTo: number };
}

/** A page or a file, as it was last read in full. */
export interface Seen extends Validators {
  hash: string;
  release: string;
  /** When that was, and in which of the feed's refreshes. */
  time?: number;
  run?: number;
  /** The page has changed under these same validators, so they prove nothing. */
  isStale?: boolean;
}

export interface Validators {
  etag?: string;
  lastModified?: string;
}

/** How far a mail folder has been read. */
export interface Cursor {
  uidValidity: string;
  uid: number;
  /** The day that the first import reached back to, and whether an import is still under way. */
  since: number;
  isImporting: boolean;
  /** The mails behind it that are to be read again, by UID, with the number of tries so far. */
  retries?: Record<number, number>;
  /** The mails that the server would not give, by UID. */
  withheld?: Record<number, { reason: string; noticed: number; received?: number }>;
}

/** An item that a page is known to have shown, with its canonical link. */
export interface KnownItem {
  title?: string;
  link?: string;
  cached?: Cached;
}

/** What was worked out for a row, under a hash of all that went into it. */
export interface Cached {
  key: string;
  content: Content;
  description?: string;
}

/** How a feed is doing. Times are in milliseconds. */
export interface Health {
  id: string;
  title: string;
  url: string;
  timezone: string;
  isPublished: boolean;
  items: number;
  lastRun: number | null;
  lastNew: number | null;
  nextRun: number | null;
  error: string | null;
  /** Null also for a failure that an earlier release stored. */
  failingSince: number | null;
  /** What may be amiss, though nothing fails. */
  hint: string | null;
  parts: { name: string; title: string; url: string; items: number }[];
}

/** An item of status.xml. `code` is something to paste. */
export interface Notice {
  title: string;
  text: string;
  code?: string;
}

export type DatedNotice = Notice & { id: number; date: number };

/**
 * A notice's title is the feed's id and some words. These ones are routine, since the index shows a feed's health
 * anyway.
 */
export const HEALTH_WORDS = { onset: "is failing", recovery: "works again" };

export const TABLE_TITLES = { onset: "A config file has a mistake", recovery: "The config files are right again" };
