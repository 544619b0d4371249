/** Items, from their extraction to their file. */

import type { Memory, SenderHistory } from "./memory.ts";
import type { Matcher, Pattern } from "./patterns.ts";
import type { Place } from "./place.ts";
import type { Channel } from "./table.ts";

/** An item as users see it in scripts and `--json`. */
export interface Fields {
  title?: string;
  link?: string;
  /** HTML. All other fields are text. */
  description?: string;
  /** ISO 8601. */
  date?: string;
  author?: string;
  category?: string[];
  image?: string;
  enclosure?: string;
  id?: string;
  [name: string]: string | string[] | undefined;
}

export interface Item {
  fields: Fields;
  content: Content;
  /** Its key in the row cache. */
  key?: string;
  /** Its `id` is the source's own, as a feed's guid is, and not one that the user's pattern chose. */
  isGuid: boolean;
  /** The date is one that the item states outright, not "3 hours ago" or its mail's. */
  absoluteDate: boolean;
  /** The item is a whole mail, not one of its stories. */
  whole?: boolean;
  follow?: Follow;
  /** The fields that patterns set, as opposed to inference. */
  named: string[];
  /** It comes from a `<watch>`, and so is new whatever it says. */
  watch?: "first" | "change";
}

/** Hashes and words by which an item's content is compared. */
export interface Content {
  /** A hash of all its words and pictures. A key is made of it, so it depends on no word list and on no reading of a date. */
  exact: string;
  /** The same, without what changes by itself: counters and "3 hours ago". */
  hash: string;
  /** The words behind `hash`, without the item's date. A second line lists its pictures. */
  words: string;
  /** Differs after any edit, and after a counter's tick too. */
  edition: string;
  showsDate: boolean;
}

/** A link that is still to be followed. */
export interface Follow {
  url: string;
  pattern: Pattern;
  /** Set if the item came from a mail: the addresses that must not be published. */
  recipients?: string[];
}

/** All that one document gave. */
export interface Extraction {
  items: Item[];
  channel: Channel;
  /** Why there are no items, or what else the user should know. */
  problem?: string;
  /** The address of the next page. */
  next?: string;
  memory?: Memory;
  /** Its items are now taken from another list, or from a second one too. */
  change?: "repaired" | "joined";
  /** The text of a row that has joined its list, and that its patterns do not match. */
  skipped?: string;
  /** A watch asks for a second request after this many milliseconds, to tell a change from noise. */
  readAgainIn?: number;
  issue?: MailPage;
  history?: SenderHistory;
  traces?: Trace[];
}

export interface MailPage {
  title: string;
  author: string;
  date?: string;
  html: string;
  /** Its page on the web, to which its title leads. */
  link?: string;
  /** It asks its reader to confirm a new subscription. */
  confirms?: boolean;
}

/** What one pattern did, for `--explain` and the editor. */
export interface Trace {
  place: Place;
  kind: Pattern["kind"];
  matcher?: Matcher["kind"];
  /** The pattern, as people read it. */
  label: string;
  depth: number;
  /** How many fragments it ran on, and in how many of them it found nothing. */
  runs: number;
  misses: number;
  matches: { text: string; spans: Span[] }[];
  notes: string[];
}

/** A range of a document's text. */
export interface Span {
  start: number;
  end: number;
}

/** An item as it is stored, before any rule. */
export interface Stored {
  fields: Fields;
  /** The key of the mail that it came from. */
  mail?: string;
  /** The id of its place on that mail's page, unless it is the whole mail. */
  anchor?: string;
  /** In a merge: the member that it came from, whose rules it has passed. */
  member?: string;
  earlier?: Earlier;
  /** What `falls` and `rises` compare its fields with. */
  baseline?: Fields;
}

/** For an item that is published again under `changes`: the old values of the changed fields, and its page. */
export interface Earlier {
  fields: Fields;
  page?: string;
  /** The stored item that it follows. */
  item?: number;
}

/** An item that is a part of a mail. */
export interface MailStory {
  anchor: string;
  fields: Fields;
}

/** What the rules made of an item: it is shown with these fields, or dropped for this reason. */
export type Verdict = { shown: Fields; dropped?: undefined } | { shown?: undefined; dropped: Drop };

export interface Drop {
  reason: string;
  /** The rules that dropped it. */
  places: Place[];
}

/** An item as it is published. */
export interface Entry {
  guid: string;
  date: number;
  fields: Fields;
  /** The member or the part that it belongs to. */
  origin?: { title: string; url: string };
  mail?: MailOrigin;
}

/** The mail that an entry is, or is a story of. `path` is that of its page in feeds/, without the ending. */
export interface MailOrigin extends Pick<MailPage, "title" | "author"> {
  path: string;
  /** For a story: its anchor on that page, and how many stories come before it. */
  story?: { anchor: string; place: number };
}
