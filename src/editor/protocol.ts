/** What the editor's page and its server say to each other. Offsets count in text whose line ends are `\n`. */

import type { Document, Fields, Matcher, Pattern, Span, Structure } from "../model/index.ts";
import type { Correction, Lists, Target } from "../model/inspection.ts";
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
  /** One that an `<each>` has made has its `row` too, and so may a source. */
  feeds: (Span & { id: string; row?: Span })[];
  sourceRows: (Span | undefined)[];
  feed?: string;
  sources: string[];
  /** What can be set without the XML. A feed that an `<each>` has made has none. */
  settings?: Settings;
  /** Why there is no sample, where no mistake in this file says it. */
  obstacle?: { message: string; needsFetch?: boolean };
  sample?: Specimen;
  /** There is none while the feed has a mistake. */
  result?: Result;
}

export interface Settings {
  id: string;
  title: string;
  /** Its `<exclude>`, `<keyword>` and `<not>`, with where each starts. */
  rules: { kind: string; words: string; at: number }[];
}

/** The document that the patterns run on. */
export interface Specimen {
  id: string;
  /** Newest first, each with the name of its sender. */
  issues: { heading: string; sender: string }[];
  /** A `<whole>` names its sender. */
  isWhole: boolean;
  /** When it was read, in milliseconds since 1970. */
  fetched: number;
  kind: Document["kind"];
  isMail: boolean;
  mayRender: boolean;
}

export interface Result {
  timezone: string;
  mayFollow: boolean;
  patterns: Matches[];
  /** The first of the items. `shown` and `dropped` count all of the source's, and `earlier` the others that the feed keeps. */
  items: Card[];
  earlier: number;
  shown: number;
  dropped: number;
  /** How many items the rules on each line had a part in dropping. */
  drops: { line: number; count: number }[];
  problems: string[];
  /** What a watch does not report. */
  muted: string[];
}

export interface Card {
  fields: Fields;
  dropped?: string;
  /** The source no longer shows it. */
  isEarlier?: boolean;
  /** Where that is not the date which the item shows. */
  pubDate?: string;
}

/** What one pattern found. */
export interface Matches {
  kind: Pattern["kind"];
  label: string;
  /** Where it is written, unless it is implied. */
  element?: Span;
  matcher?: Matcher["kind"];
  /** Its `css` or that of its one example, else empty. It has none if it leaves the matter to detection. */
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

/** The items that a click is about: where their `<item>` starts, unless it is implied, and their ranges of the source. */
export interface Items {
  item?: number;
  members: Span[][];
}

/** An element is named by its number in the page. */
export type Click =
  | { kind: "list"; list?: Structure }
  | { kind: "cut"; sample: string; element?: number; words?: string }
  | ({ kind: "correct"; sample: string; correction: Correction; target: Target } & Items)
  | ({ kind: "field"; sample: string; element: number; name: string } & Items)
  | { kind: "split"; sample: string }
  | { kind: "whole"; sample: string }
  | { kind: "words"; rule: "exclude" | "keyword"; words: string }
  | { kind: "set"; name: "id" | "title"; value: string }
  | { kind: "remove"; at: number }
  | { kind: "render" }
  | { kind: "watch" };

export interface Edit {
  changes: Change[];
  /** What they would overwrite that is not a selector, and so needs the user's consent. */
  replaces?: string;
  /** What the user should know once they are made. */
  remark?: string;
  /** How they make the items worse. */
  warning?: string;
}

export interface Change {
  from: number;
  to?: number;
  insert?: string;
}
