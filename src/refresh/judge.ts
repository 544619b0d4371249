import { readFileSync } from "node:fs";
import { versionOf } from "../base/hash.ts";
import { releaseOf } from "../base/package.ts";
import { readEnvFile } from "../definition/folder.ts";
import { movesIn } from "../model/conditions.ts";
import type { Feed, Rules, Stored, Verdict } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { contentMasker, maskFields } from "../secrets/mask.ts";
import { baselineOf } from "../store/baseline.ts";
import { redate } from "../store/dates.ts";
import { assignParts } from "../store/parts.ts";
import { adoptRules, saveVerdicts, storedItem } from "../store/verdicts.ts";
import { allDueItems, dueItems, dueMailItems, keepArriving } from "../store/window.ts";
import { cookiesOf, fail, type Refresh, tell } from "./state.ts";

const BATCH = 50;

/**
 * Has the rules judge every item that could be in the file and that they have not seen as it is.
 * One that they fail on keeps its last verdict or, if it is new, waits: a filter may be there to hide something.
 */
export async function applyRules(refresh: Refresh): Promise<void> {
  const { db, feed, now } = refresh;
  adoptEditedRules(refresh);
  const held = new Set<number>();
  const size = feed.rules.scripts.length > 0 ? 1 : BATCH;
  try {
    const inOrder = movesIn(feed.rules).length > 0 ? allDueItems(db, feed.id).sort((a, b) => a - b) : [];
    let due = [...new Set([...inOrder, ...dueItems(db, feed, now, held), ...dueMailItems(db, feed.id)])];
    while (due.length > 0) {
      for (let from = 0; from < due.length; from += size)
        refresh.added += (await judgeAndSave(refresh, due.slice(from, from + size), held)).added;
      // A dropped item makes room for an older one, which the rules must then see.
      due = dueItems(db, feed, now, held);
    }
  } finally {
    refresh.hasHeldItems = held.size > 0;
    if (held.size > 0) keepArriving(db, feed.id, now);
  }
}

/**
 * Has the rules judge the items that are too old for the file, for the sake of search, and says whether there were any.
 * They are no news. A script is spared them, since it may take seconds for each.
 */
export async function judgeArchive(refresh: Refresh): Promise<boolean> {
  const { db, feed, reads } = refresh;
  const due = feed.rules.scripts.length > 0 || refresh.hasHeldItems ? [] : allDueItems(db, feed.id);
  for (let from = 0; from < due.length && !reads.signal?.aborted; from += BATCH)
    await judgeAndSave(refresh, due.slice(from, from + BATCH), new Set());
  return due.length > 0;
}

export function adoptEditedRules(refresh: Refresh): void {
  const { db, feed, address } = refresh;
  const rules = versionOf(
    { ...feed.rules, notifies: [] },
    feed.split,
    feed.channel.language,
    feed.rules.scripts.map(({ path }) => readFileSync(path, "utf8")),
    variablesOf(refresh),
    address,
    releaseOf(),
  );
  if (rules === refresh.before.rules || refresh.hasNewRules) return;
  adoptRules(db, feed.id, rules);
  refresh.hasNewRules = true;
}

/** The items on which the rules fail are added to those `held`. `added` counts those admitted for the first time. */
export async function judgeAndSave(
  refresh: Refresh,
  ids: number[],
  held = new Set<number>(),
): Promise<{ verdicts: Map<number, Verdict>; added: number }> {
  const { db, feed, now, hasNewRules = false } = refresh;
  const moving = movesIn(feed.rules).flatMap(({ field }) => field ?? []);
  if (moving.length > 0 && ids.length > 1) return judgeInTurn(refresh, ids, held);
  const items = ids.map((id) => {
    const item = storedItem(db, id);
    return moving.length > 0 ? { ...item, baseline: baselineOf(db, id, item, moving) } : item;
  });
  for (const id of ids) held.add(id);
  const answers = await judge(refresh, items);
  const verdicts = new Map<number, Verdict>();
  const added = db.transaction(() => {
    for (const [index, answer] of answers.entries()) {
      const id = ids[index] ?? 0;
      if ("error" in answer) fail(refresh, answer.error);
      else {
        if (answer.shown && answer.shown.date !== items[index]?.fields.date)
          redate(db, id, answer.shown.date, now, hasNewRules);
        verdicts.set(id, answer);
        if (feed.split && !assignParts(db, feed, id, answer.shown))
          tell(
            refresh,
            "has too many feeds",
            `"${feed.split}" has more than the limit of ${LIMITS.parts} values, so some items are only in the whole feed. Split by another field.`,
          );
      }
    }
    return saveVerdicts(db, feed, verdicts);
  });
  for (const id of verdicts.keys()) held.delete(id);
  return { verdicts, added };
}

/** What `falls` and `rises` make of an item depends on their verdicts on those before it. */
async function judgeInTurn(refresh: Refresh, ids: number[], held: Set<number>): ReturnType<typeof judgeAndSave> {
  const all = new Map<number, Verdict | undefined>(ids.map((id) => [id, undefined]));
  let added = 0;
  for (const id of ids.toSorted((a, b) => a - b)) {
    const one = await judgeAndSave(refresh, [id], held);
    if (one.verdicts.has(id)) all.set(id, one.verdicts.get(id));
    else all.delete(id);
    added += one.added;
  }
  return { verdicts: all as Map<number, Verdict>, added };
}

function judge(refresh: Refresh, stored: Stored[]): Promise<(Verdict | { error: string })[]> {
  const { feed, address, patterns, scripts } = refresh;
  const refinement = { files: address ? `${address}${feed.id}/` : undefined, language: feed.channel.language };
  // An item may have been stored before a cookie in it was known as the login's.
  const mask = contentMasker(cookiesOf(refresh));
  const items = stored.map((item) => ({
    item: { ...item, fields: maskFields(item.fields, mask) },
    rules: rulesFor(feed, item.member),
  }));
  const task = { items, refinement, variables: variablesOf(refresh) };
  return (feed.rules.scripts.length > 0 ? scripts : patterns).run("refine", task, feed);
}

/** No rule meets an item twice, once in a member and again in its merge. */
export function rulesFor({ rules, sources, members, place }: Feed, member: string | undefined): Rules {
  const merge = member && sources.find((source) => source.kind === "merge");
  return merge ? merge.rules[members?.get(member) === place.file ? "near" : "far"] : rules;
}

/** What the feed's scripts get from config/.env. The library has no home folder. */
export function variablesOf({ feed, home, address }: Refresh): Record<string, string> {
  const all = feed.rules.scripts.length > 0 && address ? Object.entries(readEnvFile(home)) : [];
  return Object.fromEntries(all.filter(([name]) => !(name in process.env)));
}
