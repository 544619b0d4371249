/** Finds the rest of a list that stands in several blocks: a lead story, a second column, further sections. */

import { groupBy } from "../../base/groups.ts";
import { announcesSelection } from "../../layout/cues.ts";
import { ancestorsOf, type Block, headingAbove, holds, type Layout, type Link } from "../../layout/layout.ts";
import { byParent, runsFrom } from "./candidates.ts";
import { cardsAround, standsOut } from "./cards.ts";
import { hasRowTag, type ListRow, mean, readRows, type Siblings } from "./rows.ts";
import { addressOf, shapeTest, storyShapeOf } from "./shapes.ts";
import type { Ranked } from "./signals.ts";

/** A title of this many characters is a headline, however long those of the list are. */
const HEADLINE = 30;

/** The rows outside the list that have its rows' class or are headlines, and whose addresses are shaped like theirs. */
export function rowsBeyond(list: Ranked, page: Layout): Block[] {
  const { rows, untilNext } = list;
  const first = rows[0]?.head;
  if (!first || first.margin) return [];
  const addressAt = ({ href }: Link) => addressOf(href, page.region.base ?? page.region.url);
  const known = new Set(rows.flatMap(({ lead }) => (lead ? addressAt(lead) : [])));
  const isShaped = shapeTest([...known]);
  const self = page.region.url && addressOf(page.region.url, undefined);
  const leadsAlike = (link: Link) =>
    addressAt(link) !== self && (known.has(addressAt(link)) || isShaped(addressAt(link)));

  const stories = new Set([...known].flatMap((address) => storyShapeOf(address) ?? []));
  const isStory = (link: Link) => leadsAlike(link) || stories.has(storyShapeOf(addressAt(link)) ?? "");
  const twins = twinsOf(list, first, page).filter(({ lead, leadWorth }) => lead && leadWorth > 0.3 && isStory(lead));
  const taken = [...rows, ...twins];
  const own = new Set(taken.flatMap(({ run }) => page.links.slice(run[0].firstLink, run.at(-1)?.endLink)));
  // A card cannot join rows without a wrapper, since all that follows it would come with it.
  const links = untilNext ? [] : page.links.filter((link) => !own.has(link) && standsOut(link) && leadsAlike(link));
  const heads = taken.map(({ head }) => head);
  const cards = cardsAround(links, heads, page).flatMap(({ block, address }) =>
    readRows([[block]], page).filter(({ lead }) => lead && addressAt(lead) === address && !block.margin),
  );

  // "Recent posts" repeats the list, and goes on with older ones.
  const repeats = ({ lead }: ListRow) => !!lead && known.has(addressAt(lead));
  const joining = (some: ListRow[], isNamed: boolean) =>
    [...groupBy(some, ({ head }) => head.kind).values()]
      .filter(
        (group) => !group.some(repeats) && standsWith(group[0].head, list, page) && looksLike(group, rows, isNamed),
      )
      .flat();
  return [...joining(twins, true).map(({ head }) => head), ...joining(cards, false).map(itemWithin)];
}

/** A list runs from the page's title to its pager, and "Most read" is picked from other lists. */
function standsWith(block: Block, { rows, paged }: Ranked, page: Layout): boolean {
  const [first = block, last = block] = [rows[0]?.head, rows.at(-1)?.head];
  const { title } = page;
  const isBeforeTitle = !!title && block.end <= title.start && title.start < first.start;
  const isAfterPager = paged && block.start > last.start && block.parent !== last.parent;
  return !isBeforeTitle && !isAfterPager && !announcesSelection(headingAbove(block, page));
}

/** Whether the group has what the list's rows have. Less is asked of one that shares their class. */
function looksLike(group: ListRow[], rows: ListRow[], isNamed: boolean): boolean {
  const has = (mark: "headed" | "dated" | "priced" | "pictured") => mean(group, (row) => row[mark]) >= 0.5;
  const lacks = (mark: "headed" | "priced") => mean(rows, (row) => row[mark]) > 0.8 && !has(mark);
  const title = (some: ListRow[]) => mean(some, (row) => row.title);
  // Below a few featured items, new ones arrive in a plainer list.
  const follows = rows.length <= 4 && has("dated") && (group[0]?.head.start ?? 0) > (rows[0]?.head.start ?? 0);
  if (lacks("headed") && !follows) return false;
  if (isNamed) return true;
  if (lacks("priced") || title(group) < Math.min(HEADLINE, title(rows) * 0.7)) return false;
  return has("headed") || has("dated") || has("priced") || has("pictured");
}

/** The blocks elsewhere with the rows' tag and class, which a site uses in all sections however those are built. */
function twinsOf({ rows, untilNext }: Ranked, first: Block, page: Layout): ListRow[] {
  const heads = new Set(rows.map(({ head }) => head));
  const parents = new Set([...heads].flatMap(({ parent }) => parent ?? []));
  const holders = new Set([...parents].flatMap((parent) => [parent, ...ancestorsOf(parent)]));
  const find = (block: Block): Block[] => {
    const { element, classes, parent, kind } = block;
    const isSibling = !!parent && parents.has(parent);
    // What is of the list's own kind and place, and not in it, was left out on purpose.
    if (heads.has(block) || block.margin || (isSibling && kind === first.kind)) return [];
    // Without a name, any bullet point is like any other.
    const isNamed = classes[0] === first.classes[0] && (classes.length > 0 || isSibling || element.name === "article");
    return isNamed && element.name === first.element.name && !holders.has(block)
      ? [block]
      : block.children.flatMap(find);
  };
  const twins = find(page.root);
  const runs = untilNext ? byParent(twins).flatMap(runsFrom) : twins.map((twin): Siblings => [twin]);
  return readRows(runs, page).filter(({ crowded }) => !crowded);
}

/** The card around a list's only item is the whole list. Taken as a row, it would swallow the later items. */
function itemWithin({ head: card, lead }: ListRow): Block {
  const inner = lead && !hasRowTag(card) ? ancestorsOf(lead.block).filter((at) => holds(card, at)) : [];
  return inner.find((at) => hasRowTag(at) && at.text > card.text / 2) ?? card;
}
