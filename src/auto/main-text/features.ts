/** What each line of a page shows by itself and by where it stands, before any is judged. */
import { isText } from "../../html/tree.ts";
import { isMarginByName, isMarginByRole, isNamedCarousel } from "../../layout/cues.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import { endsSentence } from "../../layout/line.ts";
import { type PageLine, pageLines } from "../../layout/page-lines.ts";
import type { Features } from "../ranker.ts";
import { withoutComments } from "./posts.ts";

export interface PageText {
  layout: Layout;
  /** With those that only show a picture. */
  allLines: PageLine[];
  /** Those that have text, and their features. */
  lines: PageLine[];
  features: Features[];
  /** By block: a number that it shares with the blocks that the same piece of the template made. */
  places: number[];
  /** What the page says that it is. */
  is: { thread: boolean; article: boolean };
}

/** By block, the sum of a value over the lines that it holds. */
export function totals(
  { blocks }: Layout,
  lines: readonly PageLine[],
  of: (line: PageLine, at: number) => number,
): Float64Array {
  const sums = new Float64Array(blocks.length);
  const add = ({ start }: Block, value: number) => {
    sums[start] = (sums[start] ?? 0) + value;
  };
  for (const [at, line] of lines.entries()) add(line.block, of(line, at));
  for (const block of blocks.toReversed()) if (block.parent) add(block.parent, sums[block.start] ?? 0);
  return sums;
}

/** A line longer than this is likely to be running text. */
const SHORT = 40;
const proseOf = ({ length, linkLength }: PageLine) => Math.max(0, length - linkLength - SHORT);

export function readText(layout: Layout, exact = false): PageText {
  const is = declaredKind(layout);
  const allLines = is.thread ? pageLines(layout, exact) : withoutComments(layout, pageLines(layout, exact), is.article);
  const lines = allLines.filter(({ length }) => length > 0);
  const prose = totals(layout, lines, proseOf);
  const allProse = (prose[0] ?? 0) + 1;
  const inherited = inheritedFeatures(layout, (block) => (prose[block.start] ?? 0) / allProse);
  const titleAt = layout.title?.start ?? 0;
  const seen = new Map<string, Block>();
  const places = templatePlaces(layout);

  const features = lines.map(({ block, text, length, linkLength }) => {
    const around = inherited[block.start] ?? {};
    const twin = seen.get(text);
    const own: Features = {
      bias: 1,
      length: Math.log(length) / 4,
      tiny: +(length < 15),
      links: linkLength / length,
      allLink: +(linkLength >= length * 0.95),
      sentence: +endsSentence(text),
      repeated: +(!!twin && length <= SHORT && !around.heading && twin.parent !== block.parent),
      repeatedLong: +(!!twin && length > SHORT && places[twin.start] !== places[block.start]),
      hidden: +block.hidden,
      outsideMain: +(layout.root.holdsMain && !block.main),
      beforeTitle: +(block.start < titleAt),
      margin: +block.margin,
    };
    if (!block.hidden && !block.margin && linkLength < length && !twin) seen.set(text, block);
    // A literal that begins with a spread is many times slower to build.
    return Object.assign(own, around);
  });
  return { layout, allLines, lines, features, places, is };
}

/** By block. A name such as `sidebar` counts for less the more of the page's prose it covers, since it then names the whole layout. */
function inheritedFeatures({ blocks }: Layout, shareOf: (block: Block) => number): Features[] {
  const all: Features[] = [];
  for (const block of blocks) {
    const { element, parent } = block;
    const above = all[parent?.start ?? -1] ?? {};
    const own: Features = {};
    if (isMarginByRole(element)) own.markedMargin = 1 - shareOf(block);
    if (isMarginByName(element)) own.namedMargin = 1 - shareOf(block);
    if (isNamedCarousel(element)) own.carousel = 1 - shareOf(block);
    if (element.name === "figcaption") own.caption = 1;
    if (block.heading === block) own[element.name === "h1" ? "title" : "heading"] = 1;
    if (element.name === "p") own.paragraph = 1;
    if (block.children.length > 1 && block.text > 150) own.linksAround = block.linkText / block.text;
    all.push(Object.keys(own).length > 0 ? { ...above, ...own } : above);
  }
  return all;
}

function templatePlaces({ blocks }: Layout): number[] {
  const numbers = new Map<string, number>();
  const places: number[] = [];
  for (const { element, classes, parent } of blocks) {
    const path = `${places[parent?.start ?? -1]} ${element.name} ${classes[0]?.replace(/\d+/g, "")}`;
    if (!numbers.has(path)) numbers.set(path, numbers.size);
    places.push(numbers.get(path) ?? 0);
  }
  return places;
}

function declaredKind({ scripts, blocks }: Layout): PageText["is"] {
  const declared = [
    ...scripts.flatMap(({ children }) =>
      children.filter(isText).flatMap(({ data }) => data.match(/"@type"\s*:[^,}]{0,60}/g) ?? []),
    ),
    ...blocks.flatMap(({ element }) => element.attribs.itemtype ?? []),
  ].join(" ");
  const isForum = blocks
    .slice(0, 40)
    .some(({ element: { attribs } }) => /forum|thread|topic/i.test(`${attribs.class} ${attribs.id}`));
  const article = /Article|BlogPosting/.test(declared);
  return {
    thread: /DiscussionForum|QAPage/.test(declared) || (isForum && !article),
    article,
  };
}
