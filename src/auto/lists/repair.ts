/** Finds a feed's list again after a redesign. A wrong choice goes unnoticed, so in doubt it is the wider list or none. */
import { compileSelector, select } from "../../html/select.ts";
import { textOf } from "../../html/text.ts";
import { isText } from "../../html/tree.ts";
import { canonicalLink } from "../../html/url.ts";
import { ancestorsOf, type Block, type Layout, type Region } from "../../layout/layout.ts";
import { absolute } from "../../layout/targets.ts";
import type { KnownItem } from "../../model/index.ts";
import { listsIn, type PageLists, withRowsBeyond } from "./index.ts";
import { gist, LONGEST_TITLE } from "./look.ts";
import { type Name, sharedNames } from "./names.ts";
import { isSubscribable } from "./refusal.ts";
import { addressOf, shapeTest } from "./shapes.ts";
import type { Ranked } from "./signals.ts";
import type { Detected } from "./structure.ts";
import { gateIn } from "./walls.ts";

/** For each block that shows or holds a known item, the first such item. */
type Shown = Map<Block, KnownItem>;

/** Shorter titles, such as "News", turn up in any menu. */
const SHORTEST_TITLE = 5;

/** The list in which several of a feed's items are found again, by link or by title. */
export function structureOf(region: Region, known: readonly KnownItem[]): Detected | undefined {
  const found = listsIn(region);
  const shown = whereShown(known, found.page);
  const list = successor(found, shown, known.length);
  const whole = list && withRowsBeyond(list, found.page);
  const section = whole && known.length > 2 && !list.untilNext && ownSection(list, shown);
  if (!section) return whole;
  const css = `${whole.css.includes(",") ? `:is(${whole.css})` : whole.css}:is(${section} *)`;
  return { ...whole, css, members: select([region.root], css).map((element) => [element]) };
}

function whereShown(known: readonly KnownItem[], { links, blocks, region: { base, url } }: Layout): Shown {
  const byLink = new Map(known.map((item) => [item.link && canonicalLink(item.link), item]));
  if (url) byLink.delete(canonicalLink(url));
  const byTitle = new Map(known.map((item) => [gist(item.title ?? ""), item]));
  const titled = (text = "") => (text.length < SHORTEST_TITLE ? undefined : byTitle.get(gist(text) || " "));

  const shown: Shown = new Map();
  const note = (block: Block, item: KnownItem | undefined) => {
    for (let at: Block | undefined = block; item && at && !shown.has(at); at = at.parent) shown.set(at, item);
  };
  for (const { block, href } of links) note(block, byLink.get(canonicalLink(absolute(href, base ?? url))));
  for (const block of blocks.filter(({ text }) => text <= LONGEST_TITLE)) {
    const { attribs, children } = block.element;
    const texts = [textOf([block.element]), ...children.filter(isText).map(({ data }) => data.trim())];
    note(block, [...texts, attribs.title, attribs.alt].map(titled).find(Boolean));
  }
  return shown;
}

/** Old items linger in sidebars after the main list has moved on, so the list that shows most of them may be wrong. */
function successor({ page, lists, main }: PageLists, shown: Shown, stored: number): Ranked | undefined {
  const count = ({ rows }: Ranked) =>
    new Set(rows.flatMap(({ run }) => run.map((block) => shown.get(block)).find(Boolean) ?? [])).size;
  if (main && count(main) >= 2) return main;
  const [list] = lists
    .filter((each) => count(each) >= (stored > 3 ? 3 : 2))
    .sort((a, b) => count(b) * b.score - count(a) * a.score);
  if (!list || (list.signals.selection ?? 1) < 1) return undefined;
  // The "recent posts" beside a login form or an error show the newest items too, but hardly all of them.
  if (!isSubscribable(list, page) && (count(list) < stored * 0.8 || gateIn(page))) return undefined;
  if (!main || (list.merit >= main.merit / 2 && !list.rows.some(({ head }) => head.parent?.margin))) return list;
  // A lesser list is taken only if the main one cannot be the feed's newer items.
  const addressesIn = ({ rows }: Ranked) =>
    rows.flatMap(({ lead }) => (lead ? addressOf(lead.href, page.region.base) : []));
  const alike = addressesIn(main).filter(shapeTest(addressesIn(list)));
  return count(main) > 0 || alike.length >= main.rows.length / 2 ? undefined : list;
}

/** Items pass through such sections, so a feed must not keep to one. */
const OF_A_TIME =
  /\d|upcoming|past|previous|archive|old|recent|latest|new(?!s)|featured|top|today|yesterday|week|month|day/i;

/** A selector for the one section of the list that shows the known items, if it has a name that no other has. */
function ownSection({ rows }: Ranked, shown: Shown): string | undefined {
  const heads = rows.map(({ head }) => head);
  const own = heads.find((head) => shown.has(head));
  const others = heads.filter(({ parent }) => parent !== own?.parent);
  if (!own || others.length < 2 || others.some((head) => shown.has(head))) return undefined;
  const aboveOthers = [...new Set(others.flatMap(ancestorsOf))];
  const isOwn = ({ css, telling }: Name) =>
    telling && !OF_A_TIME.test(css) && !aboveOthers.some(({ element }) => compileSelector(css, [])(element));
  return ancestorsOf(own)
    .flatMap(({ element }) => sharedNames([element]))
    .find(isOwn)?.css;
}
