/** Runs the rules and scripts on stored items, in a worker, and saves their verdicts. */

import { readFileSync } from "node:fs";
import { chunksOf } from "../base/groups.ts";
import { versionOf } from "../base/hash.ts";
import { releaseOf } from "../base/package.ts";
import { readEnvFile } from "../definition/folder.ts";
import { movesIn } from "../model/conditions.ts";
import type { Feed, Rules, Verdict } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { contentMasker, maskFields } from "../secrets/mask.ts";
import { redate } from "../store/follow.ts";
import { assignParts } from "../store/parts.ts";
import { adoptRules, baselineOf, saveVerdicts, storedItem } from "../store/verdicts.ts";
import { allDueItems, dueItems, dueMailItems, keepArriving } from "../store/window.ts";
import { cookiesOf, fail, type Refresh, report } from "./state.ts";

const BATCH = 50;

/**
 * Judges every item that could be in the file and that is new or changed, or whose rules are. An item on which the rules
 * fail keeps its last verdict or, if it is new, waits: a filter may be there to hide something.
 */
export async function applyRules(refresh: Refresh): Promise<void> {
  const { db, feed, now, held } = refresh;
  adoptEditedRules(refresh);
  // `falls` and `rises` compare with earlier items, however old.
  const first = movesIn(feed.rules).length > 0 ? allDueItems(db, feed.id) : dueItems(db, feed, now, held);
  let due = [...new Set([...first, ...dueMailItems(db, feed.id)])];
  try {
    while (due.length > 0) {
      await judge(refresh, due);
      // A dropped item makes room for an older one, which the rules must then see.
      due = dueItems(db, feed, now, held);
    }
  } finally {
    if (held.size > 0) keepArriving(db, feed.id, now);
  }
}

/**
 * Judges the items that are too old for the file, so that search finds them, and says whether there were any. They do
 * not count as new. A feed with a script skips this, since a script may take seconds for each item.
 */
export async function applyRulesToArchive(refresh: Refresh): Promise<boolean> {
  const { db, feed, held, added } = refresh;
  const due = feed.rules.scripts.length > 0 || held.size > 0 ? [] : allDueItems(db, feed.id);
  // In slices, so that a large archive's verdicts are not all in memory.
  for (const some of chunksOf(due, BATCH)) if (!refresh.reads.signal?.aborted) await judge(refresh, some);
  refresh.added = added;
  return due.length > 0;
}

/** Marks all items due if anything that a verdict depends on has changed. */
export function adoptEditedRules(refresh: Refresh): void {
  const { db, feed, address } = refresh;
  const scripts = feed.rules.scripts.map(({ path }) => readFileSync(path, "utf8"));
  const setting = [feed.split, feed.channel.language, scripts, variablesOf(refresh), address, releaseOf()];
  const version = versionOf({ ...feed.rules, notifies: [] }, ...setting);
  if (version === refresh.before.rules || refresh.hasNewRules) return;
  adoptRules(db, feed.id, version);
  refresh.hasNewRules = true;
}

/** Gives the verdicts in the order of `ids`. An item on which the rules fail has none, and joins `refresh.held`. */
export async function judge(refresh: Refresh, ids: number[]): Promise<Map<number, Verdict>> {
  const { rules } = refresh.feed;
  // Under `falls` and `rises`, a verdict depends on those before it. A script that hangs should cost only its own item.
  const hasMoves = movesIn(rules).length > 0;
  const size = hasMoves || rules.scripts.length > 0 ? 1 : BATCH;
  const queue = hasMoves ? ids.toSorted((a, b) => a - b) : ids;
  const verdicts = new Map<number, Verdict>();
  for (const some of chunksOf(queue, size))
    for (const [id, verdict] of await judgeBatch(refresh, some)) verdicts.set(id, verdict);
  return new Map(ids.flatMap((id) => (verdicts.has(id) ? [[id, verdicts.get(id) as Verdict]] : [])));
}

async function judgeBatch(refresh: Refresh, ids: number[]): Promise<Map<number, Verdict>> {
  const { db, feed, now, address, held, hasNewRules = false } = refresh;
  const moving = movesIn(feed.rules).flatMap(({ field }) => field ?? []);
  // An item may have been stored before a cookie in it was known to be the login's.
  const mask = contentMasker(cookiesOf(refresh));
  const items = ids.map((id) => {
    const item = storedItem(db, id);
    if (moving.length > 0) item.baseline = baselineOf(db, id, item, moving);
    item.fields = maskFields(item.fields, mask);
    held.add(id);
    return { item, rules: rulesFor(feed, item.member) };
  });
  const files = address ? `${address}${feed.id}/` : undefined;
  const task = { items, files, language: feed.channel.language, variables: variablesOf(refresh) };
  const answers = await (feed.rules.scripts.length > 0 ? refresh.scripts : refresh.patterns).run("refine", task, feed);

  const verdicts = new Map<number, Verdict>();
  refresh.added += db.transaction(() => {
    for (const [index, answer] of answers.entries()) {
      const id = ids[index] ?? 0;
      if ("error" in answer) fail(refresh, answer.error);
      else {
        const { shown } = answer;
        if (shown && shown.date !== items[index]?.item.fields.date) redate(db, id, shown.date, now, hasNewRules);
        if (feed.split && !assignParts(db, feed, id, shown)) report(refresh, "has too many feeds", tooManyParts(feed));
        verdicts.set(id, answer);
      }
    }
    return saveVerdicts(db, feed, verdicts);
  });
  for (const id of verdicts.keys()) held.delete(id);
  return verdicts;
}

const tooManyParts = ({ split }: Feed) =>
  `"${split}" has more than the limit of ${LIMITS.parts} values, so some items are only in the whole feed. Split by another field.`;

/** No rule meets an item twice, once in a member and again in its merge. */
export function rulesFor({ rules, sources, members, place }: Feed, member: string | null | undefined): Rules {
  const merge = member && sources.find((source) => source.kind === "merge");
  return merge ? merge.rules[members?.get(member) === place.file ? "near" : "far"] : rules;
}

/** What the feed's scripts get from config/.env. The library has no home folder. */
export function variablesOf({ feed, home, address }: Refresh): Record<string, string> {
  const all = feed.rules.scripts.length > 0 && address ? Object.entries(readEnvFile(home)) : [];
  return Object.fromEntries(all.filter(([name]) => !(name in process.env)));
}
