/** Decides which list carries on a feed. A wrong choice goes unnoticed, so where in doubt it is the wider list or none. */
import { select } from "../../html/select.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import type { Example } from "../../model/index.ts";
import { addressTest } from "./addresses.ts";
import type { Detected } from "./detected.ts";
import { countSighted } from "./examples.ts";
import { isGate, isSubscribable } from "./refusal.ts";
import { mean, type Row } from "./rows.ts";
import type { Ranked } from "./signals.ts";

type Sightings = Map<Block, Example>;

const SEVERAL = 2;

/** Old items linger in sidebars after the main list has moved on, so the list that shows most of them is not enough. */
export function successor(
  lists: Ranked[],
  main: Ranked | undefined,
  seen: Sightings,
  stored: number,
  page: Layout,
): Ranked | undefined {
  const enough = stored > 3 ? 3 : SEVERAL;
  const [best] = lists
    .map((list) => ({ list, count: countSighted(list, seen) }))
    .filter(({ count }) => count >= enough)
    .sort((a, b) => b.count * b.list.score - a.count * a.list.score);
  if (!best) return undefined;
  const { list, count } = best;
  const inMain = main ? countSighted(main, seen) : 0;
  if (inMain >= SEVERAL) return main;
  if ((list.signals.selection ?? 1) < 1) return undefined;
  // The "recent posts" beside a login form or an error show the newest items too, but hardly all of them.
  if (!isSubscribable(list, page) && (count < stored * 0.8 || isGate(page))) return undefined;
  if (!main || !isLesser(list, main)) return list;
  const isOfForm = addressTest(list.rows, page);
  const mayBeNewer = inMain > 0 || mean(main.rows, ({ lead }) => !!lead && isOfForm(lead.href)) >= 0.5;
  return mayBeNewer ? undefined : list;
}

function isLesser({ rows, merit }: Ranked, main: Ranked): boolean {
  return merit < main.merit / 2 || rows.some(({ run }) => run[0].parent?.margin);
}

/**
 * Keeps a feed of one section to that section, where the addresses prove it one: all stored items lie in a folder
 * that fills one container and is in no other. Headings prove nothing, since "Past" is filled from "Upcoming".
 */
export function withinSection(
  whole: Detected,
  { rows }: Ranked,
  seen: Sightings,
  examples: readonly Example[],
  page: Layout,
): Detected {
  const container = rows.find(({ run }) => seen.has(run[0]))?.run[0].parent;
  const others = rows.filter(({ run }) => run[0].parent !== container);
  const own = rows.filter(({ run }) => run[0].parent === container);
  if (whole.untilNext || whole.members.length !== rows.length || examples.length < 3 || others.length < SEVERAL)
    return whole;
  const isIn =
    (folder: string) =>
    ({ lead }: Row) =>
      !!lead?.href.includes(folder);
  const folder = own[0]?.lead?.href
    .match(/\/[a-z][a-z-]+(?=\/)/gi)
    ?.map((name) => `${name}/`)
    .find(
      (name) => own.every(isIn(name)) && !others.some(isIn(name)) && examples.every(({ link }) => link?.includes(name)),
    );
  if (!folder || others.some(({ run }) => seen.has(run[0]))) return whole;
  // By its container, so that an item which the section files elsewhere still arrives.
  const css = `${whole.css.includes(",") ? `:is(${whole.css})` : whole.css}:is(:has(a[href*="${folder}"]) > *)`;
  const members = select([page.region.root], css).map((element) => [element]);
  return members.length === own.length ? { ...whole, css, members } : whole;
}
