/** What the page and the server say to each other about the table's files. */
import type { Health, Newsletter } from "../../model/index.ts";

export interface FileApi {
  overview(question: object): Overview;
  open(question: { name: string; feed?: string }): Opened;
  create(question: { url: string } | { newsletter: Newsletter }): Opened;
  save(question: Saving): Saved | { unsure: Renamed };
  /** Gives the number of items that went. */
  removeEarlier(question: { feed: string }): number;
  delete(question: { name: string; feed: string }): Overview;
  newsletters(question: { mailbox: string }): { offers: (Newsletter & { about: string[] })[]; remarks: string[] };
}

export interface Overview {
  folder: string;
  files: { name: string; mistakes: number; feeds: ListedFeed[] }[];
  mailboxes: string[];
}

export interface ListedFeed {
  id: string;
  about: string;
  /** It has none while a mistake keeps it from running. */
  health?: Omit<Health, "id" | "title" | "timezone" | "parts">;
  /** It has a mistake, and runs on its last good definition. */
  isStandIn: boolean;
}

export interface TableFile {
  name: string;
  text: string;
  /** Of the bytes that were read. A file that is yet to be written has none. */
  version?: string;
}

export interface Opened extends TableFile {
  cursor: number;
  /** Of a new feed: one that reads the same address already. */
  twin?: { file: string; feed: string };
}

/** A file as it stands in the editor, and the part of it that is being worked on. */
export interface Draft {
  name: string;
  text: string;
  cursor: number;
  /** The feed to stay with while the cursor is in none, and which of its sources is meant. */
  feed?: string;
  source?: number;
}

export interface Saving extends TableFile, Draft {
  /** Write the file under its name, although it has gone since it was opened. */
  anew?: boolean;
  /** For each new id of which the server was unsure: whether it is a rename. */
  answers?: Record<string, boolean>;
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
  warning?: string;
  /** Where to subscribe, unless a mistake keeps the feed from running. */
  address?: string;
  /** Its file has items already. */
  isServed: boolean;
}

export interface Renamed {
  from: string;
  to: string;
  items: number;
  /** The address of feeds/. */
  folder: string;
  /** The merges whose `feeds` follow it. */
  merges: string[];
}
