/** Where each story begins on its mail's page. Stories are found by their words, which works for any pattern and for mail stored long ago. */
import { decodeHTML } from "entities/decode";
import { firstIndex } from "../base/binary-search.ts";
import type { Fields, MailStory } from "../model/index.ts";

/** Cleaned HTML has `<` and `>` only in its tags. A line break in a text is one of a `<pre>`. */
const LINE_START = /<(?:p|h\d|li|d[dt]|t[dh]|pre|br|(?:fig)?caption)\b[^>]*>|\n(?=[^<>]*<)/g;
/** Letters enough to tell one text from another. */
const PROBE = 60;
/** How many letters, of a byline or the like, may stand between a title and its text. */
const GAP = 200;
/** A story is first sought within this many letters before the next, since searching backwards is slow. */
const REACH = 100_000;

/** A story that is not found gets no anchor, and its link opens the top of the page. */
export function withAnchors(html: string, stories: readonly MailStory[]): string {
  if (stories.length === 0) return html;
  const starts = [0, ...Array.from(html.matchAll(LINE_START), ({ 0: tag, index }) => index + tag.length)];
  const lines = starts.map((start, index) => html.slice(start, starts[index + 1]));
  let letters = "";
  const ends = lines.map((line) => {
    letters += lettersIn(line);
    return letters.length;
  });
  let next = letters.length;
  // Going backwards meets each story before its entry in a list of contents.
  for (const { anchor, fields } of stories.toReversed()) {
    const place = placeOf(fields, letters, next);
    if (place < 0) continue;
    const line = firstIndex(ends, (end) => end > place);
    lines[line] = `<span id="${anchor}"></span>${lines[line]}`;
    next = place;
  }
  return lines.join("");
}

const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const lettersIn = (html: string) => lettersOf(decodeHTML(html.replace(/<[^<>]*>/g, "")));

/** Where the story's title stands just before its first words; else where those words are; else its title. */
function placeOf(fields: Fields, letters: string, next: number): number {
  const [title, text] = [lettersOf(fields.title ?? ""), lettersIn(fields.description ?? "").slice(0, PROBE)];
  const lastBefore = (sought: string, end: number, reach: number) => {
    const start = Math.max(0, end - reach);
    const at = sought ? letters.slice(start, end - 1 + sought.length).lastIndexOf(sought) : -1;
    return at < 0 ? at : start + at;
  };
  const find = (sought: string) => {
    const at = lastBefore(sought, next, REACH);
    return at < 0 && sought ? letters.indexOf(sought) : at;
  };
  const opening = find(text);
  if (opening < 0) return find(title);
  // The description may itself begin with the title.
  const heading = lastBefore(title, opening + 1, title.length + GAP);
  return heading < 0 ? opening : heading;
}
