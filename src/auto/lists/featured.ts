/** Weighs what a list's own markup leaves out: the newest item as a hero, a few featured, some built differently. */
import { memo } from "../../base/memo.ts";
import { announcesSelection, levelOf, saysFeatured } from "../../layout/cues.ts";
import { type Block, commonAncestor, headingAbove, holds, type Layout } from "../../layout/layout.ts";
import { type Features, scoreOf } from "../ranker.ts";
import { addressTest } from "./addresses.ts";
import { cardsOutside } from "./outsiders.ts";
import { hasRowTag, isHeadline, mean, type Row } from "./rows.ts";
import { isInCarousel, type Ranked } from "./signals.ts";
import weights from "./weights.json" with { type: "json" };

/** Cards of one kind outside a list, which join it or stay out together, since one selector must name them. */
interface Part {
  cards: Row[];
  features: Features;
}

/** A list no longer than this may be only the featured items above the real one. */
const SHORT = 4;
const MOST_FEATURED = 8;
const MARKS = ["dated", "pictured", "headed"] as const;

export function featuredBeside(list: Ranked, page: Layout): Block[] {
  const joining = partsBeside(list, page).filter(({ features }) => scoreOf(features, weights.part) > 0);
  return joining.flatMap(({ cards }) => cards.map(itemWithin));
}

export function partsBeside({ rows, untilNext, paged }: Ranked, page: Layout): Part[] {
  const [first, last] = [rows[0]?.run[0], rows.at(-1)?.run[0]];
  if (!first || !last || untilNext) return [];
  const { title, links } = page;
  const list = commonAncestor(first, last);
  const isOfForm = addressTest(rows, page);
  const { twins, others } = cardsOutside(rows, isOfForm, page);
  const isTwin = new Set(twins);
  const known = new Set(rows.map(({ lead }) => lead?.href));
  const repeatsList = memo(({ firstLink, endLink }: Block) =>
    links.slice(firstLink, endLink).some(({ href }) => known.has(href)),
  );
  const marks = MARKS.map((mark) => ({ mark, usual: mean(rows, (row) => row[mark]) }));
  const [usualTitle, usualText] = [mean(rows, (row) => row.title), mean(rows, (row) => row.text)];
  const names = [first, list, list.parent].map((block) => `${block?.classes.join(" ")} ${block?.element.attribs.id}`);
  const isFeatured = saysFeatured(`${names.join(" ")} ${headingAbove(first, page)}`);
  const isOpening = !paged && rows.length <= (isFeatured ? MOST_FEATURED : SHORT);
  const areDated = rows.every(({ dated }) => dated);
  const rank = first.heading ? levelOf(first.heading.element) : 2;

  return byKind([...twins, ...others]).flatMap((cards) => {
    const [head, tail] = [cards[0]?.run[0], cards.at(-1)?.run[0]];
    if (!head || !tail) return [];
    const isSibling = head.parent === first.parent || head.parent === last.parent;
    const [isAbove, isBelow] = [!isSibling && head.start < first.start, !isSibling && head.start > last.start];
    const linksBetween = Math.max(0, isAbove ? first.firstLink - tail.endLink : head.firstLink - last.endLink);
    const isSequel = isBelow && isOpening;
    const headlines = mean(cards, ({ lead }) => !!lead && isHeadline(lead) && isOfForm(lead.href));
    const lacking = marks.map(({ mark, usual }) => Math.max(0, usual - mean(cards, (card) => card[mark])));
    const features = {
      bias: 1,
      form: mean(cards, ({ lead }) => !!lead && isOfForm(lead.href)),
      twin: mean(cards, (card) => isTwin.has(card)),
      // Where they stand.
      hero: isAbove && cards.length <= MOST_FEATURED && linksBetween <= 10 ? headlines : 0,
      peer: isSibling ? headlines : 0,
      among: +(!isAbove && !isBelow),
      below: +isBelow,
      far: isSibling ? 0 : Math.log1p(linksBetween / 3),
      outsideMain: +(first.main && !head.main),
      beforeTitle: +(!!title && title.start < first.start && head.end <= title.start),
      // After a featured block, new items arrive in the plainer list that follows. After a list, a heading starts another.
      sequel: +isSequel,
      section: +(isBelow && !isOpening && !!headingAbove(head, page)),
      // What they show, beside what the list's own items do.
      poorer: isSequel ? 0 : lacking.reduce((sum, share) => sum + share),
      stray: areDated ? mean(cards, ({ lead, dated }) => !dated && !(lead && isOfForm(lead.href))) : 0,
      unpriced: first.prices ? mean(cards, ({ priced }) => !priced) : 0,
      dated: mean(cards, ({ dated, priced }) => dated || priced),
      headed: mean(cards, ({ headed }) => headed),
      outranks: headlines * mean(cards, ({ run: [{ heading }] }) => !!heading && levelOf(heading.element) < rank),
      shortTitle: mean(cards, (card) => Math.max(0, 1 - (card.title + 1) / Math.min(30, usualTitle + 1))),
      shortText: mean(cards, (card) => Math.max(0, 1 - (card.text + 1) / Math.min(150, usualText + 1))),
      // They are picked from elsewhere, or are "Recent posts", which repeats the list and goes on with older ones.
      selection: +announcesSelection(headingAbove(head, page)),
      carousel: +isInCarousel(head),
      repeats: +(!!head.parent && !holds(head.parent, first) && !holds(list, head) && repeatsList(head.parent)),
    };
    return { cards, features };
  });
}

function byKind(cards: Row[]): Row[][] {
  const kinds = new Map(cards.map(({ run }): [number, Row[]] => [run[0].kind, []]));
  for (const card of cards.toSorted((a, b) => a.run[0].start - b.run[0].start)) kinds.get(card.run[0].kind)?.push(card);
  return [...kinds.values()];
}

/** The card around a list's only item is the whole list, which the next item will join. */
function itemWithin({ run: [card], lead }: Row): Block {
  if (hasRowTag(card)) return card;
  for (let at = lead?.block; at && at !== card; at = at.parent) if (hasRowTag(at) && at.text > card.text / 2) return at;
  return card;
}
