/** The description of a page's item where no pattern names one: its picture, then its own text. */

import { groupBy } from "../../base/groups.ts";
import { describe } from "../../html/describe.ts";
import { escapeText } from "../../html/escape.ts";
import { imageSource } from "../../html/images.ts";
import { startTag } from "../../html/serialize.ts";
import { LEFT_OUT } from "../../html/styles.ts";
import type { ChildNode, Element } from "../../html/tree.ts";
import { Hint } from "../../layout/hints.ts";
import type { Layout } from "../../layout/layout.ts";
import { absolute, targetOf } from "../../layout/targets.ts";
import { type ShareOf, sharing } from "../fields/vote.ts";
import { omitOwn, omitTemplate, type PhrasedItem } from "./omissions.ts";
import { around, contentsOf, isClassed, LONGEST_LABEL, type Phrase } from "./phrases.ts";
import { openedBlocks } from "./stacks.ts";

type Undescribed = Omit<PhrasedItem, "phrases"> & { layout: Layout };

/** In a longer text, pictures and lines belong where they stand. */
const LONGEST_TEASER = 800;
/** Fewer items may agree by chance. */
const LONG_LIST = 5;

/** For each of one list's items, a function that writes its description as HTML. */
export function describers(list: readonly Undescribed[], isHiddenBySheet: (element: Element) => boolean) {
  const drafts = list.map((item) => draftOf(item, isHiddenBySheet));
  const shareOf = sharing(drafts.map(({ values }) => values));
  return drafts.map((draft) => () => htmlOf(draft, shareOf, list.length));
}

type Draft = ReturnType<typeof draftOf>;

/** All that can be told of an item without its list, and the `values` that are compared with the other items'. */
function draftOf(
  { layout, fields, date, base, language }: Undescribed,
  isHiddenBySheet: (element: Element) => boolean,
) {
  const { phrases, shown, hidden } = contentsOf(layout, isHiddenBySheet);
  const item = { phrases, fields, date, base, language };
  const labels = omitOwn(item);
  const pictures = shown.filter(({ element }) => element.name === "img");
  const urls = pictures.map(({ element }) => absolute(imageSource(element) ?? "", base));
  const values = [...labels.flatMap(({ words, url }) => [words, `${url} ${words}`]), ...urls];
  return { item, layout, shown, pictures, hidden, labels, urls, values };
}

function htmlOf(
  { item, layout, shown, pictures, hidden, labels, urls }: Draft,
  shareOf: ShareOf,
  size: number,
): string {
  const { phrases, fields, base } = item;
  omitTemplate(item, labels, shareOf, size >= LONG_LIST);
  const written = rewrittenText(phrases);
  const isTeaser = phrases.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_TEASER;
  const isImageHidden = hidden.size > 0 && fields.image && !urls.includes(fields.image);
  let lead = isImageHidden ? `<p>${startTag("img", { src: fields.image ?? "" })}</p>` : "";
  pictures.forEach((block, at) => {
    const [url = "", before] = [urls[at], layout.runs[block.from - 1]];
    const [isOwn, isCopy] = [url === fields.image, urls.indexOf(url) !== at];
    const leads = isOwn && !isCopy && isTeaser && before && !around(block, ({ name }) => name === "figure");
    if (leads) lead = `<p>${describe([block.element], base)}</p>`;
    const isOrnament = !isOwn && (shareOf(url) >= 0.5 || block.within & Hint.icon);
    // As an emoji or a formula is.
    const isInText = before && before.block === block.parent && before.text.length > 20;
    if (leads || ((isOrnament || isCopy) && !isInText)) written.set(block.element, "");
  });
  // An item that stands alone may be a writer's own text, whose lines are meant.
  const left = shown.filter(({ element }) => written.get(element) !== "");
  const opened = isTeaser && size > 1 ? openedBlocks(phrases, left) : undefined;
  for (const tag of tagsBeforeTags(phrases))
    if (!opened?.has(tag)) written.set(tag, `${describe([tag], base, written, hidden)},`);
  return lead + describe(layout.root.element.children, base, written, hidden, opened);
}

const CHIP = /tag|chip|pill|badge|categor|rounded/i;

/** The links or chips that another follows with only a space between, so that the two would read as one phrase. */
function tagsBeforeTags(phrases: readonly Phrase[]): Element[] {
  const isTag = (phrase: Phrase) =>
    !phrase.isOmitted &&
    !phrase.isCode &&
    phrase.line.every(({ block, text }) => block !== phrase.block.parent && text.length <= LONGEST_LABEL) &&
    /^#?\p{L}.*(?<![,;:])$/u.test(phrase.text) &&
    ((phrase.link === phrase.block && targetOf(phrase.block.element)) || isClassed(phrase, CHIP));
  return phrases.flatMap((phrase, at) => {
    const [{ block, line }, next] = [phrase, phrases[at + 1]];
    const areSiblings = next?.line === line && block !== next.block && block.parent === next.block.parent;
    return areSiblings && isTag(phrase) && isTag(next) ? [block.element] : [];
  });
}

/**
 * The HTML of each text that loses words, or gains a space or a colon. What is left out is collapsed, not deleted:
 * cleaning drops it on the way out, while rules, scripts and `changes` still find every word of the fragment.
 */
function rewrittenText(phrases: readonly Phrase[]): Map<ChildNode, string> {
  const rewrite = (phrase: Phrase) => {
    const html = escapeText(phrase.isCode ? phrase.written : phrase.written.replace(/[ \t\n]{2,}/g, " "));
    const words = phrase.isOmitted && html.trim();
    return words ? html.replace(words, () => `<span style="${LEFT_OUT}">${words}</span>`) : html;
  };
  const written = new Map<ChildNode, string>();
  for (const [node, all] of groupBy(phrases, ({ run }) => run.node))
    if (all.some((phrase) => phrase.isOmitted || phrase.written !== node.data))
      written.set(node, all.map(rewrite).join(""));
  return written;
}
