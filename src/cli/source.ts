/** A SOURCE on the command line: a URL, a file or the standard input. */

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, UsageError } from "../base/errors.ts";
import { feedOf } from "../definition/lone-feed.ts";
import { elementOf, literal } from "../definition/write.ts";
import { isWebUrl } from "../html/url.ts";
import type { Document, Source } from "../model/index.ts";
import { readDocuments } from "../sources/document.ts";

export interface SourceOptions {
  url?: string;
  render?: boolean;
}

export function isSource(argument: string): boolean {
  return argument === "-" || isWebUrl(argument) || existsSync(argument);
}

/** The source as a config file would name it. */
export function sourceElement(argument: string, { url, render }: SourceOptions): string {
  if (isWebUrl(argument))
    return elementOf("web", { url: literal(argument, true), render: render ? "true" : undefined });
  if (!isSource(argument)) throw new UsageError(`There is no file ${argument}. A web address begins with https://.`);
  return elementOf("file", { path: argument === "-" ? "-" : resolve(argument), url: url && literal(url, true) });
}

export function sourceOf(argument: string, options: SourceOptions): Source {
  const source = feedOf("source", [sourceElement(argument, options)]).sources[0] as Source;
  if (source.kind !== "file") return source;
  return { ...source, label: argument, path: argument === "-" ? "-" : source.path, isOneOff: true };
}

/** A page or a mail, or each of the mails that a mail forwards. */
export async function readSource(argument: string, options: SourceOptions): Promise<Document[]> {
  const source = sourceOf(argument, options);
  try {
    return await readDocuments(source);
  } catch (error) {
    throw new Error(`${source.label}: ${messageOf(error)}`);
  }
}
