import { escapeText } from "../html/escape.ts";
import { changeOf, type Language } from "../html/language.ts";
import { startTag } from "../html/serialize.ts";
import { HEADLINE } from "../html/text-headlines.ts";
import { bodySize, isHeadingLine, type Line, type Run, textIn, type Wrapper } from "./line.ts";

const LONGEST_HEADING = 160;
/** Elements that hold a single paragraph's text directly. */
const TIGHT = /^(?:li|t[dh]|d[dt]|caption)$/;

/** The lines as plain, semantic HTML. `size` is the font size of the mail's running text. */
export function writeLines(lines: readonly Line[], size = bodySize(lines)): string {
  const paragraphs = toParagraphs(withHeadings(lines), size);
  let html = "";
  let open: readonly Wrapper[] = [];
  const moveTo = (path: readonly Wrapper[]) => {
    const shared = sharedLength(open, path);
    for (const { name } of open.slice(shared).reverse()) html += `</${name}>`;
    for (const [at, { name, attribs, language }] of path.entries())
      if (at >= shared) html += startTag(name, { ...attribs, ...changeOf(path[at - 1]?.language, language) });
    open = path;
  };
  for (const [at, { tag, path, lines: own }] of paragraphs.entries()) {
    moveTo(path);
    const holder = path.at(-1);
    const alone = [paragraphs[at - 1], paragraphs[at + 1]].every((other) => other?.path.at(-1) !== holder);
    const language = own[0]?.language;
    const stated = changeOf(holder?.language, language);
    const start = startTag(tag, stated ?? {});
    const content = own
      .map((line, index) => breakBefore(line, own[index - 1]) + writeRuns(line.runs, tag, language))
      .join("");
    if (tag === "hr") html += "<hr>";
    else if (own[0]?.isHeadline) html += `${start.slice(0, -1)} ${HEADLINE}>${content}</${tag}>`;
    // The parser drops a line break that comes right after `<pre>`.
    else if (tag === "pre") html += `${start}${content.replace(/^\n+/, "")}</pre>`;
    else
      html +=
        tag === "p" && alone && !stated && TIGHT.test(holder?.name ?? "") ? content : `${start}${content}</${tag}>`;
  }
  moveTo([]);
  return html;
}

/** How many of the open elements stay open for what comes next. */
function sharedLength<Value>(open: readonly Value[], next: readonly Value[]): number {
  const differs = open.findIndex((value, at) => value !== next[at]);
  return differs < 0 ? open.length : differs;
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

function toParagraphs(lines: readonly Line[], size: number) {
  const paragraphs: { tag: string; path: Wrapper[]; lines: Line[] }[] = [];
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

function writeRuns(runs: readonly Run[], tag: string, around: Language | undefined): string {
  let html = "";
  let open: string[] = [];
  const moveTo = (tags: string[]) => {
    const shared = sharedLength(open, tags);
    for (const start of open.slice(shared).reverse()) html += `</${/\w+/.exec(start)}>`;
    html += tags.slice(shared).join("");
    open = tags;
  };
  for (const { text, image, link, marks, language } of tag === "pre" ? runs : trimmed(runs)) {
    const shown = image ? [] : marks.filter((mark) => !(isHeadingLine({ tag }) && /^(?:b|strong)$/.test(mark)));
    const stated = changeOf(around, language);
    moveTo([
      ...(link ? [startTag("a", { href: link.href })] : []),
      ...(stated ? [startTag("span", stated)] : []),
      ...shown.map((mark) => `<${mark}>`),
    ]);
    const width: Record<string, string> = image?.width ? { width: String(image.width) } : {};
    html += image ? startTag("img", { src: image.src, alt: image.alt, ...width }) : escapeText(text);
  }
  moveTo([]);
  return html;
}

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
