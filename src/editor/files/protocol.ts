/** What the page and the server say to each other about the table's files. */

export interface FileApi {
  overview(question: object): Overview;
  open(question: { name: string; feed?: string }): Opened;
  create(question: { url: string }): Opened;
  save(question: Saving): Saved;
}

export interface Overview {
  folder: string;
  files: { name: string; mistakes: number; feeds: { id: string; about: string }[] }[];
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
}

export interface Saved {
  name: string;
  version: string;
  /** The id of the feed that is being worked on, as it was saved. */
  feed?: string;
  warning?: string;
  /** Where to subscribe, unless a mistake keeps the feed from running. */
  address?: string;
}
