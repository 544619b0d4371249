import { foldSpaces } from "../../html/text.ts";
import { hasWords, isBold, isHeadingLine, type Line, type Run, textIn } from "../line.ts";
import { isNameless } from "../link-labels.ts";
import type { Title } from "./title.ts";

const LONGEST_TITLE = 250;
/** The name of a board or a person, as forums write it, or a URL. */
const HANDLE = /^(?:(?:\/?[a-z]\/|@)\w+|[a-z.]+\.(?:com|org|net)\/\S+)$/;
const SEPARATOR = /^\s*(?:[–—:|·•([/]|-+\s|(?:by|via|from|von|par|por|door)\s|[.,]?\s*$)/;

/** The title that a line begins with, if its type sets one off: a heading, a larger font, bold, or a link. */
export function styledTitle(line: Line, bodySize: number): Title | undefined {
  const start = titleStart(line.runs);
  const first = line.runs[start];
  if (!first || line.tag === "pre") return undefined;
  const large = isHeadingLine(line) || first.size >= bodySize * 1.15;
  const bold = isHeadingLine(line) || isBold(first);
  if (!large && !bold && !first.link) return undefined;

  const runs = runsAlike(line.runs.slice(start), first, large);
  const [prefix, rest] = [textIn(line.runs.slice(0, start)), line.runs.slice(start + runs.length)];
  const number = large && /^\s*\d/.test(prefix) ? prefix : "";
  const text = foldSpaces(number + textIn(runs)).replace(/ ?[:–—|-]$/, "");
  if (text.length > LONGEST_TITLE || (first.link && isButton(text))) return undefined;

  const next = rest.find((run) => hasWords(run.text));
  const after = textIn(rest);
  const endsSentence = /[.:!?]\s*$/.test(textIn(runs)) && !/^\s*\p{Ll}/u.test(after);
  const runsOn = next !== undefined && next.size >= first.size && !SEPARATOR.test(after) && !endsSentence;
  const listed = line.path.some(({ name }) => name === "li") || /[•·▪→*-]/.test(prefix);
  if (runsOn && !listed && !bold && !large) return undefined;

  const linked = runs.filter(({ link }) => link);
  const link = textIn(linked).length * 2 >= text.length ? linked[0]?.link?.href : undefined;
  const prominent = large && (!next || link !== undefined);
  const form = prominent ? "heading" : link ? "link" : next ? "lead-in" : "bold";
  const level = isHeadingLine(line) ? 7 - Number(line.tag[1]) : 0;
  return {
    text,
    link,
    form,
    look: prominent
      ? `${line.tag} ${first.size}px`
      : `${form} ${first.size}px${bold && form === "link" ? " bold" : ""}${listed ? " listed" : ""}`,
    rank: (first.size / bodySize - 1) * 10 + Number(bold) + level / 10,
    prominent,
    length: prefix.length + textIn(runs).length,
    runsOn,
  };
}

/** Bullets, numbers, tags such as "[PDF]" and a source's name stand before a title in a style of their own. */
function titleStart(runs: readonly Run[]): number {
  return runs.findIndex(({ text, link }, at) => {
    if (link) return /\p{L}|^\s*\d\d\d/u.test(text);
    const next = runs[at + 1];
    const isSource = /^.{1,30}[:–—|-] ?$/.test(text) && next?.link && next.text.length > Math.max(text.length, 20);
    return /\p{L}/u.test(text) && !/^\s*\[[^\]]{1,12}\]\s*$/.test(text) && !isSource;
  });
}

/** The runs from the first on, as far as they are set like it. */
function runsAlike(runs: readonly Run[], first: Run, large: boolean): readonly Run[] {
  const sameLink = (run: Run) => run.link?.href === first.link?.href;
  const belongs = (run: Run) => {
    if (large) return run.size >= first.size * 0.9 && (!first.link || sameLink(run));
    return isBold(first) ? isBold(run) && (!first.link || !run.link || sameLink(run)) : sameLink(run);
  };
  const stop = runs.findIndex((run) => hasWords(run.text) && !belongs(run));
  return stop < 0 ? runs : runs.slice(0, runs.slice(0, stop).findLastIndex((run) => hasWords(run.text)) + 1);
}

function isButton(label: string): boolean {
  return isNameless(label) || HANDLE.test(label);
}
