/** Who wrote a page and when: what it declares, or else what it shows at the head of its text. */

import { hasYear } from "../../dates/reading.ts";
import { elementsIn } from "../../html/tree.ts";
import { layoutsOf } from "../../layout/items.ts";
import { inMargin, type Layout } from "../../layout/layout.ts";
import { countWords, endsSentence } from "../../layout/line.ts";
import type { PageLine } from "../../layout/page-lines.ts";
import { inferAuthor, nameIn } from "../fields/author.ts";
import { inferDates } from "../fields/date.ts";
import { isThing, type Thing, thingsOf } from "../lists/linked-data.ts";
import type { PageText } from "./features.ts";

export interface Byline {
  author?: string;
  /** As written. */
  date?: string;
}

const AUTHOR_META = /^(?:author|article:author|dc(?:terms)?\.creator|parsely-author|citation_author)$/i;
const DATE_META =
  /^(?:article:published_time|datePublished|date|pubdate|dc(?:terms)?\.(?:date|issued)|parsely-pub-date)$/i;
/** How many lines before and after the text's first may hold its byline. */
const [BEFORE, AFTER] = [12, 4];

export function bylineOf({ layout, lines }: PageText, chosen: readonly PageLine[]): Byline {
  const things = thingsOf(layout.scripts);
  const work =
    things.find((thing) => thing.author && thing.datePublished) ?? things.find((thing) => thing.datePublished);
  const metas = elementsIn([layout.root.element], ({ name }) => name === "meta");
  const declared = (key: RegExp) =>
    metas.flatMap(
      ({ attribs }) => (key.test(attribs.name ?? attribs.property ?? attribs.itemprop ?? "") && attribs.content) || [],
    );

  const first = Math.max(0, lines.indexOf((chosen.find(({ length }) => length > 80) ?? chosen[0]) as PageLine));
  const head = lines
    .slice(Math.max(0, first - BEFORE), first + AFTER)
    .filter(
      ({ length, block, text }) =>
        length < 150 && !block.hidden && !inMargin(block) && !(endsSentence(text) && countWords(text) > 6),
    );
  const [item] = layoutsOf([[...new Set(head.map(({ block }) => block.element))]]) as [Layout];
  const shown = inferDates([item], []).chosen[0];
  // A page's own tag often names its publisher.
  const names = [authorsOf(work, things), inferAuthor(item) ?? "", ...declared(AUTHOR_META)];
  const dates = [work?.datePublished, ...declared(DATE_META), shown && hasYear(shown.reading) && shown.text];
  return {
    author: names.map((name) => nameIn(name)).find(Boolean),
    date: dates.find((date): date is string => typeof date === "string" && date !== ""),
  };
}

/** An author may be a name, a person, or a reference to one. */
function authorsOf(work: Thing | undefined, things: readonly Thing[]): string {
  const authorName = (author: unknown) =>
    isThing(author)
      ? (author.name ?? things.find((thing) => thing.name && author["@id"] && thing["@id"] === author["@id"])?.name)
      : author;
  return [work?.author]
    .flat()
    .slice(0, 10)
    .map(authorName)
    .filter((name) => typeof name === "string")
    .join(", ");
}
