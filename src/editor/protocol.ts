/** What the editor's page and its server say to each other. Offsets count in text whose line ends are `\n`. */

import type { Document, Fields, Pattern, Span, Structure } from "../model/index.ts";
import type { Lists } from "../model/inspection.ts";
import type { Draft, FileApi } from "./files/protocol.ts";

export interface Api extends FileApi {
  trial(question: Draft & TrialOptions): Trial;
  view(question: { sample: string }): View;
  lists(question: { sample: string }): Lists;
  edit(question: Draft & { click: Click }): Edit;
}

export interface TrialOptions {
  issue?: number;
  /** Read the source, even if it is new or kept already. */
  fetch?: boolean;
  follow?: boolean;
}

export interface Trial {
  mistakes: { at: number; message: string }[];
  feeds: (Span & { id: string })[];
  feed?: string;
  sources: string[];
  /** Why there is no sample, where no mistake in this file says it. */
  obstacle?: { message: string; needsFetch?: boolean };
  sample?: Specimen;
  /** There is none while the feed has a mistake. */
  result?: Result;
}

/** The document that the patterns run on. */
export interface Specimen {
  id: string;
  issues: string[];
  isMail: boolean;
  mayRender: boolean;
}

export interface Result {
  timezone: string;
  mayFollow: boolean;
  patterns: Matches[];
  /** The first of the items. `shown` and `dropped` count them all. */
  items: { fields: Fields; dropped?: string }[];
  shown: number;
  dropped: number;
  /** How many items the rules on each line had a part in dropping. */
  drops: { line: number; count: number }[];
  problems: string[];
}

/** What one pattern found. */
export interface Matches {
  kind: Pattern["kind"];
  label: string;
  /** Where it is written, unless it is implied. */
  element?: Span;
  /** Its `css`, or empty for another matcher. It has none if it leaves the matter to detection. */
  selector?: string;
  count: number;
  runs: number;
  misses: number;
  /** For each of the first matches, its ranges of the source. */
  spans: Span[][];
}

export interface View {
  kind: Document["kind"];
  text: string;
  /** The address of the source as a page, or why HTML has none. */
  frame?: string;
  problem?: string;
}

/** An element is named by its number in the page. */
export type Click =
  | { kind: "list"; list: Structure }
  | { kind: "item"; sample: string; element: number }
  | { kind: "field"; sample: string; element: number; name: string; item?: number; members: Span[][] }
  | { kind: "render" }
  | { kind: "watch" };

export interface Edit {
  changes: Change[];
  /** What they would overwrite that is not a selector, and so needs the user's consent. */
  replaces?: string;
}

export interface Change {
  from: number;
  to?: number;
  insert?: string;
}
