import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import { codeOf } from "../base/errors.ts";
import { hashBytes } from "../base/hash.ts";
import type { Document, FileSource } from "../model/index.ts";
import { LIMITS, megabytes } from "../model/limits.ts";
import { isEml } from "../model/sources.ts";
import { toDocument } from "./decode.ts";
import { SourceError } from "./failures.ts";
import { readWithinLimit } from "./mail-limit.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".htm": "text/html",
  ".txt": "text/plain",
  ".json": "application/json",
};

/** Reads a saved page or mail, or each mail of a forward. The path "-" is the standard input. */
export async function readSavedFile(source: FileSource): Promise<{ documents: Document[]; hash: string }> {
  const { path, url, encoding, part, isOneOff } = source;
  const bytes = await bytesOf(path, isEml(path));
  const isMail = isEml(path) || looksLikeMail(bytes);
  // A feed counts as private, and so needs a token, by the name of its file alone.
  if (isMail && !isEml(path) && !isOneOff)
    throw new SourceError(
      "it is a mail. Give it a name that ends in .eml, so that it is kept as private as other mail.",
    );
  const documents = isMail
    ? (await readWithinLimit(bytes, bytes.length, { part })).map(({ document }) => ({ ...document, url }))
    : [toDocument(bytes, { url, encoding, type: TYPES[extname(path).toLowerCase()] })];
  return { documents, hash: hashBytes(bytes) };
}

let standardInput: Promise<Buffer> | undefined;

async function bytesOf(path: string, isMail: boolean): Promise<Buffer> {
  if (path === "-") {
    standardInput ??= buffer(process.stdin);
    return standardInput;
  }
  try {
    const { size } = await stat(path);
    if (size > LIMITS.responseBytes && !isMail)
      throw new SourceError(`it is over the limit of ${megabytes(LIMITS.responseBytes)} for a page.`);
    return await readFile(path);
  } catch (error) {
    if (codeOf(error) === "EISDIR") throw new SourceError(`${path} is a folder. Name a file in it.`);
    throw codeOf(error) === "ENOENT" ? new SourceError(`there is no file ${path}. Check its path.`) : error;
  }
}

function looksLikeMail(bytes: Buffer): boolean {
  const [head = ""] = bytes
    .toString("utf8", 0, 65_536)
    .trimStart()
    .split(/\r?\n\r?\n/, 1);
  return /^(?:From |[\w-]+:)/.test(head) && /^from:/im.test(head) && /^(?:subject|date|to|message-id):/im.test(head);
}
