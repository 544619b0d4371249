import { memo } from "../base/memo.ts";
import { type ChildNode, element, isTag, isText, Text } from "../html/tree.ts";
import { UNSPACED } from "../html/words.ts";
import type { Keyword } from "../model/index.ts";
import { compileRegex, escapeRegex } from "../model/regex.ts";

const URL_IN_TEXT = /(?:\bhttps?:\/\/|\bwww\.)\S+/gi;

/** A letter of a script that puts spaces around words. */
const LETTER = String.raw`[[\p{L}\p{N}\p{M}_]--${UNSPACED}]`;
const [BEGINS_WORD, ENDS_WORD] = [new RegExp(`^${LETTER}`, "v"), new RegExp(`${LETTER}$`, "v")];

const wholeWords = memo((phrase: string) => {
  const body = escapeRegex(phrase).replaceAll(" ", "\\s+").replace(/['’]/g, "['’]");
  const [before, after] = [BEGINS_WORD.test(phrase), ENDS_WORD.test(phrase)];
  return new RegExp(`${before ? `(?<!${LETTER})` : ""}${body}${after ? `(?!${LETTER})` : ""}`, "giv");
});

/** Where a text has the keyword, outside its URLs. */
export function occurrences(keyword: Keyword, text: string): [start: number, end: number][] {
  const blanked = text.replace(URL_IN_TEXT, (url) => "\0".repeat(url.length));
  const pattern = keyword.regex ? compileRegex(keyword.regex, "ims") : wholeWords(keyword.phrase ?? "");
  const found = [...blanked.matchAll(pattern)].filter(([words]) => words.trim() && !words.includes("\0"));
  return found.map(({ index, 0: words }) => [index, index + words.length]);
}

/** Marks the keywords, also where one runs across inline tags. Some readers drop `mark`, hence `strong` as well. */
export function highlight(nodes: readonly ChildNode[], keywords: readonly Keyword[]): ChildNode[] {
  const text = nodes.map(joinedText).join("");
  const marked = new Uint8Array(text.length);
  for (const keyword of keywords) for (const [start, end] of occurrences(keyword, text)) marked.fill(1, start, end);

  let offset = 0;
  const mark = (node: ChildNode): ChildNode[] => {
    if (isTag(node)) {
      offset += separatorOf(node.name).length;
      const marks = node.children.flatMap(mark);
      // A merge's member may have marked it already.
      const children = node.name === "mark" && isTag(node.children[0] ?? node) ? node.children : marks;
      offset += separatorOf(node.name).length;
      return [element(node.name, children, node.attribs)];
    }
    const data = isText(node) ? node.data : "";
    const pieces: ChildNode[] = [];
    for (let from = 0, to = 1; to <= data.length; to++) {
      if (to < data.length && marked[offset + to] === marked[offset + from]) continue;
      const piece = new Text(data.slice(from, to));
      pieces.push(marked[offset + from] ? element("mark", [element("strong", [piece])]) : piece);
      from = to;
    }
    offset += data.length;
    return pieces;
  };
  return nodes.flatMap(mark);
}

function joinedText(node: ChildNode): string {
  if (!isTag(node)) return isText(node) ? node.data : "";
  return separatorOf(node.name) + node.children.map(joinedText).join("") + separatorOf(node.name);
}

/** Sibling links and the like often stand with no space between them, but emphasis may begin inside a word. */
function separatorOf(name: string): string {
  return /^(?:b|strong|i|em|u|span)$/.test(name) ? "" : " ";
}
