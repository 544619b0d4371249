import type { Entry } from "./items.ts";

/** A search among the stored items. */
export interface Query {
  /** As it was typed. An item must have all its words; with none, any item will do. */
  text: string;
  /** Without one, all feeds are searched, and a merge's copies are left out. */
  feed?: string;
  /** Where the page before ended. */
  before?: number;
  /** Leaves out the feeds that have no files, such as those removed from the config. */
  isPublishedOnly?: boolean;
}

export interface Hit extends Entry {
  feed: string;
  feedTitle: string;
}
