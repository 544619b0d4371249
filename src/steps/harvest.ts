import type { Document, FileSource, Gathered, Harvest, Source, SourceState } from "../model.ts";
import { releaseOf } from "../package.ts";
import { readSavedFile } from "../sources/file.ts";
import { noteApproach } from "../store/documents.ts";
import { sourceState } from "../store/sources.ts";
import { gatherMail } from "./gather.ts";
import { channelAfter, harvestMail } from "./mail.ts";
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
