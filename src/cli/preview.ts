import { UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { count, log } from "../base/log.ts";
import { doubtfulFields } from "../definition/field-names.ts";
import { readTable } from "../definition/folder.ts";
import { feedOf } from "../definition/lone-feed.ts";
import { addressOf, DEFAULT_SERVER } from "../definition/server.ts";
import type { Feed, Trace } from "../model/index.ts";
import { formatMistake, formatPlace } from "../model/place.ts";
import { isEml, readsMail } from "../model/sources.ts";
import { toRss } from "../publish/rss.ts";
import { type Preview, preview as previewOf } from "../refresh/preview.ts";
import { withWorkers } from "../refresh/services.ts";
import { readDocuments } from "../sources/document.ts";
import { exitStatus, feedNamed, loadTable } from "./config.ts";
import { tuneEngineForOneDocument } from "./engine.ts";
import { print, printItem, printJson } from "./output.ts";
import { isSource, sourceElement, sourceOf } from "./source.ts";

interface Options {
  input?: string;
  url?: string;
  json?: boolean;
  rss?: boolean;
  explain?: boolean;
}

export async function preview(home: Home, options: Options, argument: string): Promise<number> {
  tuneEngineForOneDocument();
  return withWorkers(home, DEFAULT_SERVER.address, async (workers) => {
    workers.patterns.warmUp();
    const table = namesFeed(home, argument) ? loadTable(home) : undefined;
    const feed = table ? feedNamed(table, argument) : feedFor(argument, options);
    if (!table && options.input) throw new UsageError("--input goes with a feed's id.");
    if (table) workers.address = addressOf(table);
    const given = options.input ? await inputFor(feed, options.input, options) : undefined;
    const result = await previewOf(feed, workers, { explain: options.explain, given });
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
  });
}

/** A feed's id wins over a file of that name. A plain word that is neither is reported as a missing feed. */
function namesFeed(home: Home, argument: string): boolean {
  if (/[./]/.test(argument) || argument === "-") return false;
  return !isSource(argument) || readTable(home).feeds.some(({ id }) => id === argument);
}

function feedFor(argument: string, options: Options): Feed {
  return { ...feedOf("preview", [sourceElement(argument, options)]), sources: [sourceOf(argument, options)] };
}

/** The input, read as the feed's first source of its kind would read it. */
async function inputFor({ sources }: Feed, input: string, options: Options) {
  const source = sources.find((each) => readsMail(each) === isEml(input)) ?? sources[0];
  if (!source) return undefined;
  const { url, encoding, part } = { url: undefined, encoding: undefined, part: undefined, ...source };
  const file = sourceOf(input, options);
  const documents = await readDocuments(
    file.kind === "file" ? { ...file, url: options.url ?? url, encoding, part } : file,
  );
  return { source: { ...source, label: input }, documents };
}

const SAMPLES = 3;

/** Says what each pattern matched, which rule dropped what, and which field looks misspelt. */
function explain(feed: Feed, { traces, items }: Preview, write: (line: string) => void): void {
  for (const { label, traces: patterns } of traces) {
    write(label);
    for (const trace of patterns) for (const line of linesOf(trace)) write(`${"  ".repeat(trace.depth + 1)}${line}`);
  }
  for (const { fields, dropped } of items) if (dropped) write(`dropped "${fields.title}": ${dropped.reason}`);
  for (const doubt of doubtfulFields(feed)) write(formatMistake(doubt));
}

function linesOf({ kind, place, label, runs, misses, matches, notes }: Trace): string[] {
  const found = matches.length === 0 ? "no match" : `${matches.length} ${matches.length === 1 ? "match" : "matches"}`;
  const skipped = misses > 0 && runs > 1 ? `, none in ${misses} of ${count(runs, "fragment")}` : "";
  const unrun = kind === "follow" ? "runs on the link of each item" : "did not run";
  return [
    `${label}${place.line > 0 ? ` (${formatPlace(place)})` : ""}: ${runs === 0 ? unrun : found + skipped}`,
    ...notes.map((note) => `  ${note}`),
    ...matches.slice(0, SAMPLES).map(({ text }) => `  | ${text}`),
  ];
}
