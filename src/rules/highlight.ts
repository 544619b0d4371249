import { type ChildNode, element, isTag, isText, Text } from "../html/tree.ts";
import type { Keyword } from "../model/index.ts";
import { compileRegex, escapeRegex } from "../model/regex.ts";

const URL_IN_TEXT = /(?:\bhttps?:\/\/|\bwww\.)\S+/gi;

/** A letter of a script that puts spaces between words. Korean does, but joins particles to them. */
const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}\p{M}_]`;
const isLetter = (character = "") => new RegExp(`^${LETTER}`, "u").test(character);

const patterns = new WeakMap<Keyword, RegExp>();

function patternOf(keyword: Keyword): RegExp {
  const { phrase = "", regex } = keyword;
  const compile = () => {
    const body = escapeRegex(phrase).replaceAll(" ", "\\s+").replace(/['’]/g, "['’]");
    return new RegExp(
      `${isLetter(phrase) ? `(?<!${LETTER})` : ""}${body}${isLetter([...phrase].at(-1)) ? `(?!${LETTER})` : ""}`,
      "giu",
    );
  };
  const pattern = patterns.get(keyword) ?? (regex ? compileRegex(regex, "ims") : compile());
  patterns.set(keyword, pattern);
  return pattern;
}

/** Where a text has the keyword, outside its URLs. */
export function occurrences(keyword: Keyword, text: string): [start: number, end: number][] {
  const blanked = text.replace(URL_IN_TEXT, (url) => "\0".repeat(url.length));
  const found = Array.from(blanked.matchAll(patternOf(keyword))).filter(
    ([words]) => words.trim() && !words.includes("\0"),
  );
  return found.map(({ index, 0: words }) => [index, index + words.length]);
}

/** Marks the keywords, also where one runs across inline tags. Some readers drop `mark`, hence `strong` as well. */
export function highlight(nodes: readonly ChildNode[], keywords: readonly Keyword[]): ChildNode[] {
  const text = joinedText(nodes);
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

function joinedText(nodes: readonly ChildNode[]): string {
  return nodes
    .map((node) =>
      isTag(node)
        ? separatorOf(node.name) + joinedText(node.children) + separatorOf(node.name)
        : isText(node)
          ? node.data
          : "",
    )
    .join("");
}

/** Sibling links and the like often stand with no space between them, but emphasis may begin inside a word. */
function separatorOf(name: string): string {
  return /^(?:b|strong|i|em|u|span)$/.test(name) ? "" : " ";
}
