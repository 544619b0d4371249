/** Text as lines of styled runs. Main text, watches, a mail's cleaning and its stories all work on these. */

import type { Language } from "../html/language.ts";
import type { ChildNode, Element } from "../html/tree.ts";
import type { Span } from "../model/index.ts";

export interface Line {
  runs: Run[];
  /** `p`, a heading, `pre`, `figcaption` or `hr`. */
  tag: string;
  /** The lists, quotes and data tables around it, outermost first. Lines in one element share its object. */
  path: Wrapper[];
  /** It follows a line break inside a paragraph. */
  continues: boolean;
  /** The depth of the innermost element that holds both it and the line before: the less, the wider they are apart. */
  depth: number;
  /** A rule or a border stands above it. */
  ruled: boolean;
  /** Plain text sets it off with rules. It becomes a heading only when it is written. */
  isHeadline?: boolean;
  /** That of its block. */
  language?: Language;
}

export interface Wrapper {
  name: string;
  attribs: Record<string, string>;
  language?: Language;
}

export interface Run {
  text: string;
  image?: Image;
  /** Runs in one `<a>` share its object. */
  link?: Anchor;
  /** Inline tags, such as `strong` and `code`. */
  marks: readonly string[];
  /** The font size, in pixels. */
  size: number;
  /** Its colour and that behind it, as they are written. */
  color?: string;
  background?: string;
  language?: Language;
  /** What it was read from, unless its text has been altered, and the element in which that stands. */
  node?: ChildNode;
  holder?: Element;
}

export interface Anchor {
  href: string;
}

export interface Image {
  src: string;
  alt: string;
  width?: number;
  height?: number;
}

/** A link, with its label and where that stands in the line. */
export interface Label extends Span {
  text: string;
  link: Anchor;
}

export const textIn = (runs: readonly Run[]) => runs.map(({ text }) => text).join("");
export const nodesIn = ({ runs }: Line) => runs.flatMap(({ node }) => node ?? []);
export const totalLength = (lines: readonly Line[]) => lines.reduce((sum, { runs }) => sum + textIn(runs).length, 0);
export const isBold = ({ marks }: Run) => marks.includes("strong") || marks.includes("b");
export const isHeadingLine = ({ tag }: Pick<Line, "tag">) => /^h\d/.test(tag);
export const isCell = ({ name }: { name: string }) => name === "td" || name === "th";
/** A tracking pixel or a spacer. */
export const isSpeck = ({ width, height }: Image) => Math.min(width ?? 4, height ?? 4) <= 3;
export const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);
export const endsSentence = (text: string) => /[.!?:。！？]["'”’)]?$/.test(text.slice(-2));
export const countWords = (text: string) =>
  text.match(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]{1,2}|[\p{L}\p{N}][^\s]*/gu)?.length ?? 0;

export function linksIn({ runs }: Line): Label[] {
  const links: Label[] = [];
  let at = 0;
  for (const { text, link } of runs) {
    const last = links.at(-1);
    if (link && last?.link.href === link.href && last.end === at)
      Object.assign(last, { end: at + text.length, text: last.text + text });
    else if (link) links.push({ link, start: at, end: at + text.length, text });
    at += text.length;
  }
  return links;
}

/** The runs without the text in the spans, which must be in order. */
export function cutSpans(runs: readonly Run[], spans: readonly Span[]): Run[] {
  let [at, next] = [0, 0];
  return runs.flatMap((run) => {
    const [start, end] = [at, at + run.text.length];
    let text = "";
    for (let span = spans[next]; span && span.start < end; span = spans[++next]) {
      text += run.text.slice(at - start, Math.max(at, span.start) - start);
      at = Math.max(at, Math.min(end, span.end));
      if (span.end > end) break;
    }
    text += run.text.slice(at - start);
    at = end;
    return text || run.image ? { ...run, text } : [];
  });
}

/** The font size that most of the running text has. */
export function bodySize(lines: readonly Line[]): number {
  const weights = new Map<number, number>();
  for (const line of lines) {
    if (isHeadingLine(line)) continue;
    for (const { size, text } of line.runs) weights.set(size, (weights.get(size) ?? 0) + text.length);
  }
  const [[size = 16] = []] = [...weights].sort(([, a], [, b]) => b - a);
  return Math.max(size, 12);
}
