/** The description of a page's item where no pattern names one: its picture, then its own text. */

import { groupBy } from "../../base/groups.ts";
import { describe } from "../../html/describe.ts";
import { escapeText } from "../../html/escape.ts";
import { imageSource } from "../../html/images.ts";
import { LEFT_OUT } from "../../html/styles.ts";
import type { ChildNode, Element } from "../../html/tree.ts";
import { absolute } from "../../layout/targets.ts";
import { markOmissions, type PhrasedItem, sharesAmong } from "./omissions.ts";
import { isClassed, itemTextOf, LONGEST_LABEL, type Phrase } from "./phrases.ts";
import { openedBlocks } from "./stacks.ts";

export type Undescribed = Omit<PhrasedItem, "phrases"> & { nodes: readonly ChildNode[] };

/** In a longer text, pictures and lines belong where they stand. */
const LONGEST_TEASER = 800;
const ICON = /icon|avatar|badge|rating|flag/i;

/** The descriptions of one list's items, as HTML. */
export function descriptionsOf(list: readonly Undescribed[], isHiddenBySheet: (element: Element) => boolean): string[] {
  const items = list.map((item) => ({ ...itemTextOf(item.nodes, isHiddenBySheet), ...item }));
  markOmissions(items);
  const urls = items.map(({ pictures, base }) =>
    pictures.map(({ element }) => absolute(imageSource(element) ?? "", base)),
  );
  const shareOf = sharesAmong(urls);
  return items.map(({ nodes, phrases, pictures, hidden, fields, base }, index) => {
    const written = rewrittenText(phrases);
    const isTeaser = phrases.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_TEASER;
    let lead = "";
    for (const [at, { element, within, follows }] of pictures.entries()) {
      const url = urls[index]?.[at] ?? "";
      const [isOwn, isCopy] = [url === fields.image, urls[index]?.indexOf(url) !== at];
      const leads = isOwn && !isCopy && isTeaser && follows && !within.some(({ name }) => name === "figure");
      if (leads) lead = `<p>${describe([element], base)}</p>`;
      const isOrnament = !isOwn && (shareOf(url) >= 0.5 || isClassed({ within: [element, ...within] }, ICON));
      // As an emoji or a formula is.
      const isInText = follows && follows.within[0] === within[0] && follows.text.length > 20;
      if (leads || ((isOrnament || isCopy) && !isInText)) written.set(element, "");
    }
    // An item that stands alone may be a writer's own text, whose lines are meant.
    const isCard = isTeaser && items.length > 1;
    const opened = isCard ? openedBlocks(phrases, (element) => written.get(element) === "") : undefined;
    for (const tag of tagsBeforeTags(phrases))
      if (!opened?.has(tag)) written.set(tag, `${describe([tag], base, written, hidden)},`);
    return lead + describe(nodes, base, written, hidden, opened);
  });
}

const CHIP = /tag|chip|pill|badge|categor|rounded/i;

/** The links or chips that another follows with only a space between, so that the two would read as one phrase. */
function tagsBeforeTags(phrases: readonly Phrase[]): Element[] {
  const isTag = (phrase?: Phrase) =>
    phrase &&
    !phrase.isOmitted &&
    phrase.line.every(({ within, text }) => within.length >= phrase.within.length && text.length <= LONGEST_LABEL) &&
    /^#?\p{L}.*(?<![,;:])$/u.test(phrase.text) &&
    (phrase.within[0]?.name === "a" || isClassed(phrase, CHIP));
  return phrases.flatMap((phrase, at) => {
    const next = phrases[at + 1];
    const [tag, other] = [phrase.within[0], next?.within[0]];
    const areSiblings = tag && next?.line === phrase.line && tag !== other && tag.parent === other?.parent;
    return areSiblings && !phrase.isCode && isTag(phrase) && isTag(next) ? [tag] : [];
  });
}

/**
 * The HTML of each text that loses words, or gains a space or a colon. What is left out is collapsed, not deleted:
 * cleaning drops it on the way out, while rules, scripts and `changes` still find every word of the fragment.
 */
function rewrittenText(phrases: readonly Phrase[]): Map<ChildNode, string> {
  const htmlOf = (phrase: Phrase) => {
    const html = escapeText(phrase.isCode ? phrase.written : phrase.written.replace(/[ \t\n]{2,}/g, " "));
    return phrase.isOmitted ? html.replace(/\S(?:.*\S)?/s, `<span style="${LEFT_OUT}">$&</span>`) : html;
  };
  const written = new Map<ChildNode, string>();
  for (const [node, all] of groupBy(phrases, ({ node }) => node))
    if (all.some((phrase) => phrase.isOmitted || phrase.written !== node.data))
      written.set(node, all.map(htmlOf).join(""));
  return written;
}
