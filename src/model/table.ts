/** The parsed contents of config/*.xml. */

import type { Pattern, Rules } from "./patterns.ts";
import type { Mistake, Place } from "./place.ts";

export interface Table {
  feeds: Feed[];
  mailboxes: Mailbox[];
  /** Absent while `<server>` has a mistake, since guessing its settings could expose mail. */
  server?: Server;
  mistakes: Mistake[];
  /** What `${NAME}` expanded to, by name. */
  secrets: Secrets;
}

export type Secrets = Record<string, string>;

export interface Server {
  host: string;
  port: number;
  token?: string;
  /** The token of the page on which feeds are added. */
  add?: string;
  /** The public address of feeds/, with the token and a final slash. */
  address: string;
}

export interface Mailbox {
  id: string;
  host: string;
  port: number;
  security: "tls" | "starttls" | "none";
  user: string;
  password?: string;
  oauth?: { provider: string; clientId: string; clientSecret?: string };
}

export interface Channel {
  title?: string;
  description?: string;
  link?: string;
  image?: string;
  language?: string;
  copyright?: string;
  /** A podcast's categories, as in "News > Politics; History". */
  category?: string;
  explicit?: string;
  /** A picture large enough to stand for a podcast, which `image` may not be. */
  cover?: string;
  /** A podcast's other tags. */
  [tag: `itunes-${string}`]: string | undefined;
}

export interface Feed {
  id: string;
  place: Place;
  channel: Channel;
  schedule: string;
  timezone: string;
  keep: number;
  /** The days for which an item's text is stored once it has left the file. Without it, for ever. */
  retain?: number;
  changes: string[];
  emptyOk: boolean;
  /** Each value of this field has a feed of its own too. */
  split?: string;
  sources: Source[];
  rules: Rules;
  secrets: Secrets;
  /** It reads mail or logs in, or merges a feed that does. */
  isPrivate: boolean;
  /** Changes whenever the definition does. */
  version: string;
  /** A merge's members: each id, with the file that defines it. */
  members?: Map<string, string>;
  /** The merges of which it is a member. */
  mergedInto?: string[];
}

export type Source = WebSource | MailSource | FileSource | MergeSource;

interface SourceBase {
  /** Identifies the source. An edit of its patterns or secrets does not change it. */
  key: string;
  /** Changes whenever the same input could give other items. */
  version: string;
  /**
   * Changes only with the patterns, `render` or `part`. Until then, what was detected, repaired or split stays valid.
   */
  patternsVersion: string;
  /** For messages. It holds no secret. */
  label: string;
  patterns: Pattern[];
  /** Fields that all its items have. */
  values?: Record<string, string>;
}

export interface WebSource extends SourceBase {
  kind: "web";
  url: string;
  encoding?: string;
  render: boolean;
  wait?: string;
  pages: number;
  next?: Pattern;
  method: string;
  body?: string;
  headers: Record<string, string>;
  /** A status to read as 200. */
  status?: number;
  /** The least seconds between requests to its host. */
  pause?: number;
  proxy?: string;
  login?: Login;
  /** Its address is treated like a link found in content, so it may not be a private one. */
  isUntrusted?: boolean;
  /** Set if its url or body has a `$today$`: the time zone of that day. */
  datedIn?: string;
}

export interface Login {
  /** The address of the login form. */
  url: string;
  user: string;
  password: string;
}

export interface MailSource extends SourceBase {
  kind: "mail";
  mailbox: Mailbox;
  folder: string;
  route: Route;
  part?: Part;
  sinceDays: number;
  /** A list sender's other mail is published too. */
  all: boolean;
}

export interface FileSource extends SourceBase {
  kind: "file";
  path: string;
  url?: string;
  encoding?: string;
  part?: Part;
  /** A command only shows it, and it is never published. */
  isOneOff?: boolean;
}

export interface MergeSource extends SourceBase {
  kind: "merge";
  place: Place;
  /** Ids, in which `*` stands for anything. */
  names: string[];
  /**
   * The feed's rules without those that a member has applied already: `near` for a member in the same file, else `far`.
   */
  rules: Record<"near" | "far", Rules>;
}

/** A newsletter, or a folder of them. */
export interface Newsletter {
  mailbox: string;
  name: string;
  folder: string;
  route: Route;
  split?: "sender";
}

export type Part = "html" | "text";

/** What a mail's headers must hold. */
export interface Route {
  from?: string;
  to?: string;
  subject?: string;
  list?: string;
}
