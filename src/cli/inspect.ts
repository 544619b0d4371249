/** The commands that look into a page, and need no config file. */
import { existsSync, writeFileSync } from "node:fs";
import { messageOf, UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { count, log } from "../base/log.ts";
import { readTableFile } from "../definition/folder.ts";
import { itemElement } from "../definition/write.ts";
import { holesOf } from "../extract/inspect/holes.ts";
import { type Link, linksOf } from "../extract/inspect/links.ts";
import { type StructureReport, structuresOf } from "../extract/inspect/structures.ts";
import { tagsOf } from "../extract/inspect/tags.ts";
import { shorten } from "../html/text.ts";
import type { Document, Source } from "../model/index.ts";
import { closeBrowser } from "../sources/browser/chromium.ts";
import { render } from "../sources/browser/render.ts";
import { sessionFor } from "../sources/web.ts";
import { print, printColumns, printJson } from "./output.ts";
import { readSource, type SourceOptions, sourceOf } from "./source.ts";

interface Options extends SourceOptions {
  json?: boolean;
  min: number;
  screenshot?: string;
}

/** More would cover the page with frames. */
const MOST_FRAMED = 5;

export async function detect(_home: Home, options: Options, argument: string): Promise<number> {
  const { url, min, screenshot, json } = options;
  let documents = await readSource(argument, { url });
  if (options.render || screenshot)
    documents = await renderAll(documents, sourceOf(argument, { url }), options).finally(closeBrowser);

  const structures = documents.flatMap((document) => structuresOf(document, min));
  if (json) printJson(structures);
  else structures.forEach(printStructure);
  if (structures.length === 0) log(`${argument} has no structure of ${count(min, "member")} or more.`);
  return 0;
}

/** Of several mails, the screenshot shows the first. */
async function renderAll(documents: Document[], source: Source, { min, screenshot }: Options): Promise<Document[]> {
  const frames = (page: Document) =>
    structuresOf(page, min)
      .slice(0, MOST_FRAMED)
      .map(({ members }) => members.flatMap(({ box }) => box ?? []));
  const pages: Document[] = [];
  for (const document of documents) {
    const isPictured = screenshot && pages.length === 0;
    const rendered = await render(document, sessionFor(source), isPictured ? { frames } : {});
    if (isPictured && rendered.picture) writeFileSync(screenshot, rendered.picture);
    pages.push(rendered.document);
  }
  return pages;
}

function printStructure({ selector, until, score, members }: StructureReport, index: number): void {
  print(
    `${index + 1}. ${itemElement({ css: selector, untilNext: until === "next" })}  ${count(members.length, "member")}, score ${Number(score.toPrecision(2))}`,
  );
  for (const { text, links, images } of members) {
    print(`   - ${shorten(text, 100) || "(no text)"}`);
    for (const url of links) print(`       link   ${url}`);
    for (const url of images) print(`       image  ${url}`);
  }
  print();
}

export async function match(_home: Home, options: Options, argument: string, example: string): Promise<number> {
  if (!existsSync(example))
    throw new UsageError(`There is no file ${example}. Put the HTML example, with its $holes$, in a file.`);
  const like = readTableFile(example);
  const matches = (await readSource(argument, options)).flatMap((document) => holesOf(document, like));
  if (matches.length === 0) log(`Nothing in ${argument} is like ${example}.`);
  if (options.json) printJson(matches);
  else
    for (const holes of matches) {
      printColumns(Object.entries(holes));
      print();
    }
  return 0;
}

export async function links(_home: Home, options: Options, sources: string[]): Promise<number> {
  const found: Link[][] = [];
  for (const source of sources) {
    try {
      const documents = await readSource(source, options);
      found.push(documents.flatMap((document) => linksOf(document, source)));
    } catch (error) {
      log(messageOf(error));
    }
  }
  if (options.json) printJson(found.flat());
  else
    for (const { url, text, type, href, page } of found.flat())
      print([url, text, type, href.replace(/\s+/g, " "), page].join("\t"));
  return found.length < sources.length ? 1 : 0;
}

export async function tags(_home: Home, options: Options, name: string, argument: string): Promise<number> {
  process.stdout.write(tagsOf(await readSource(argument, options), name));
  return 0;
}
