import { doubtfulFields } from "../definition/field-names.ts";
import { readTable } from "../definition/folder.ts";
import { addressOf, DEFAULT_SERVER } from "../definition/server.ts";
import { UsageError } from "../errors.ts";
import type { Home } from "../home.ts";
import { count, log } from "../log.ts";
import type { Feed, Trace } from "../model.ts";
import { formatMistake } from "../place.ts";
import { type Preview, preview } from "../preview.ts";
import { toRss } from "../publish/rss.ts";
import { readDocuments } from "../sources/document.ts";
import { openWorkers, stopWorkers } from "../steps/services.ts";
import { print, printItem, printJson } from "./output.ts";
import { feedOf, isSource, sourceElement, sourceOf } from "./source.ts";
import { exitStatus, loadTable, named } from "./table.ts";

interface Options {
  input?: string;
  url?: string;
  json?: boolean;
  rss?: boolean;
  explain?: boolean;
}

export default async function previewCommand(home: Home, options: Options, argument: string): Promise<number> {
  const isId =
    !isSource(argument) ||
    (/^[a-z0-9][a-z0-9-]*$/.test(argument) && readTable(home).feeds.some(({ id }) => id === argument));
  if (isId && /[./]/.test(argument)) sourceElement(argument, options);
  if (!isId && options.input) throw new UsageError("--input goes with a feed's id.");
  const table = isId ? loadTable(home) : undefined;
  const feed = table
    ? named(table.feeds, argument, "feed", table)
    : { ...feedOf("preview", [sourceElement(argument, options)]), sources: [sourceOf(argument, options)] };

  const workers = openWorkers(home, table ? addressOf(table) : DEFAULT_SERVER.address);
  try {
    const given = options.input ? await inputFor(feed, options.input, options) : undefined;
    const result = await preview(feed, workers, { explain: options.explain, given });
    const shown = result.items.filter(({ dropped }) => !dropped);
    if (options.json) printJson(shown.map(({ fields }) => fields));
    else if (options.rss) process.stdout.write(toRss(result.heading, shown));
    else for (const { fields } of shown) printItem(fields);

    if (options.explain) explain(feed, result, options.json || options.rss ? log : print);
    for (const line of [...result.remarks, ...result.failures]) log(line);
    const dropped = result.items.length - shown.length;
    if (shown.length > 0 || result.failures.length === 0)
      log(`${count(shown.length, "item")}${dropped > 0 ? `, and ${dropped} dropped by rules` : ""}`);
    return table ? exitStatus(table, result.failures.length > 0) : Number(result.failures.length > 0);
  } finally {
    await stopWorkers(workers);
  }
}

/** The input, read as the feed's first source of its kind would read it. */
async function inputFor({ sources }: Feed, input: string, options: Options) {
  const isMail = /\.eml$/i.test(input);
  const source =
    sources.find((each) => (each.kind === "mail" || (each.kind === "file" && /\.eml$/i.test(each.path))) === isMail) ??
    sources[0];
  if (!source) return undefined;
  const { url, encoding, part } = { url: undefined, encoding: undefined, part: undefined, ...source };
  const file = sourceOf(input, options);
  const documents = await readDocuments(
    file.kind === "file" ? { ...file, url: options.url ?? url, encoding, part } : file,
  );
  return { source: { ...source, label: input }, documents };
}

const SAMPLES = 3;

function explain(feed: Feed, { traces, items }: Preview, write: (line: string) => void): void {
  for (const { label, traces: patterns } of traces) {
    write(label);
    for (const trace of patterns) for (const line of linesOf(trace)) write(`${"  ".repeat(trace.depth + 1)}${line}`);
  }
  for (const { fields, dropped } of items) if (dropped) write(`dropped "${fields.title}": ${dropped.reason}`);
  for (const doubt of doubtfulFields(feed)) write(formatMistake(doubt));
}

function linesOf({ place, label, runs, misses, matches, notes }: Trace): string[] {
  const found = matches.length === 0 ? "no match" : `${matches.length} ${matches.length === 1 ? "match" : "matches"}`;
  const skipped = misses > 0 && runs > 1 ? `, none in ${misses} of ${count(runs, "fragment")}` : "";
  return [
    `${label}${place.line > 0 ? ` (${place.file}:${place.line})` : ""}: ${runs === 0 ? "did not run" : found + skipped}`,
    ...notes.map((note) => `  ${note}`),
    ...matches.slice(0, SAMPLES).map(({ text }) => `  | ${text}`),
  ];
}
