import { type Conventions, conventionsOf, isRule, isWrapped, listMark } from "./text-conventions.ts";
import { headlineMarked, isFramed, isWrappedInRules } from "./text-headlines.ts";
import { footnoteIn, linkText } from "./text-links.ts";

const MAX_QUOTE_DEPTH = 8;
const FOOTNOTES_HEADING = /^\s*(?:links|references|footnotes|liens|enlaces|verweise):?\s*$/i;

/** Plain text as HTML. `whole` is the document that the text was cut from, which may hold its `[n]` footnotes. */
export function plainTextToHtml(text: string, whole = text): string {
  const conventions = conventionsOf(whole);
  return blocksToHtml(withoutFootnotes(text.split(/\r?\n/), conventions), conventions, 0);
}

/** A footnote's definition has done its work once the text that cites it is a link. */
function withoutFootnotes(lines: string[], { footnotes }: Conventions): string[] {
  const prose = lines.filter((line) => !footnoteIn(line)).join("\n");
  const cited = new Set(prose.match(/(?<=\[)\d+(?=\])/g));
  const kept: string[] = [];
  for (const line of lines) {
    const [number = "", url] = footnoteIn(line) ?? [];
    if (!cited.has(number) || footnotes.get(number) !== url) kept.push(line.trimEnd());
    else {
      const heading = kept.slice(-3).findIndex((above) => FOOTNOTES_HEADING.test(above));
      const below = kept.slice(-3).slice(heading + 1);
      if (heading >= 0 && below.every((above) => !above || isRule(above))) kept.length -= below.length + 1;
    }
  }
  return kept;
}

function blocksToHtml(lines: string[], conventions: Conventions, depth: number): string {
  const isQuoted = (line: string) => depth < MAX_QUOTE_DEPTH && /^ ?>/.test(line) && !isRule(line);
  // A rule that also stands under lines of other lengths fits this one by chance.
  const stockRules = new Set<string | undefined>(
    lines.filter((line, index) => isRule(line) && lines[index - 1] && !isUnderlined(lines[index - 1] ?? "", line)),
  );
  let html = "";
  let at = 0;
  const takeWhile = (test: (line: string, index: number) => boolean) => {
    const start = at++;
    while (at < lines.length && test(lines[at] ?? "", at)) at++;
    return lines.slice(start, at);
  };
  const continues = (line: string, index: number) =>
    line !== "" && !isRule(line) && !isQuoted(line) && !startsItem(lines, index, conventions);
  /** For as long as they have the first one's bullet, or count on from its number. */
  const takeItems = (first: string) => {
    const { bullet, number } = listMark(first) ?? {};
    const items: string[][] = [];
    const isNext = (line = "") => {
      const mark = listMark(line);
      return mark && mark.bullet === bullet && mark.number === (number && number + items.length) && !isRule(line);
    };
    while (isNext(lines[at])) {
      items.push(takeWhile(continues));
      while (lines[at] === "") at++;
    }
    return items;
  };

  while (at < lines.length) {
    const line = lines[at] ?? "";
    if (!line) at++;
    else if (isRule(line)) {
      takeWhile((next) => !next || isRule(next));
      html += "<hr>";
    } else if (isQuoted(line)) {
      const quoted = takeWhile(isQuoted).map((next) => next.replace(/^ ?> ?/, ""));
      html += `<blockquote>${blocksToHtml(quoted, { ...conventions, width: conventions.width - 2 }, depth + 1)}</blockquote>`;
    } else if (isUnderlined(line, lines[at + 1]) && !stockRules.has(lines[at + 1])) {
      const title = linkText(line.trim(), conventions.footnotes);
      html += `<h2>${isRule(lines[at - 1] ?? "") || isWrappedInRules(line) ? headlineMarked(title) : title}</h2>`;
      at += 2;
    } else if (listMark(line)) {
      html += listToHtml(takeItems(line), conventions);
    } else {
      const start = at;
      const paragraph = takeWhile(continues);
      html += isAligned(paragraph)
        ? `<pre>${linkText(paragraph.join("\n"), conventions.footnotes)}</pre>`
        : `<p>${withHeadlines(unwrap(paragraph, conventions), isFramed(lines, start, at))}</p>`;
    }
  }
  return html;
}

function withHeadlines(paragraph: string, isHeadline: boolean): string {
  const marked = (line: string) => (isHeadline || isWrappedInRules(line) ? headlineMarked(line) : line);
  return paragraph.split("<br>").map(marked).join("<br>");
}

/** A dash or a number may also begin a line because a sentence happened to wrap there. */
function startsItem(lines: string[], at: number, { width }: Conventions): boolean {
  const [above = "", line = ""] = [lines[at - 1], lines[at]];
  if (!listMark(line)) return false;
  if (listMark(above) || /^\s|^[*•]/.test(line) || /^\s|[.:!?)\]]$/.test(above)) return true;
  return !isWrapped(above, line, width) || listMark(lines[at + 1] ?? "") !== undefined;
}

function isUnderlined(line: string, next = ""): boolean {
  return /^\s*([-=~])\1{2,}$/.test(next) && Math.abs(next.trim().length - line.trim().length) <= 3;
}

/** Columns and drawings, which only a fixed-width font keeps apart. */
function isAligned(lines: string[]): boolean {
  const spaced = lines.filter((line) => /[^\s.:!?] {3,}\S|\S\t+\S|\|.*\|/.test(line));
  return spaced.length >= 2 && spaced.length * 2 > lines.length;
}

function listToHtml(items: string[][], conventions: Conventions): string {
  const first = listMark(items[0]?.[0] ?? "")?.number;
  const entries = items.map(([line = "", ...rest]) => {
    const indent = listMark(line)?.length ?? 0;
    return `<li>${unwrap([" ".repeat(indent) + line.slice(indent), ...rest], conventions)}</li>`;
  });
  if (first === undefined) return `<ul>${entries.join("")}</ul>`;
  // Readers that drop `start` would number every such list from 1.
  if (first !== 1) return items.map((item) => `<p>${unwrap(item, conventions)}</p>`).join("");
  return `<ol>${entries.join("")}</ol>`;
}

function unwrap(lines: string[], { width, footnotes }: Conventions): string {
  const joined = lines.map((line, at) => {
    const next = lines[at + 1];
    return line.trim() + (next === undefined ? "" : isWrapped(line, next, width) ? " " : "\n");
  });
  return linkText(joined.join(""), footnotes).replaceAll("\n", "<br>");
}
