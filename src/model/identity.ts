/** Items in the form in which they are compared. */
import type { Item } from "./items.ts";
import type { Extracted } from "./state.ts";

/** What identifies an item. It is stored with the item. */
export interface Traits {
  /** Its `id` field, or its guid. */
  givenId: string | null;
  /** The canonical link, or null if it leads to the page itself. */
  link: string | null;
  /** The title's words, in lower case. */
  title: string;
  /** These three are as in `Content`. */
  exact: string;
  content: string;
  words: string;
  /** The absolute date that it shows. */
  stated: string | null;
  /** Differs when the item was edited, but not when only a link's session or a "3 hours ago" has moved on. */
  edition: string;
  /** Its link is, or once was, another item's too. */
  isShared?: boolean;
  /** For the row cache: its key, and the parts of its `Content` that are not above. */
  cache?: { key: string; edition: string; showsDate: boolean };
}

/** An item as a page or a mail shows it now. */
export interface Row extends Traits {
  item: Item;
  document: Extracted;
  /** Its `givenId` is the source's own, and not one that the user's pattern chose. */
  isGuid?: boolean;
  /** Its date, absolute or relative, and whether that appears in its own text. */
  date?: string;
  showsDate?: boolean;
  /** The mail that it is, or is a story of. */
  mail?: { key: string; sender: string; isWhole?: boolean };
}

/** A stored item. */
export interface Known extends Traits {
  id: number;
  /** Its pubDate. */
  date: number;
  /** The keys of the source and the mail that it came from. */
  source: string;
  mail: string | null;
  state: string;
  /** It came from another of the feed's sources. */
  isForeign?: boolean;
}

/** What a feed knows of a source. */
export interface History {
  /** The items that its pages showed last time. */
  last: readonly Known[];
  /** Looks up the latest stored items with such a key. A `story` key is a sender and a link. */
  find(kind: "id" | "mail" | "link" | "story" | "exact" | "title", ...value: string[]): readonly Known[];
  /** The parts of its links that vary while the items stay the same. */
  tokens: readonly string[];
}

/** The circumstances in which the rows were read. */
export interface Reading {
  now: number;
  timezone: string;
  /** The page has never had more than one item, so the same link may be a new item, as with a daily comic. */
  isLone?: boolean;
  /** The feed has `changes`, whose fields say whether a known item is news. */
  hasChanges?: boolean;
  /** The documents have the same bytes as last time. */
  isUnchanged?: boolean;
  /** Other patterns read them than last time, after an edit or a repair. */
  isReread?: boolean;
}
