import { DateTime } from "luxon";
import type { InferContext } from "../auto/fields/index.ts";
import type { Issue } from "../mail/issue.ts";
import type { Document, Example, Memory, Pattern, Place, Secrets, Structure } from "../model/index.ts";
import type { Tracer } from "./trace.ts";

/** How a document is to be read. */
export interface Instructions {
  patterns: Pattern[];
  language?: string;
  timezone: string;
  now: number;
  secrets: Secrets;
  memory?: Memory;
  /** Hears of each pattern as it starts, so that one that never ends can be named. */
  onPattern?: (place: Place) => void;
}

export interface Task extends Instructions {
  /** Finding nothing is normal. */
  emptyOk?: boolean;
  /** Look for the next page, by this pattern or by the page's own link. */
  next?: Pattern | true;
  /** Items that the page showed before: if the patterns find nothing, the list that holds these takes their place. */
  examples?: Example[];
  /** Fields that the feed cannot do without: a repair that loses one is none. */
  needs?: string[];
  explain?: boolean;
}

/** One document, while patterns run on it. */
export interface Context extends Task {
  document: Document;
  /** Set for a mail. */
  issue?: Issue;
  tracer?: Tracer;
  /** What `auto` found this time, or why it found nothing. */
  detected: Structure[];
  noList?: string;
}

export function inferContext({ document, language, timezone, now }: Context, base: string | undefined): InferContext {
  return { base, url: document.url, language, timezone, now };
}

/** The holes that every template can use. */
export function builtIn({ document: { url, mail }, now, timezone }: Context, name: string): string | undefined {
  if (name === "url") return url;
  if (name === "subject") return mail?.subject;
  if (name === "from") return mail?.sender.name || mail?.sender.address;
  return name === "today" ? (DateTime.fromMillis(now, { zone: timezone }).toISODate() ?? undefined) : undefined;
}
