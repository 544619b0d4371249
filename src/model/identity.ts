/** Items in the form in which they are compared. */

/** What tells an item from others. It is stored with the item. */
export interface Traits {
  /** Its `id` field, or its guid. */
  givenId: string | null;
  /** Canonical. A link to the page itself is none. */
  link: string | null;
  /** Its words, in lower case. */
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
}

/** An item as a page or a mail shows it now. */
export interface Row extends Traits {
  /** Its `givenId` is the source's own, and not one that the user's pattern chose. */
  isGuid?: boolean;
  /** Its date, stated or not, and whether its own text gives that. */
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
  /** The key of the mail that it came from. */
  mail?: string | null;
  /** Another of the feed's sources brought it. */
  isForeign?: boolean;
}

/** What a feed knows of a source. */
export interface History {
  /** The items that its pages showed last time. */
  last: readonly Known[];
  /** Of all that the feed has seen, the latest that have had such a trait. A `story` is a sender and a link. */
  find(kind: "id" | "mail" | "link" | "story" | "exact" | "title", ...value: string[]): readonly Known[];
  /** The parts of its links that vary while the items stay the same. */
  tokens: readonly string[];
}

/** How a source's rows came to be read. */
export interface Reading {
  now: number;
  timezone: string;
  /** The page has never had more than one item, so its link is no sign of sameness: a daily comic keeps it. */
  isLone?: boolean;
  /** The feed has `changes`, whose fields say whether a known item is news. */
  hasChanges?: boolean;
  /** The documents are as they were. */
  isUnchanged?: boolean;
  /** Other patterns read them than last time, after an edit or a repair. */
  isReread?: boolean;
}
