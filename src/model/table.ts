/** The table, as the user wrote it. */

import type { Pattern, Rules } from "./patterns.ts";
import type { Mistake, Place } from "./place.ts";

export interface Table {
  feeds: Feed[];
  mailboxes: Mailbox[];
  /** Absent while `<server>` has a mistake: serving by guesswork could expose mail. */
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
  /** Of a podcast, as in "News > Politics; History". */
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
  /** Of a merge: the feeds that it takes in, each with its file. */
  members?: Map<string, string>;
  /** The merges that take it in. */
  mergedInto?: string[];
}

export type Source = WebSource | MailSource | FileSource | MergeSource;

interface SourceBase {
  /** Which source this is, over edits of its patterns and secrets. */
  key: string;
  /** Changes whenever the same input could give other items. */
  version: string;
  /** Changes only with the patterns, or with `render` or `part`: until then, what was detected, repaired or split holds. */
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
  /** Its address is like one found in content, and may not be private. */
  isUntrusted?: boolean;
  /** Set if its url or body has a `$today$`: the time zone of that day. */
  datedIn?: string;
}

export interface Login {
  /** Of the page with the form. */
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
  /** It is only looked at, by a command, and never published. */
  isOneOff?: boolean;
}

export interface MergeSource extends SourceBase {
  kind: "merge";
  place: Place;
  /** Ids, in which `*` stands for anything. */
  names: string[];
  /** Its feed's rules, less those that a member's item has met already: for a member of the same file, and of another. */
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
