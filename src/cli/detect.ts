import { writeFileSync } from "node:fs";
import type { Home } from "../base/home.ts";
import { count, log } from "../base/log.ts";
import { itemElement } from "../definition/write.ts";
import { type StructureReport, structuresOf } from "../extract/inspect/structures.ts";
import { shorten } from "../html/text.ts";
import type { Document, Source } from "../model/index.ts";
import { closeBrowser } from "../sources/browser/chromium.ts";
import { render } from "../sources/browser/render.ts";
import { sessionFor } from "../sources/web.ts";
import { print, printJson } from "./output.ts";
import { readSource, sourceOf } from "./source.ts";

interface Options {
  render?: boolean;
  min: number;
  screenshot?: string;
  url?: string;
  json?: boolean;
}

/** More would cover the page with frames. */
const DRAWN = 5;

export default async function detect(_home: Home, options: Options, argument: string): Promise<number> {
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
      .slice(0, DRAWN)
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
