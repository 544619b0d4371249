import type { Stories } from "../auto/stories/index.ts";
import type { Issue } from "../mail/issue.ts";
import type {
  AutoMatcher,
  Document,
  KnownItem,
  Memory,
  Pattern,
  Place,
  Secrets,
  SenderHistory,
} from "../model/index.ts";
import type { Fragment, Match } from "./fragment.ts";
import type { Tracer } from "./trace.ts";

/** How a document is to be read. */
export interface Instructions {
  patterns: Pattern[];
  language?: string;
  timezone: string;
  now: number;
  secrets: Secrets;
  /** Fields that the source gives all its items. */
  values?: Record<string, string>;
  memory?: Memory;
  /** Called as each pattern starts, so that one that never ends can be named. */
  onPattern?: (place: Place) => void;
}

export interface Task extends Instructions {
  /** The key of the source. */
  source?: string;
  /** Finding nothing is normal. */
  emptyOk?: boolean;
  /** Look for the next page, by this pattern or by the page's own link. */
  next?: Pattern | true;
  /** The items that the page showed last time. */
  known?: KnownItem[];
  /** Of a mail: what was learnt from its sender's earlier issues. */
  history?: SenderHistory;
  /** Fields that the feed cannot do without: a repair that loses one is refused. */
  needs?: string[];
  /** It has the bytes that it had when it was last read. */
  isUnchanged?: boolean;
  /** Of a watch: the same page, as it was seconds later. */
  secondReading?: Document;
  explain?: boolean;
}

/** One match of a section or an item, with the fields found on it so far. */
export interface Scope {
  /** What found it. The document's own scope has none. */
  pattern?: Pattern;
  parent?: Scope;
  /** Less what was cut from it. */
  fragment: Fragment;
  uncut: Fragment;
  /** All the matches of its pattern, which inference compares. */
  peers: Scope[];
  /** URLs and dates are as written. An empty value means that there is none, and none is inferred. */
  values: Map<string, string>;
  categories: string[];
  /** The fields that a `<field>` has set: later ones of the same name leave them alone. */
  settled: Set<string>;
  dateFormat?: string;
  /** Its fields came with it, from a feed or a newsletter's story, so none is inferred. */
  isGiven: boolean;
  follow?: Pattern;
  chosen?: Match["chosen"];
}

/** Detection and inference. Patterns call these, and guess nothing themselves. */
export interface Guesses {
  matchAuto(fragment: Fragment, pattern: Pattern, matcher: AutoMatcher, context: Context): Match[];
  inferredFor(item: Scope, context: Context): Record<string, string | undefined>;
  /** Of an XML element. */
  fieldsOfRecord(fragment: Fragment): Record<string, string>;
}

/** One document, while patterns run on it. */
export interface Context extends Task {
  document: Document;
  guesses: Guesses;
  /** Masks the secrets in a text. */
  mask(text: string): string;
  /** Set for a mail. */
  issue?: Issue;
  /** The stories that this matcher finds in the whole mail. */
  whole?: { matcher: AutoMatcher; stories: Stories };
  tracer?: Tracer;
  /** The feed's own language, and never the page's: rules read prices by it, so they are written by it. */
  priceLanguage?: string;
  /** All the items are those of one list that is detected on the whole page. */
  isOneList?: boolean;
}
