import { count, log } from "../log.ts";
import type { Document, FileSource, Gathered, Harvest, MailSource, Source, SourceState } from "../model.ts";
import { releaseOf } from "../package.ts";
import { readSavedFile } from "../sources/file.ts";
import { readMails } from "../sources/mail.ts";
import { noteApproach } from "../store/documents.ts";
import { sourceState } from "../store/sources.ts";
import { gatherMail } from "./gather.ts";
import { harvestPage, isCurrent } from "./page.ts";
import type { Refresh } from "./refresh-state.ts";
import { harvestWeb } from "./web.ts";

/** What a source has that is new, extracted, in the pieces that are committed at once. */
export function harvest(refresh: Refresh, source: Source): AsyncIterable<Harvest> {
  const state = sourceState(refresh.db, refresh.feed.id, source.key);
  if (state && state.approach === undefined) noteApproach({ ...refresh, source });
  if (source.kind === "web") return harvestWeb(refresh, source, state);
  return source.kind === "mail" ? harvestMail(refresh, source, state) : harvestFile(refresh, source, state);
}

async function* harvestFile(
  refresh: Refresh,
  source: FileSource,
  state: SourceState | undefined,
): AsyncIterable<Harvest> {
  const { documents, hash } = await readSavedFile(source);
  if (!isCurrent(state, source) || state?.seen?.hash !== hash)
    yield harvestDocuments(refresh, source, documents, hash, state);
}

/** A page, or some mails, that are at hand already. */
export async function harvestDocuments(
  refresh: Refresh,
  source: Source,
  documents: Document[],
  hash: string,
  state?: SourceState,
): Promise<Harvest> {
  const gathered: Gathered[] = [];
  for (const document of documents) {
    if (!document.mail) return harvestPage(refresh, source, { hash, document: () => document }, state);
    gathered.push(await gatherMail(refresh, source, { ...document, mail: document.mail }));
  }
  return {
    documents: gathered,
    state: {
      recipe: source.recipe,
      approach: source.approach,
      channel: gathered.reduce(channelAfter(refresh), {}),
      imported: true,
      isPartial: gathered.some(({ isProvisional }) => isProvisional),
      seen: { hash, release: releaseOf() },
    },
  };
}

/** A feed of several senders is named after none of them. */
function channelAfter({ feed }: Refresh) {
  return (channel: SourceState["channel"], { extraction }: Gathered): SourceState["channel"] =>
    !channel.title || channel.title === extraction.channel.title ? extraction.channel : { title: feed.id };
}

/** A pattern that is stopped this often on one mail is at fault itself, and editing it has the mail read again. */
const TRIES = 3;

async function* harvestMail(
  refresh: Refresh,
  source: MailSource,
  before: SourceState | undefined,
): AsyncIterable<Harvest> {
  const connection = () => refresh.round.connection(source.mailbox);
  let channel = before?.channel ?? {};
  let lastTold = performance.now();
  for await (const { mails, cursor, done, total } of readMails(
    source,
    connection,
    before?.cursor,
    before?.recipe !== source.recipe,
  )) {
    const documents: Gathered[] = [];
    for (const { uid, document } of mails) {
      const gathered = await gatherMail(refresh, source, document);
      const tries = (before?.cursor?.retries?.[uid] ?? 0) + 1;
      if (gathered.isProvisional && tries < TRIES) cursor.retries[uid] = tries;
      documents.push(gathered);
    }
    channel = documents.reduce(channelAfter(refresh), channel);
    yield {
      documents,
      state: {
        recipe: source.recipe,
        approach: source.approach,
        channel,
        cursor,
        imported: before?.imported || !cursor.isImporting,
      },
    };
    if (done < total && performance.now() - lastTold > 2000) {
      log(`${refresh.feed.id}: read ${done.toLocaleString("en")} of ${count(total, "mail")}`);
      lastTold = performance.now();
    }
  }
}
