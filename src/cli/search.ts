import { UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { log, showProgress } from "../base/log.ts";
import { excerptOf } from "../html/excerpt.ts";
import { queryProblem, wordsIn } from "../html/query.ts";
import { foldSpaces, textOfCleaned } from "../html/text.ts";
import type { Word } from "../html/words.ts";
import { withoutOurWords } from "../model/fields.ts";
import type { Hit, Query } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { readDatabase } from "../refresh/open-database.ts";
import type { Database } from "../store/database.ts";
import { feedState } from "../store/feeds.ts";
import { search as searchItems } from "../store/search.ts";
import { indexSome } from "../store/search-index.ts";
import { exitStatus, feedNamed, loadRunningTable } from "./config.ts";
import { localTime, print, printJson } from "./output.ts";

interface Options {
  feed?: string;
  json?: boolean;
  limit?: number;
}

export async function search(home: Home, { feed, json, limit }: Options, parts: string[]): Promise<number> {
  const option = parts.find((part) => /^--\w/.test(part));
  if (option) throw new UsageError(`search has no option ${option}. See \`infoscraper search --help\`.`);
  const text = parts.join(" ");
  const words = wordsIn(text);
  const problem = queryProblem(text);
  if (problem) throw new UsageError(problem);
  const table = loadRunningTable(home);
  readDatabase(home, (db) => {
    // A feed that is no longer defined can still be searched.
    if (feed !== undefined && !feedState(db, feed)) feedNamed(table, feed);
    while (indexSome(db)) showProgress("Indexing the stored items…");
    showProgress("");

    const most = limit === 0 || (json && !limit) ? Number.POSITIVE_INFINITY : (limit ?? LIMITS.results);
    const items = newest(db, { text, feed }, most, json);
    if (json) printJson(objectsOf(items));
    else for (const item of items) printHit(item, words);
  });
  return exitStatus(table);
}

/** Page by page, since an archive may not fit in memory. */
function* newest(db: Database, query: Query, most: number, isJson = false): Generator<Hit> {
  let before: number | undefined;
  let count = 0;
  do {
    const { items, older } = searchItems(db, { ...query, before }, 500);
    for (const item of items) {
      if (count++ === most) return log(`There are more. Add --limit 0 for all.`);
      yield item;
    }
    before = older;
  } while (before !== undefined);
  if (count === 0 && !isJson)
    log(query.text.trim() ? "No stored item has all of these words." : "No items are stored yet.");
}

function* objectsOf(items: Iterable<Hit>): Generator<object> {
  for (const { feed, guid, date, fields } of items) yield { ...fields, date: new Date(date).toISOString(), feed, guid };
}

/** Where there is no link to go to, the text is printed whole. */
function printHit({ feed, date, fields: { title = "(untitled)", link, description = "" } }: Hit, words: Word[]): void {
  const html = withoutOurWords(description);
  const text = link ? excerptOf(html, words) : textOfCleaned(html);
  print(foldSpaces(title));
  for (const line of [`${localTime(date)}  ${feed}  ${link ?? ""}`, foldSpaces(text)])
    if (line) print(`  ${line.trimEnd()}`);
  print();
}
