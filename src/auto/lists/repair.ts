/** Decides which list carries on a feed. A wrong choice goes unnoticed, so where in doubt it is the wider list or none. */
import { compileSelector, select } from "../../html/select.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import type { KnownItem } from "../../model/index.ts";
import { countShown } from "./examples.ts";
import { type Name, sharedNames } from "./names.ts";
import { isGate, isSubscribable } from "./refusal.ts";
import type { ListRow } from "./rows.ts";
import { addressOf, shapeTest } from "./shapes.ts";
import type { Ranked } from "./signals.ts";
import type { Detected } from "./structure.ts";

type Shown = Map<Block, KnownItem>;

const SEVERAL = 2;

/** Old items linger in sidebars after the main list has moved on, so the list that shows most of them is not enough. */
export function successor(
  lists: Ranked[],
  main: Ranked | undefined,
  seen: Shown,
  stored: number,
  page: Layout,
): Ranked | undefined {
  const enough = stored > 3 ? 3 : SEVERAL;
  const [best] = lists
    .map((list) => ({ list, count: countShown(list, seen) }))
    .filter(({ count }) => count >= enough)
    .sort((a, b) => b.count * b.list.score - a.count * a.list.score);
  if (!best) return undefined;
  const { list, count } = best;
  const inMain = main ? countShown(main, seen) : 0;
  if (inMain >= SEVERAL) return main;
  if ((list.signals.selection ?? 1) < 1) return undefined;
  // The "recent posts" beside a login form or an error show the newest items too, but hardly all of them.
  if (!isSubscribable(list, page) && (count < stored * 0.8 || isGate(page))) return undefined;
  if (!main || !isLesser(list, main)) return list;
  const addressesIn = ({ rows }: Ranked) =>
    rows.flatMap(({ lead }) => (lead ? addressOf(lead.href, page.region.base) : []));
  const mayBeNewer =
    inMain > 0 || addressesIn(main).filter(shapeTest(addressesIn(list))).length >= main.rows.length / 2;
  return mayBeNewer ? undefined : list;
}

function isLesser({ rows, merit }: Ranked, main: Ranked): boolean {
  return merit < main.merit / 2 || rows.some(({ run }) => run[0].parent?.margin);
}

/**
 * Keeps a feed of one section to that section, where its container has a name of its own, or the addresses prove it one.
 * Headings prove nothing, since "Past" is filled from "Upcoming".
 */
export function withinSection(
  whole: Detected,
  { rows }: Ranked,
  seen: Shown,
  examples: readonly KnownItem[],
  page: Layout,
): Detected {
  const container = rows.find(({ run }) => seen.has(run[0]))?.run[0].parent;
  const others = rows.filter(({ run }) => run[0].parent !== container);
  const own = rows.filter(({ run }) => run[0].parent === container);
  if (whole.untilNext || whole.members.length !== rows.length || examples.length < 3 || others.length < SEVERAL)
    return whole;
  if (others.some(({ run }) => seen.has(run[0]))) return whole;
  // By its container, so that an item which the section files elsewhere still arrives.
  const section = byFolder(own, others, examples) ?? (container && byName(container, others));
  const css = `${whole.css.includes(",") ? `:is(${whole.css})` : whole.css}:is(${section})`;
  const members = section ? select([page.region.root], css).map((element) => [element]) : [];
  return members.length === own.length ? { ...whole, css, members } : whole;
}

/** All stored items lie in a folder that fills one container, and is in no other. */
function byFolder(own: ListRow[], others: ListRow[], examples: readonly KnownItem[]): string | undefined {
  const isIn = (folder: string) => (row: ListRow) => !!row.lead?.href.includes(folder);
  const folder = own[0]?.lead?.href
    .match(/\/[a-z][a-z-]+(?=\/)/gi)
    ?.map((name) => `${name}/`)
    .find(
      (name) => own.every(isIn(name)) && !others.some(isIn(name)) && examples.every(({ link }) => link?.includes(name)),
    );
  return folder && `:has(a[href*="${folder}"]) > *`;
}

/** Sections that items pass through. */
const OF_A_TIME =
  /upcoming|past|previous|archive|old|recent|latest|new(?!s)|featured|top|today|yesterday|week|month|day/i;

/** The container, or what wraps it alone, has a name that no other section has. */
function byName(container: Block, others: ListRow[]): string | undefined {
  const aboveOthers = new Set<Block>();
  for (const { run } of others)
    for (let at = run[0].parent; at && !aboveOthers.has(at); at = at.parent) aboveOthers.add(at);
  for (let at: Block | undefined = container; at && !aboveOthers.has(at); at = at.parent) {
    const isOwn = ({ css, telling }: Name) =>
      telling &&
      !OF_A_TIME.test(css) &&
      !/\d/.test(css) &&
      ![...aboveOthers].some(({ element }) => compileSelector(css, [])(element));
    const name = sharedNames([at.element]).find(isOwn);
    if (name) return `${name.css} *`;
  }
  return undefined;
}
