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
  /** The depth of the innermost element that holds both it and the line before. The smaller, the further apart they are. */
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
export const isPixel = ({ width, height }: Image) => Math.min(width ?? 4, height ?? 4) <= 3;
/** An icon or a logo. */
export const isSmall = ({ width, height }: Image) => (width ?? height ?? Number.POSITIVE_INFINITY) <= 48;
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

/** A range of a text, and what takes its place, if anything. */
export interface Edit extends Span {
  insert?: string;
}

/** The pieces of a text after the edits, which must be in order. New text goes into the piece in which its edit ends. */
export function edited<Piece extends { text: string }>(pieces: readonly Piece[], edits: readonly Edit[]): Piece[] {
  let [at, next] = [0, 0];
  return pieces.map((piece) => {
    const [start, end] = [at, at + piece.text.length];
    let text = "";
    for (let edit = edits[next]; edit && edit.start < end; edit = edits[++next]) {
      text += piece.text.slice(at - start, Math.max(at, edit.start) - start);
      at = Math.max(at, Math.min(end, edit.end));
      if (edit.end > end) break;
      text += edit.insert ?? "";
    }
    text += piece.text.slice(at - start);
    at = end;
    return { ...piece, text };
  });
}

export const cutSpans = (runs: readonly Run[], spans: readonly Span[]) =>
  edited(runs, spans).filter(({ text, image }) => text || image);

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
