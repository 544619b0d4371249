/** What the editor is told of a page. */
import type { Structure } from "./patterns.ts";

export interface Lists {
  /** Best first. */
  lists: Structure[];
  /** Whether the first is one that `auto` would take. */
  hasMain: boolean;
  feeds: string[];
}

/** On each element of a frame: its number, start and end. A comment before each text holds the text's start and end. */
export const PLACE_ATTRIBUTE = "data-infoscraper";
