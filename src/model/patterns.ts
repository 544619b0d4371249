/** Patterns, which find items, and rules, which judge them. */
import type { Place } from "./place.ts";

export interface Pattern {
  kind: "section" | "item" | "watch" | "field" | "cut" | "choose" | "follow" | "next";
  place: Place;
  matcher?: Matcher;
  children: Pattern[];
  /** Set on a field. */
  name?: string;
  attribute?: string;
  from?: string;
  value?: string;
  format?: string;
  /** A field's `regex`, where it stands beside another matcher. */
  narrow?: Regex;
  join?: string;
  replaces?: { regex: Regex; with: string; place: Place }[];
}

export type Matcher =
  | { kind: "range"; start?: Regex; end?: Regex; bounds: Bounds; lead: boolean }
  | { kind: "regex"; regex: Regex }
  | { kind: "like"; example: string }
  | { kind: "css" | "xpath"; selector: string; untilNext: boolean }
  | { kind: "json"; path: string }
  | AutoMatcher;

export interface AutoMatcher {
  kind: "auto";
  examples?: Example[];
  nots?: Example[];
  /** The senders whose issues are never split. */
  wholes?: string[];
}

/** The title of a row that is, or is not, an item. It applies to all rows that look the same. */
export interface Example {
  title: string;
  /** For a page, a `Look` as text. For a mail, its sender and the type of its title. */
  look?: string;
}

export type Bounds = "both" | "start" | "end" | "none";

/** As the user wrote it: the flags that apply depend on the text that it meets. */
export interface Regex {
  source: string;
  flags: string;
}

/** A repeated structure of a page, as the `<item>` that finds it. */
export interface Structure {
  css: string;
  untilNext: boolean;
}

export interface Rules {
  /** An item must meet one include of every group: `<everywhere>`'s, the file's, and the feed's. */
  includes: Condition[][];
  excludes: Condition[];
  keywords: Keyword[];
  keepTags?: string[];
  foldAfter?: number;
  scripts: Script[];
  notifies: Notify[];
}

export interface Condition {
  place: Place;
  phrase?: string;
  regex?: Regex;
  field?: string;
  /** Limits on the number in the field, as they are written. */
  below?: string;
  above?: string;
  /** The least that the number must have moved: an amount, or a share with its "%". */
  falls?: string;
  rises?: string;
}

export interface Keyword extends Condition {
  flag?: string;
}

export interface Script {
  place: Place;
  path: string;
}

export interface Notify {
  place: Place;
  url: string;
  format: "json" | "ntfy" | "slack" | "discord" | "body";
  body?: string;
  headers: Record<string, string>;
}

/** The outermost patterns of that kind, at any depth. */
export function patternsOfKind(patterns: readonly Pattern[], kind: Pattern["kind"]): Pattern[] {
  return patterns.flatMap((pattern) => (pattern.kind === kind ? [pattern] : patternsOfKind(pattern.children, kind)));
}

export function withDescendants(patterns: readonly Pattern[]): Pattern[] {
  return patterns.flatMap((pattern) => [pattern, ...withDescendants(pattern.children)]);
}
