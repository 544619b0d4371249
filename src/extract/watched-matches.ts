/** All that a match shows, or a document that is no page. Someone chose it, so all of it counts. */

import { imageSource } from "../html/images.ts";
import { foldSpaces } from "../html/text.ts";
import { type Element, element, elementsIn, isTag } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import { nodesIn } from "../layout/line.ts";
import { pageLines } from "../layout/page-lines.ts";
import { layoutOf } from "../layout/walk.ts";
import type { Document, Span } from "../model/index.ts";
import { type Fragment, nodesOf, sourceOf } from "../patterns/fragment.ts";
import { jsonOf } from "../patterns/matchers/json.ts";
import { plainText } from "../patterns/values.ts";
import { type Content, detailOf } from "../watch/content.ts";
import { type List, listsAmong, ROWS } from "../watch/order.ts";
import { readSourceFeed } from "./feeds/index.ts";

/** Where a PDF's paragraphs end is a guess, and changes as its lines wrap. */
const SENTENCE_END = /\n|(?<=\p{L}{2}[.!?]["”)]?) /u;

export function contentOfMatches(fragments: readonly Fragment[], { isXml, file }: Document): Content {
  const content: Content = { lines: [], details: [], lists: [] };
  const add = (text: string) => foldSpaces(text) && content.lines.push({ text: foldSpaces(text) });
  /** Adds the lines of each member, as the rows of a list. */
  const addRows = <Member>(members: readonly Member[], addOne: (member: Member) => unknown): List =>
    members.map((member) => {
      const start = content.lines.length;
      addOne(member);
      return { start, end: content.lines.length };
    });

  /** Each value behind its path. The order of keys means nothing, and an index would make one new member change all. */
  function addValues(json: unknown, path: string): void {
    if (typeof json !== "object" || json === null) add(path ? `${path}: ${json}` : `${json}`);
    else if (Array.isArray(json)) {
      const rows = addRows(json, (member) => addValues(member, path));
      if (json.every((member) => typeof member !== "number")) content.lists.push(rows);
    } else
      for (const key of Object.keys(json).sort())
        addValues((json as Record<string, unknown>)[key], path ? `${path}.${key}` : key);
  }

  /** A picture is known by its address, less the part that defeats caches. */
  function addMarkup(fragment: Fragment): void {
    const { base } = fragment.page;
    const nodes = nodesOf(fragment);
    const [root] = nodes;
    const lines = pageLines(layoutOf({ root: element("div", nodes) }), true).filter(
      ({ block }) => !block.hidden || (root && isTag(root) && block.element === root),
    );
    const ranges = addRows(lines, (line) => {
      const pictures = elementsIn(nodesIn(line), ({ name }) => name === "img").flatMap((img) => imageSource(img) ?? []);
      for (const source of pictures)
        add(`picture ${(resolveUrl(source, base) ?? source).replace(/[?#].*/, "").slice(0, 300)}`);
      add(line.text);
    });
    if (lines.length === 0) add(plainText(fragment));
    const withPictures = ({ start, end }: Span) => ({
      start: ranges[start]?.start ?? 0,
      end: ranges[end - 1]?.end ?? 0,
    });
    for (const list of listsAmong(lines)) content.lists.push(list.map(withPictures));
    for (const each of elementsIn(nodes)) {
      const text = isXml ? attributesOf(each) : detailOf(each, base);
      if (text) content.details.push({ text });
    }
  }

  const matches = addRows(fragments, (fragment) => {
    const { kind } = fragment.page;
    const json = kind === "json" && !fragment.nodes ? jsonOf(fragment) : undefined;
    if (kind === "feed" && fragment.isWhole)
      content.lists.push(addRows(readSourceFeed(fragment.page).entries, ({ fields }) => add(fields?.title ?? "")));
    else if (json !== undefined) addValues(json, "");
    else if (kind !== "html" && !fragment.nodes && !isXml)
      for (const line of sourceOf(fragment).split(file ? SENTENCE_END : "\n")) add(line);
    else addMarkup(fragment);
  });
  const isRow = ({ nodes: [root] = [] }: Fragment) => root && isTag(root) && ROWS.has(root.name);
  if (fragments.every(isRow) || matches.every(({ start, end }) => end - start > 1)) content.lists.push(matches);
  return content;
}

function attributesOf({ name, attribs }: Element): string | undefined {
  const written = Object.entries(attribs).flatMap(([key, value]) => (/^xmlns\b/.test(key) ? [] : `${key}="${value}"`));
  return written.length > 0 ? foldSpaces(`${name} ${written.join(" ")}`) : undefined;
}
