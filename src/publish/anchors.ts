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
const MOST_PLACES = 500;
/** A story is first sought within this many letters of the next, since reading a huge mail whole for each is quadratic. */
const REACH = 100_000;

interface Line {
  /** Where it begins in the HTML. */
  at: number;
  /** Where it begins and ends among the page's letters. */
  start: number;
  end: number;
  isHeading: boolean;
}

/** A story that is not found gets no anchor, and its link opens the top of the page. */
export function withAnchors(html: string, stories: readonly MailStory[]): string {
  if (stories.length === 0) return html;
  const page = readPage(html);
  const anchors = new Map<Line, string>();
  let next: Line | undefined;
  // Going backwards meets each story before its entry in a list of contents.
  for (const { anchor, fields } of stories.toReversed()) {
    const line = lineOf(fields, page, next);
    if (line) anchors.set(line, `<span id="${anchor}"></span>${anchors.get(line) ?? ""}`);
    next = line ?? next;
  }
  return page.lines
    .map((line, index) => (anchors.get(line) ?? "") + html.slice(line.at, page.lines[index + 1]?.at))
    .join("");
}

const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const lettersIn = (html: string) => lettersOf(decodeHTML(html.replace(/<[^<>]*>/g, "")));

function readPage(html: string): { letters: string; lines: Line[] } {
  const tags = [{ 0: "", index: 0 }, ...html.matchAll(LINE_START)];
  let letters = "";
  const lines = tags.map(({ 0: tag, index }, place) => {
    const [at, start] = [index + tag.length, letters.length];
    letters += lettersIn(html.slice(at, tags[place + 1]?.index));
    return { at, start, end: letters.length, isHeading: tag.startsWith("<h") };
  });
  return { letters, lines };
}

/** Of the lines that show the story's title, or else its first words, the likeliest; of equals, the last. */
function lineOf(fields: Fields, { letters, lines }: ReturnType<typeof readPage>, next?: Line): Line | undefined {
  const [title, text] = [lettersOf(fields.title ?? ""), lettersIn(fields.description ?? "")];
  const titled = placesOf(title, letters, next?.start);
  const sought = titled.length > 0 ? title : text.slice(0, PROBE);
  const own = text.slice(0, GAP + sought.length).indexOf(sought);
  const opening = text.slice(own < 0 ? 0 : own + sought.length).slice(0, PROBE);
  let best: { line: Line; score: number } | undefined;
  for (const at of titled.length > 0 ? titled : placesOf(sought, letters, next?.start)) {
    const line = lines[firstIndex(lines, ({ end }) => end > at)] as Line;
    const end = at + sought.length;
    const leadsToText = letters.slice(end, end + GAP + PROBE).includes(opening);
    const isInOrder = !next || line.at < next.at;
    // Each sign outweighs all that follow it.
    const signs = [leadsToText, isInOrder, line.isHeading, line.start === at, line.end === end];
    const score = signs.reduce((sum, holds) => 2 * sum + Number(holds), 0);
    if (!best || score >= best.score) best = { line, score };
  }
  return best?.line;
}

/** Where the letters show what is sought: near a place if they do there, else anywhere. */
function placesOf(sought: string, letters: string, near?: number): number[] {
  const [from, to] = near === undefined ? [0, letters.length] : [Math.max(0, near - REACH), near + REACH];
  const part = letters.slice(from, to);
  const places: number[] = [];
  for (let at = sought ? part.indexOf(sought) : -1; at >= 0 && places.length < MOST_PLACES; ) {
    places.push(from + at);
    at = part.indexOf(sought, at + 1);
  }
  return places.length > 0 || part.length === letters.length ? places : placesOf(sought, letters);
}
