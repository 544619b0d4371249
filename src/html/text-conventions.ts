import { type Footnotes, footnoteIn } from "./text-links.ts";

/** What a plain text as a whole says about each of its parts. */
export interface Conventions {
  /** The column at which its lines were wrapped. */
  width: number;
  footnotes: Footnotes;
}

const USUAL_WIDTH = 72;
const LIST_MARK = /^\s*(?:([-*+•·▪‣◦–])\s+|(\d{1,3})[.)](?:\s+|(?=\p{Lu})))(?=\S)/u;
const HEADER = /^\s*\p{Lu}[\p{L}-]{1,14}(?: [\p{L}-]{1,10})?: +\S/u;

let last: { text: string; conventions: Conventions } | undefined;

/** Remembers its last answer, since a text's slices are converted one after another. */
export function conventionsOf(text: string): Conventions {
  if (last?.text !== text) {
    const lines = text.split(/\r?\n/);
    const cited = new Set(text.match(/(?<=\S\s{0,8}\[)\d{1,4}(?=\])/g));
    const notes = lines.map(footnoteIn).filter((note) => note !== undefined);
    last = { text, conventions: { width: wrapWidth(lines), footnotes: new Map(notes.filter(([n]) => cited.has(n))) } };
  }
  return last.conventions;
}

/** Judged by the lines that a sentence runs over. Where paragraphs are single long lines, nothing was wrapped. */
function wrapWidth(lines: string[]): number {
  const prose = (line: string) => /\S \S/.test(line) && !line.includes("://");
  const wrapped = lines
    .filter((line, at) => prose(line) && line.length >= 40 && /^\s*\p{Ll}+[\s,.]/u.test(`${lines[at + 1]} `))
    .map((line) => line.trimEnd().length)
    .sort((a, b) => a - b);
  const long = lines.filter((line) => line.length > 132 && prose(line)).length;
  if (long > wrapped.length) return Number.POSITIVE_INFINITY;
  return wrapped[Math.floor(wrapped.length * 0.75)] ?? USUAL_WIDTH;
}

/** A line of dashes, stars or the like. */
export function isRule(line: string): boolean {
  return /^[-=_*~#+%.:<>/\\|^─━═—–•· \t]+$/.test(line) && line.replace(/[\s>.]/g, "").length >= 3;
}

/** The mark that makes the line an item of a list. */
export function listMark(line: string): { length: number; bullet?: string; number?: number } | undefined {
  const [mark, bullet, number] = LIST_MARK.exec(line) ?? [];
  return mark === undefined ? undefined : { length: mark.length, bullet, number: number ? Number(number) : undefined };
}

/** Whether the break between two lines is there only because the next word did not fit. */
export function isWrapped(line: string, next: string, width: number): boolean {
  if (HEADER.test(next) && (HEADER.test(line) || /^\s/.test(line) || !/\p{Ll},?$/u.test(line))) return false;
  if (/^\s*\( ?https?:/.test(next) || /^ [–—] /.test(next)) return true;
  const [word = ""] = next.trim().split(" ", 1);
  const { length } = line.trimEnd();
  if (/^\p{Ll}+[,.]?$/u.test(word) && length >= Math.min(width, USUAL_WIDTH) * 0.6) return true;
  // A hanging indent is meant, at any width.
  if (/^ {2,}\p{Ll}+(?:[ ,.]|$)/u.test(next) && /^ {2,}.*\p{L}$/u.test(line)) return true;
  const isHeadline = !/\p{Ll}/u.test(line) && /\p{Ll}/u.test(next);
  if (isHeadline || (/https?:\S+ ?\)?$/.test(line.slice(-300)) && /^\p{Lu}/u.test(word))) return false;
  if (/^<?https?:/.test(word) && !next.trim().includes(" ")) return false;
  return length + 1 + word.length > width * 0.92;
}
