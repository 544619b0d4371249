import type { ImapFlow } from "imapflow";
import { tally } from "../base/groups.ts";
import type { Feed, Mailbox, MailSource, Source, Validators, WebSource } from "../model/index.ts";
import type { Session } from "./http/client.ts";
import { connect } from "./imap/connect.ts";
import { FolderReader } from "./imap/reader.ts";
import { type Fetched, fetchPage, requestKeyOf } from "./web.ts";

/** What feeds that are due together share: one request per page, one connection per mailbox, and one reading per folder. */
export class SharedReads {
  readonly #users: Map<string, number>;
  readonly #pages = new Map<string, { known: string; session: Session; page: Promise<Fetched | undefined> }>();
  readonly #connections = new Map<string, Promise<ImapFlow>>();
  readonly #folders = new Map<string, Map<string, FolderReader>>();

  constructor(
    feeds: readonly Feed[],
    readonly data: string,
    readonly signal?: AbortSignal,
  ) {
    this.#users = tally(feeds.flatMap(({ sources }) => sources.map(keyOf)));
  }

  async firstPage(
    source: WebSource,
    session: Session,
    { etag, lastModified }: Validators = {},
  ): Promise<Fetched | undefined> {
    const key = keyOf(source);
    const known = `${etag} ${lastModified}`;
    const shared = this.#pages.get(key);
    // A 304 holds only for feeds with the same validators.
    if (shared && (shared.known === known || (await shared.page)))
      return shared.page.finally(() => {
        // The page's cookies may be needed for its links and its later pages.
        const { cookies, onCookies, storage } = shared.session;
        Object.assign(session, { cookies, onCookies, storage });
      });
    const page = fetchPage(source, source.url, session, { etag, lastModified });
    if ((this.#users.get(key) ?? 0) > 1) this.#pages.set(key, { known, session, page });
    return page;
  }

  /** A failure to connect is shared too. A connection that was lost is made anew. */
  connection(mailbox: Mailbox): Promise<ImapFlow> {
    const open = () => connect(mailbox, this.data, this.signal);
    const connection = this.#connections.get(mailbox.id)?.then((client) => (client.usable ? client : open())) ?? open();
    this.#connections.set(mailbox.id, connection);
    return connection;
  }

  folder({ mailbox, folder: path }: MailSource): FolderReader {
    const folders = this.#folders.get(mailbox.id) ?? new Map<string, FolderReader>();
    const folder = folders.get(path) ?? new FolderReader(() => this.connection(mailbox), mailbox, path);
    this.#folders.set(mailbox.id, folders.set(path, folder));
    return folder;
  }

  /** Closes the connections, and drops the pages, that no other feed still needs. */
  async leave(feed: Feed): Promise<void> {
    for (const key of feed.sources.map(keyOf)) {
      const users = (this.#users.get(key) ?? 0) - 1;
      this.#users.set(key, users);
      if (users > 0) continue;
      this.#pages.delete(key);
      this.#folders.delete(key);
      const client = await this.#connections.get(key)?.catch(() => undefined);
      this.#connections.delete(key);
      await client?.logout().catch(() => client.close());
    }
  }
}

function keyOf(source: Source): string {
  if (source.kind !== "web") return source.kind === "mail" ? source.mailbox.id : "";
  return `web ${requestKeyOf(source)}`;
}
