import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sizeOf, writeWhole } from "../base/write-file.ts";
import type { Entry } from "../model/index.ts";
import { feedPage, type Setting } from "./feed-page.ts";
import { partPath } from "./paths.ts";
import { type Heading, toRss } from "./rss.ts";
import { withinSize } from "./size.ts";

export function writeFeed(folder: string, setting: Setting, heading: Heading, all: readonly Entry[]): void {
  const entries = withinSize(all);
  // The page holds only the first words of a mail, so it has room for those of every one.
  const listed = all.map((entry, index) => (entry.mail ? entry : (entries[index] ?? entry)));
  writeWhole(join(folder, `${setting.path}.html`), feedPage(setting, heading, listed));
  writeWhole(join(folder, `${setting.path}.xml`), toRss(heading, entries));
}

/** Stands for the state of a feed's files: it changes when one is deleted or cut short. */
export function footprintOf(folder: string, id: string): string {
  return `${sizeOf(join(folder, `${id}.xml`))} ${sizeOf(join(folder, `${id}.html`))}`;
}

export function removeFeed(folder: string, id: string): void {
  for (const name of [`${id}.xml`, `${id}.html`, id]) rmSync(join(folder, name), { recursive: true, force: true });
}

export function keepOnlyParts(folder: string, id: string, names: ReadonlySet<string>): void {
  const parts = join(folder, partPath(id, ""));
  for (const file of existsSync(parts) ? readdirSync(parts) : [])
    if (!names.has(file.replace(/\.\w+$/, ""))) rmSync(join(parts, file), { force: true, recursive: true });
}
