import { hasWords } from "../../layout/line.ts";
import { readsOn, VAGUE_LABEL } from "../../layout/link-labels.ts";
import { bare } from "../../layout/phrases.ts";
import type { Segment } from "./outline.ts";
import { isWritten, type Passage } from "./passage.ts";

export interface Story extends Segment {
  link?: string;
  /** The link is only a few words in its text. */
  cites: boolean;
  /** Its title and text. */
  text: string;
}

const LONGEST_TEASER = 700;

/** The block with its text, and the link that it stands for. */
export function toStory(block: Segment, passages: readonly Passage[]): Story {
  const own = passages.slice(block.start, block.end);
  const text = own.map((passage) => passage.text).join(" ");
  const isTeaser = text.length <= LONGEST_TEASER;
  const page = block.title.link ?? pageBehind(own, isTeaser);
  // The links in a long text are its references, and none of them is the page that it stands for.
  const cited = page === undefined && isTeaser ? onlyLink(own) : undefined;
  return { ...block, text, link: page ?? cited, cites: cited !== undefined };
}

/** Each story with those of the `others` below it that go on with its text, which must not be lost. */
export function withContinuations(stories: Story[], others: Story[], passages: readonly Passage[]): Story[] {
  const byStart = new Map(others.map((block) => [block.start, block]));
  return stories.map((story) => {
    let { end } = story;
    for (let next = byStart.get(end); next && continues(next, story, passages); next = byStart.get(end)) end = next.end;
    return toStory({ ...story, end }, passages);
  });
}

/** It has no link of its own, and neither a rule, a greater title nor a colour sets it off. */
function continues({ title, link, cites, start, at, section }: Story, above: Story, passages: readonly Passage[]) {
  const isSetOff =
    passages.slice(start, at + 1).some(({ line }) => line.ruled) ||
    passages[at]?.line.runs[0]?.background !== passages[above.at]?.line.runs[0]?.background;
  return (!link || cites) && !isSetOff && section === above.section && title.rank <= above.title.rank;
}

const webLinks = (passages: readonly Passage[]) =>
  passages.flatMap(({ links }) => links).filter(({ href }) => /^https?:/i.test(href));

/** The page to which a story sends its reader, by a button, a closing link or its source. */
function pageBehind(passages: readonly Passage[], isTeaser: boolean): string | undefined {
  const more = webLinks(passages).findLast(({ label }) => readsOn(label));
  if (more) return more.href;
  const closing = closingLink(passages);
  if (closing && (isTeaser || VAGUE_LABEL.test(bare(closing.label)))) return closing.href;
  return isTeaser ? passages.flatMap(sourceIn)[0] : undefined;
}

/** A link that has the last line nearly to itself. */
function closingLink(passages: readonly Passage[]): Passage["links"][number] | undefined {
  const last = passages.findLast(isWritten);
  if (last?.links.length !== 1) return undefined;
  return webLinks([last]).find(({ label }) => hasWords(label) && last.text.length <= label.length + 20);
}

/** A source is named in brackets at the end of a paragraph, or by its URL on a line of its own. */
function sourceIn(passage: Passage): string[] {
  const { text } = passage;
  return webLinks([passage]).flatMap(({ label, href }) => {
    const isSource = /^https?:/.test(label)
      ? text === label
      : /[)\]]$/.test(text) && [`(${label})`, `[${label}]`].some((end) => text.endsWith(end));
    return isSource ? href : [];
  });
}

function onlyLink(passages: readonly Passage[]): string | undefined {
  const targets = new Set(webLinks(passages).flatMap(({ label, href }) => (label ? href : [])));
  return targets.size === 1 ? [...targets][0] : undefined;
}
