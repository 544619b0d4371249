/**
 * What people wrote in turn: the comments under an article, and the posts of a thread. Weights judge a line at a time,
 * and by shares of the page, so they let comments outweigh a short article and treat a thread's posts unalike.
 */
import { groupBy } from "../../base/groups.ts";
import { isNamedBody } from "../../layout/cues.ts";
import { ancestorsOf, type Block, holds, type Layout } from "../../layout/layout.ts";
import { endsSentence } from "../../layout/line.ts";
import type { PageLine } from "../../layout/page-lines.ts";

/** A whole name, since `comments-open` may be said of the article itself. */
const COMMENTS = /^(?:(?:post|article)[-_]?)?comment(?:s|s?[-_]*(?:area|list|section|container|wrap(?:per)?|thread))$/i;
const SPEAKER = /user(?:[-_]?name)?(?![\w-])|author|nick|poster/i;
const DATELINE = /\b(?:date|time)/i;
const LONGEST_LABEL = 40;

/** Where no article says anything before them, the comments are what the page is for, and stay. */
export function withoutComments({ blocks, title }: Layout, lines: PageLine[], isDeclaredArticle: boolean): PageLine[] {
  const opening = lines.find(
    ({ block, text }) => title && block.start >= title.end && !block.margin && endsSentence(text),
  );
  if (!title || !opening) return lines;
  const around = ancestorsOf(opening.block);
  if (!isDeclaredArticle && !around.some(({ element }) => element.name === "article")) return lines;
  // A forum may mark up a thread's first post as an article, and its replies as comments.
  if (around.some(({ element: { attribs } }) => /forum|thread/i.test(`${attribs.class} ${attribs.id}`))) return lines;
  const isComments = ({ classes, element }: Block) =>
    [...classes, element.attribs.id ?? ""].some((name) => COMMENTS.test(name));
  if (around.some((block) => isComments(block) && !holds(block, title))) return lines;
  const inComments: boolean[] = [];
  for (const block of blocks)
    inComments.push(inComments[block.parent?.start ?? -1] || (block.start >= opening.block.end && isComments(block)));
  return lines.filter(({ block }) => !inComments[block.start]);
}

/** The chosen lines with the speaker of every post, and without the labels that most posts bear. */
export function tidyThread(lines: PageLine[], places: number[], chosen: PageLine[]): PageLine[] {
  const slots = groupsOf(lines, ({ block }) => places[block.start]).filter(
    (slot) => slot.length > 1 && slot.every(({ length }) => length <= LONGEST_LABEL),
  );
  const speakers = slots.filter((slot) => slot.every(isSpeaker));
  if (speakers.length === 0) return chosen;
  const kept = new Set(chosen);
  const posts = Math.max(...speakers.map(({ length }) => length));
  const labels = slots
    .flatMap((slot) => groupsOf(slot, labelOf))
    .filter(({ length }) => length > Math.max(1, posts / 2));
  for (const line of labels.flat()) kept.delete(line);
  for (const line of speakers.flat()) if (!line.block.margin) kept.add(line);
  return lines.filter((line) => kept.has(line));
}

function isSpeaker({ block, length }: PageLine): boolean {
  // The name may be on a wrapper, which holds no more than some spaces besides.
  return [block, ...ancestorsOf(block).slice(0, 2)].some(
    ({ element: { attribs }, text }) =>
      text <= length + 4 && SPEAKER.test(`${attribs.class} ${attribs.itemprop} ${attribs.rel}`),
  );
}

/** The first word of "Posts: 12" or "Joined May 2019", or all of "Senior member". A post's own date and words have none. */
function labelOf({ text, block: { element } }: PageLine): string | undefined {
  const isOwn =
    element.name === "p" || isNamedBody(element) || DATELINE.test(`${element.name} ${element.attribs.class}`);
  return isOwn || /[.!?]$/.test(text) ? undefined : (text.match(/^\p{L}+(?=.*[:\d])/u)?.[0] ?? text);
}

function groupsOf(lines: PageLine[], keyOf: (line: PageLine) => string | number | undefined): PageLine[][] {
  return [...groupBy(lines, keyOf).values()];
}
