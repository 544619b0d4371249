/** What the worker tells the editor about a page. */
import type { Example, Structure } from "./patterns.ts";

export interface Lists {
  /** Best first. */
  lists: Structure[];
  /** Whether the first is one that `auto` would take. */
  hasMain: boolean;
  /** The page declares one product, so its lists are of others. */
  isProduct: boolean;
  feeds: string[];
}

/** The `<example>`, `<not>` and `<whole>` of one item. */
export interface Taught {
  examples: Example[];
  nots: Example[];
  wholes?: string[];
}

/** What the user points at: a place in the source, or an item by its card. */
export type Target = { at: number } | { title?: string; link?: string };

/** What a click says: this is an item, only rows like this are items, or this is not an item. */
export type Correction = "item" | "only" | "not";

/** The examples after a correction, or why it cannot be made. */
export type Corrected = (Taught & { remark?: string }) | { refusal: string };

/** On each element of a frame: its number, start and end. A comment before each text holds the text's start and end. */
export const PLACE_ATTRIBUTE = "data-infoscraper";
