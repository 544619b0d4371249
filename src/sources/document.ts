import type { Document, Source } from "../model/index.ts";
import { readSavedFile } from "./file.ts";
import { type Fetched, fetchPage, sessionFor } from "./web.ts";

/** A file, or a web source's first page, as it is now. Only a saved forward of several mails gives more than one. */
export async function readDocuments(source: Source, data?: string): Promise<Document[]> {
  if (source.kind === "mail" || source.kind === "merge") throw new Error("It has no one document.");
  if (source.kind === "file") return (await readSavedFile(source)).documents;
  return [await ((await fetchPage(source, source.url, sessionFor(source, undefined, data))) as Fetched).document()];
}
