import { hashOf } from "../base/hash.ts";
import type { Home } from "../base/home.ts";
import type { Frame } from "../extract/inspect/frame.ts";
import type { Document, Feed, MailSource, Secrets, Source } from "../model/index.ts";
import { readDatabase } from "../refresh/open-database.ts";
import type { Workers } from "../refresh/services.ts";
import { contentMasker, SAME_LENGTH } from "../secrets/mask.ts";
import { readDocuments } from "../sources/document.ts";
import { latestIssues } from "../sources/latest-issues.ts";
import { SharedReads } from "../sources/shared-reads.ts";
import { requestKeyOf } from "../sources/web.ts";
import { sourceState } from "../store/sources.ts";
import { Refusal } from "./protocol.ts";

const MOST_SOURCES = 12;

/** A document that is kept while its feed is edited. */
export interface Sample {
  id: string;
  fetched: number;
  feed: Feed;
  source: Source;
  secrets: Secrets;
  document: Document;
  /** As the page may see it: a site may echo a secret that it was sent. */
  masked: Document;
  frame?: Frame;
}

/** A key for the documents that a source gives. Its patterns have no part in it. */
export function requestOf(source: Source): string {
  if (source.kind === "web") return requestKeyOf(source);
  if (source.kind === "mail") return hashOf(source.mailbox, source.folder, source.route, source.part, source.sinceDays);
  return source.kind === "file" ? hashOf(source.path, source.url, source.encoding, source.part) : source.kind;
}

/** What the sources gave, failures too, so that nothing is requested twice unless the user asks. */
export class Samples {
  readonly #readings = new Map<string, { samples: Promise<Sample[]>; ready: Sample[] }>();
  readonly #closing = new AbortController();
  #serial = 0;

  constructor(readonly home: Home) {}

  kept(source: Source): Promise<Sample[]> | undefined {
    return this.#readings.get(requestOf(source))?.samples;
  }

  /** A page, or each sender's latest issues, newest first. */
  read(feed: Feed, source: Source, secrets: Secrets): Promise<Sample[]> {
    const mask = contentMasker(secrets, SAME_LENGTH);
    const documents = source.kind === "mail" ? this.#issuesOf(feed, source) : readDocuments(source, this.home.data);
    const ready: Sample[] = [];
    const samples = documents.then((all) => {
      for (const document of all) {
        const { kind, text, url, boxes } = document;
        const masked = { kind, text: mask(text), url, boxes };
        ready.push({ id: String(++this.#serial), fetched: Date.now(), feed, source, secrets, document, masked });
      }
      return ready;
    });
    const request = requestOf(source);
    // Deleting it first makes it the newest.
    this.#readings.delete(request);
    this.#readings.set(request, { samples, ready });
    for (const oldest of [...this.#readings.keys()].slice(0, -MOST_SOURCES)) this.#readings.delete(oldest);
    return samples;
  }

  named(id: string): Sample {
    const sample = [...this.#readings.values()].flatMap(({ ready }) => ready).find((each) => each.id === id);
    if (!sample) throw new Refusal("This source is no longer kept. Fetch it again.", 404);
    return sample;
  }

  close(): void {
    this.#closing.abort();
  }

  async #issuesOf(feed: Feed, source: MailSource): Promise<Document[]> {
    const imported = readDatabase(this.home, (db) => sourceState(db, feed.id, source.key)?.cursor?.since);
    const reads = new SharedReads([feed], this.home.data, this.#closing.signal);
    const issues = await latestIssues(source, reads.folder(source), imported).finally(() => reads.leave(feed));
    if (issues.length > 0) return issues;
    throw new Error(
      `no mail of the last ${source.sinceDays} days meets its conditions. Loosen them, or raise "since".`,
    );
  }
}

/** What an action works with. */
export interface Tools extends Workers {
  samples: Samples;
  /** By feed, the sources that a save has replaced. They may hold secrets, so the page never gets them. */
  earlier: Map<string, Source[]>;
}
