import { escapeText } from "../html/escape.ts";
import { changeOf, type Language } from "../html/language.ts";
import { startTag } from "../html/serialize.ts";
import { HEADLINE } from "../html/text-headlines.ts";
import { bodySize, type Image, isHeadingLine, type Line, type Run, textIn, type Wrapper } from "./line.ts";

const LONGEST_HEADING = 160;
/** Elements that hold a single paragraph's text directly. */
const TIGHT = /^(?:li|t[dh]|d[dt]|caption)$/;

interface Paragraph {
  tag: string;
  path: Wrapper[];
  lines: [Line, ...Line[]];
}

/** Some HTML, and the start tags of the elements around it. Two lists are two elements, even if their tags are equal. */
interface Piece {
  around: { start: string; wrapper?: Wrapper }[];
  html: string;
}

/** The lines as plain, semantic HTML. `size` is the font size of the mail's running text. */
export function writeLines(lines: readonly Line[], size = bodySize(lines)): string {
  const pieces = toParagraphs(withHeadings(lines), size).map((paragraph, at, all): Piece => {
    const { path } = paragraph;
    const around = path.map((wrapper, depth) => {
      const stated = changeOf(path[depth - 1]?.language, wrapper.language);
      return { start: startTag(wrapper.name, { ...wrapper.attribs, ...stated }), wrapper };
    });
    const isAlone = [all[at - 1], all[at + 1]].every((other) => other?.path.at(-1) !== path.at(-1));
    return { around, html: writeParagraph(paragraph, isAlone) };
  });
  return nested(pieces);
}

/** The pieces in their elements, each of which stays open for as long as the next piece is in it too. */
function nested(pieces: readonly Piece[]): string {
  let written = "";
  let open: Piece["around"] = [];
  for (const { around, html } of [...pieces, { around: [], html: "" }]) {
    const differs = open.findIndex((tag, at) => tag.start !== around[at]?.start || tag.wrapper !== around[at].wrapper);
    const shared = differs < 0 ? open.length : differs;
    for (const { start } of open.slice(shared).reverse()) written += `</${/\w+/.exec(start)}>`;
    for (const { start } of around.slice(shared)) written += start;
    written += html;
    open = around;
  }
  return written;
}

/** It `isAlone` in the element that holds it. */
function writeParagraph({ tag, path, lines }: Paragraph, isAlone: boolean): string {
  if (tag === "hr") return "<hr>";
  const [{ language, isHeadline }] = lines;
  const holder = path.at(-1);
  const stated = changeOf(holder?.language, language);
  const start = startTag(tag, stated ?? {});
  const content = lines
    .map((line, at) => breakBefore(line, lines[at - 1]) + writeRuns(line.runs, tag, language))
    .join("");
  if (isHeadline) return `${start.slice(0, -1)} ${HEADLINE}>${content}</${tag}>`;
  // The parser drops a line break that comes right after `<pre>`.
  if (tag === "pre") return `${start}${content.replace(/^\n+/, "")}</pre>`;
  return tag === "p" && isAlone && !stated && TIGHT.test(holder?.name ?? "") ? content : `${start}${content}</${tag}>`;
}

/** A break in mid-sentence after a long line was made for one width of screen, and is ragged on any other. */
function breakBefore(line: Line, above: Line | undefined): string {
  if (!above) return "";
  const before = textIn(above.runs).trim();
  const wrapped = before.length >= 60 && /[\p{L},]$/u.test(before) && /^\p{Ll}+[ ,.]/u.test(textIn(line.runs));
  return wrapped && !line.runs[0]?.link ? " " : "<br>";
}

/** A heading needs no rule above or below it. */
function withHeadings(lines: readonly Line[]): Line[] {
  return lines.flatMap((line, at) => {
    if (line.tag === "hr" && (lines[at - 1]?.isHeadline || lines[at + 1]?.isHeadline)) return [];
    return line.isHeadline ? { ...line, tag: "h2" } : line;
  });
}

function toParagraphs(lines: readonly Line[], size: number): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  for (const line of lines) {
    const tag = tagOf(line, size);
    const last = paragraphs.at(-1);
    if (tag === "hr" && (!last || last.tag === "hr")) continue;
    if (line.continues && last?.tag === tag && last.path === line.path) last.lines.push(line);
    else paragraphs.push({ tag, path: line.path, lines: [line] });
  }
  if (paragraphs.at(-1)?.tag === "hr") paragraphs.pop();
  return paragraphs;
}

/** Most mail sets its headings in a large font, with no heading tag. */
function tagOf(line: Line, size: number): string {
  const written = line.runs.filter(({ text }) => text.trim());
  if (isHeadingLine(line) && !written.length) return "p";
  if (line.tag !== "p" || line.path.length || !written.length || textIn(written).length > LONGEST_HEADING)
    return line.tag;
  const scale = Math.min(...written.map((run) => run.size)) / size;
  return scale >= 1.45 ? "h2" : scale >= 1.2 ? "h3" : "p";
}

function writeRuns(runs: readonly Run[], tag: string, outer: Language | undefined): string {
  const pieces = (tag === "pre" ? runs : trimmed(runs)).map(({ text, image, link, marks, language }): Piece => {
    const shown = image ? [] : marks.filter((mark) => !(isHeadingLine({ tag }) && /^(?:b|strong)$/.test(mark)));
    const starts = shown.map((mark) => `<${mark}>`);
    const stated = changeOf(outer, language);
    if (stated) starts.unshift(startTag("span", stated));
    if (link) starts.unshift(startTag("a", { href: link.href }));
    return { around: starts.map((start) => ({ start })), html: image ? imageTag(image) : escapeText(text) };
  });
  return nested(pieces);
}

const imageTag = ({ src, alt, width }: Image) =>
  startTag("img", width ? { src, alt, width: `${width}` } : { src, alt });

/** Without the spaces at the ends, nor the double ones that are left where something was removed. */
function trimmed(runs: readonly Run[]): Run[] {
  const end = runs.findLastIndex(({ text, image }) => image || text.trim());
  let spaced = true;
  return runs.slice(0, end + 1).flatMap((run, at) => {
    let text = run.text.replace(/ {2,}/g, " ");
    if (spaced) text = text.trimStart();
    if (at === end) text = text.trimEnd();
    if (text || run.image) spaced = text.endsWith(" ");
    return text || run.image ? { ...run, text } : [];
  });
}
