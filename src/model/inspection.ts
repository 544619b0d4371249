/** What the editor is told of a page. */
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

/** It is an item, it and its like are the only items, or it is none. */
export type Correction = "item" | "only" | "not";

/** What an item is to be taught from now on, or why it cannot be. */
export type Corrected = (Taught & { remark?: string }) | { refusal: string };

/** On each element of a frame: its number, start and end. A comment before each text holds the text's start and end. */
export const PLACE_ATTRIBUTE = "data-infoscraper";
