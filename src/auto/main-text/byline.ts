/** Who wrote a page and when: what it declares, or else what it shows at the head of its text. */

import { looksDated } from "../../dates/looks.ts";
import { textOf } from "../../html/text.ts";
import { elementsIn } from "../../html/tree.ts";
import type { Block } from "../../layout/layout.ts";
import type { PageLine } from "../../layout/page-lines.ts";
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
const AUTHOR_NAME = /author|byline|username|creator/i;
const BY = /^(?:(?:written |posted |words |article )?by|author|von|par|por):? +/i;
const LONGEST_NAME = 80;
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
    .filter(({ length, block }) => length < 150 && !block.hidden);
  const blocks = head.flatMap(({ block }) => layout.blocks.slice(block.start, Math.min(block.end, block.start + 20)));
  const names = [
    authorsOf(work, things),
    ...declared(AUTHOR_META),
    ...blocks.filter(isInnermostAuthor).map(({ element }) => textOf([element])),
    ...head.map(({ text }) => (BY.test(text) && /^\p{Lu}/u.test(text.replace(BY, "")) ? text : "")),
  ];
  const dates = [
    work?.datePublished,
    ...declared(DATE_META),
    ...blocks.map(({ element }) => element.name === "time" && (element.attribs.datetime || textOf([element]))),
    ...head.map(({ text }) => text.length < 80 && /\b(?:19|20)\d\d\b/.test(text) && looksDated(text) && text),
  ];
  return {
    author: names.map(nameIn).find(Boolean),
    date: dates.find((date): date is string => typeof date === "string" && date !== ""),
  };
}

function isInnermostAuthor(block: Block): boolean {
  const isAuthor = ({ element: { attribs }, text }: Block) =>
    text > 0 && AUTHOR_NAME.test(`${attribs.rel} ${attribs.itemprop} ${attribs.class}`);
  return isAuthor(block) && !block.children.some(isAuthor);
}

function nameIn(text: string): string | undefined {
  const [name = ""] = text
    .trim()
    .replace(BY, "")
    .split(/ ?[·•|»—–] ?| - | (?:on|in|at) /);
  return /\p{L}/u.test(name) &&
    name.length <= LONGEST_NAME &&
    !/\/\/|:$|^(?:by|author|undefined|null)$/i.test(name) &&
    !looksDated(name)
    ? name
    : undefined;
}

/** An author may be a name, a person, or a reference to one. */
function authorsOf(work: Thing | undefined, things: readonly Thing[]): string {
  const nameOf = (author: unknown) =>
    isThing(author)
      ? (author.name ?? things.find((thing) => thing.name && author["@id"] && thing["@id"] === author["@id"])?.name)
      : author;
  return [work?.author]
    .flat()
    .slice(0, 10)
    .map(nameOf)
    .filter((name) => typeof name === "string")
    .join(", ");
}
