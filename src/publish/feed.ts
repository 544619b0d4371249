/** A feed's files in feeds/. */
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { sizeOf, writeWhole } from "../base/write-file.ts";
import type { Entry } from "../model/index.ts";
import { withoutToken } from "../secrets/share.ts";
import { feedPage, type Setting } from "./feed-page.ts";
import { partPath, sharedPath } from "./paths.ts";
import { type Heading, toRss } from "./rss.ts";
import { withinSize } from "./size.ts";

export function writeFeed(folder: string, setting: Setting, heading: Heading, entries: readonly Entry[]): void {
  for (const [ending, text] of filesOf(setting, heading, entries))
    writeWhole(join(folder, setting.path + ending), text);
}

/** Writes what a feed's share address serves. */
export function writeShared(folder: string, setting: Setting, heading: Heading, entries: Entry[], token?: string) {
  for (const [ending, text] of filesOf({ ...setting, hasSearch: false }, heading, entries))
    writeWhole(join(folder, sharedPath(setting.id) + ending), withoutToken(text, token));
}

export function removeShared(folder: string, id: string): void {
  for (const ending of ENDINGS) rmSync(join(folder, sharedPath(id) + ending), { force: true });
}

const ENDINGS = [".xml", ".html"];

function filesOf(setting: Setting, heading: Heading, all: readonly Entry[]): [ending: string, text: string][] {
  const entries = withinSize(all);
  // The page holds only the first words of a mail, so it has room for those of every one.
  const listed = all.map((entry, index) => (entry.mail ? entry : (entries[index] ?? entry)));
  return [
    [".html", feedPage(setting, heading, listed)],
    [".xml", toRss(heading, entries)],
  ];
}

/** The sizes of a feed's files, which show that one was deleted or cut short. */
export function footprintOf(folder: string, path: string): string {
  return ENDINGS.map((ending) => sizeOf(join(folder, path + ending))).join(" ");
}

export function removeFeed(folder: string, id: string): void {
  for (const name of [`${id}.xml`, `${id}.html`, id]) rmSync(join(folder, name), { recursive: true, force: true });
}

export function keepOnlyParts(folder: string, id: string, names: ReadonlySet<string>): void {
  const parts = join(folder, partPath(id, ""));
  for (const file of existsSync(parts) ? readdirSync(parts) : [])
    if (!names.has(file.replace(/\.\w+$/, ""))) rmSync(join(parts, file), { force: true, recursive: true });
}

/** By feed, the bytes of its files in the folder, with those of its mails and parts. */
export function publishedBytes(folder: string): Map<string, number> {
  const bytes = new Map<string, number>();
  for (const path of existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : []) {
    const [id = ""] = path.split(/[./\\]/);
    const file = statSync(join(folder, path), { throwIfNoEntry: false });
    if (file?.isFile()) bytes.set(id, (bytes.get(id) ?? 0) + file.size);
  }
  return bytes;
}
