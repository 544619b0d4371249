/** What the editor's page and its server send each other. Offsets count in text whose line ends are `\n`. */

import type { Document, Fields, Health, Matcher, Pattern, Span, Structure } from "../model/index.ts";
import type { Correction, Lists, Target } from "../model/inspection.ts";

/** A request that is not granted, with a sentence for the user and an HTTP status. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

/** The cursor is in an element at both of its ends too. */
export const isWithin = (offset: number, span?: Span) => !!span && span.start <= offset && offset <= span.end;

export interface ListedFeed {
  id: string;
  file: string;
  about: string;
  /** It has none while a mistake keeps it from running. */
  health?: Health;
  /** It has a mistake, and runs on its last good definition. */
  isStandIn: boolean;
}

/** A config file as it stands in the editor, and the part of it that is being worked on. */
export interface Draft {
  name: string;
  text: string;
  /** A hash of the bytes on disk that the text is based on. A new file has none. */
  version?: string;
  cursor: number;
  /** The feed to stay with while the cursor is in none, and the numbers of its source and of the mail in that. */
  feed?: string;
  source?: number;
  issue?: number;
}

export interface Opened extends Draft {
  /** Of a new feed: one that reads the same address already. */
  twin?: { file: string; feed: string };
}

export interface Saved {
  name: string;
  version: string;
  /** As it was written: a rename reaches the file's merges. */
  text: string;
  renamed: Renamed[];
  /** The feeds that hold items of a list or an address that this save has replaced. */
  withEarlier: string[];
  /** The id of the feed that is being worked on, as it was saved. */
  feed?: string;
  hasMistake: boolean;
  /** Where to subscribe, unless a mistake keeps the feed from running. */
  address?: string;
  /** Its file has items already. */
  isServed: boolean;
}

export interface Renamed {
  from: string;
  to: string;
  items: number;
  oldAddress: string;
}

/** What a trial may request, besides a saved source that is not kept yet. */
export interface Requests {
  fetch?: boolean;
  follow?: boolean;
}

/** What is found by checking a draft and previewing one of its feeds. */
export interface Trial {
  mistakes: { at: number; message: string }[];
  /** A feed or a source that an `<each>` has made has the `row` of its `<with>`. */
  feeds: (Span & { id: string; row?: Span })[];
  sources: { label: string; row?: Span }[];
  feed?: string;
  /** What can be set without the XML. A feed that an `<each>` has made has none. */
  settings?: Settings;
  /** Why there is no sample, where no mistake in this file says it. */
  obstacle?: { message: string; needsFetch?: boolean };
  sample?: SampleInfo;
  /** There is none while the feed has a mistake. */
  result?: Result;
}

export interface Settings {
  id: string;
  title: string;
  schedule: string;
  /** A cron line or words. */
  defaultSchedule: string;
  /** Its `<exclude>`, `<keyword>` and `<not>`, with where each starts. */
  rules: { kind: string; words: string; at: number }[];
}

/** The document that the patterns run on. */
export interface SampleInfo {
  id: string;
  /** The source's mails, newest first. */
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
  /** The first of the items, and how many `more` there are. */
  items: Card[];
  more: number;
  /** `shown` and `dropped` count the source's items, and `earlier` the others that the feed keeps. */
  shown: number;
  dropped: number;
  earlier: number;
  /** How many items the rules on each line had a part in dropping. */
  drops: { line: number; count: number }[];
  problems: string[];
  /** By a field's name: why its pattern looks wrong. */
  warnings: Record<string, string | undefined>;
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
  text: string;
  /** The address of the source as a page, or why HTML has none. */
  frame?: string;
  problem?: string;
  lists?: Lists;
}

/** The items that a click is about: where their `<item>` starts, unless it is implied, and their ranges of the source. */
export interface Items {
  item?: number;
  members: Span[][];
}

/** An `element` is named by its number in the page. */
export type Click =
  | { kind: "list"; list?: Structure }
  | { kind: "cut"; element?: number; words?: string }
  | ({ kind: "correct"; correction: Correction; target: Target } & Items)
  | ({ kind: "field"; element: number; name: string } & Items)
  | { kind: "split" }
  | { kind: "whole" }
  | { kind: "words"; rule: "exclude" | "keyword"; words: string }
  | { kind: "set"; name: "id" | "title" | "schedule"; value: string }
  | { kind: "remove"; at: number }
  | { kind: "render" }
  | { kind: "watch" };

export interface Edit {
  changes: Change[];
  /** What they would overwrite that is not a selector, and so needs the user's consent. */
  replaces?: string;
  /** What the user should know once they are made. */
  remark?: string;
}

export interface Change {
  from: number;
  to?: number;
  insert?: string;
}
