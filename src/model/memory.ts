/** What detection, repairs and watches remember of a page or a sender. */
import type { Structure } from "./patterns.ts";

/** What is remembered about a page between refreshes. */
export interface Memory {
  /** The lists that `auto` found, and goes on using. */
  detected?: RememberedList[];
  /** The selector that replaces patterns that stopped matching. */
  repaired?: Structure;
  /** With written patterns: short hashes of the page's past links, until a skipped item has been reported. */
  had?: string;
  passed?: "told";
  watched?: Snapshot;
}

/** What a `<watch>` saw. */
export interface Snapshot {
  time: number;
  /** The page's `<title>`. */
  title?: string;
  /** The length of all its text. */
  size?: number;
  fields: Record<string, string>;
  lines: WatchedLine[];
  /** What its text does not show: where links to files lead, pictures' words, and XML's attributes. */
  details?: WatchedLine[];
  /** The lines whose count of views or likes rose when it last changed, less that count. */
  rising?: string[];
  /** Some of the lines that last differed in a second reading. */
  unsteady?: string[];
  /** Set for a file that has no text to watch. */
  bytes?: { hash: string; size: number };
  /** The product's name. Once set it stays, so that a price that vanishes is reported. */
  product?: string;
}

export interface WatchedLine {
  text: string;
  /** It is outside the content. */
  isAside?: boolean;
}

/** The rows that an `<example>` selects. */
export interface Look extends Structure {
  /** A selector for the part of each row that is its title. */
  titled?: string;
}

export interface RememberedList extends Look {
  /** What it scored as the page's main list. An example's other list has no score. */
  score?: number;
  /** Short hashes of the page's past links, separated by spaces. */
  had?: string;
  /** The look of each `<not>`, by its title. */
  nots?: Record<string, string>;
}

/** What is remembered of a sender's issues, to help split the next. */
export interface SenderHistory {
  /** The last few, oldest first. */
  issues: PastIssue[];
  /** The look of each `<example>` and `<not>` that they showed, by its title. */
  looks: Record<string, string>;
  /** The last issue's key, and short hashes of its first and last lines. */
  frame?: { key: string; marks: string };
}

export interface PastIssue {
  key: string;
  /** Short hashes of its titles, separated by spaces. */
  titles: string;
  /** The log of the odds that it was a digest, on its own evidence. Absent where it could not be split at all. */
  digest?: number;
  /** The look of the titles at which it was split. */
  look?: string;
}
