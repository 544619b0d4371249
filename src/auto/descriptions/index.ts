/** The description of a page's item where no pattern names one: its picture, then its own text. */

import { groupBy, tally } from "../../base/groups.ts";
import { afresh, type Remember } from "../../base/memo.ts";
import { describe } from "../../html/describe.ts";
import { escapeText } from "../../html/escape.ts";
import { imageSource } from "../../html/images.ts";
import { startTag, toHtml } from "../../html/serialize.ts";
import { LEFT_OUT } from "../../html/styles.ts";
import { type ChildNode, type Element, elementsIn } from "../../html/tree.ts";
import { Hint } from "../../layout/hints.ts";
import type { Layout } from "../../layout/layout.ts";
import { absolute, targetOf } from "../../layout/targets.ts";
import { omitCounters, omitFields, omitMarks, type PhrasedItem } from "./omissions.ts";
import { isClassed, itemTextOf, LONGEST_LABEL, type Phrase } from "./phrases.ts";
import { openedBlocks } from "./stacks.ts";
import { type ShareOf, templateOf } from "./template.ts";

export type Undescribed = Omit<PhrasedItem, "phrases"> & { layout: Layout; remember?: Remember };

/** In a longer text, pictures and lines belong where they stand. */
const LONGEST_TEASER = 800;
/** Fewer items may agree by chance. */
const LONG_LIST = 5;

/** The descriptions of one list's items, as HTML. */
export function descriptionsOf(list: readonly Undescribed[], isHiddenBySheet: (element: Element) => boolean): string[] {
  const items = list.map((item) => {
    const { layout, date, remember = afresh } = item;
    const inputs = item.remember && [date, toHtml(elementsIn(layout.root.element.children, isHiddenBySheet))];
    let draft: Draft | undefined;
    const drafted = () => (draft ??= draftOf(item, isHiddenBySheet));
    return { drafted, remember, inputs, values: remember("values", inputs, () => drafted().values) };
  });
  const counts = tally(items.flatMap(({ values }) => values));
  const shareOf = (value: string) => ((counts.get(value) ?? 1) - 1) / Math.max(1, list.length - 1);
  const size = Math.min(list.length, LONG_LIST);
  return items.map(({ drafted, remember, inputs, values }) =>
    remember("description", inputs && [inputs, size, values.map(shareOf)], () => htmlOf(drafted(), shareOf, size)),
  );
}

type Draft = ReturnType<typeof draftOf>;

/** All that can be told of an item without its list. */
function draftOf(undescribed: Undescribed, isHiddenBySheet: (element: Element) => boolean) {
  const item = { ...itemTextOf(undescribed.layout, isHiddenBySheet), ...undescribed };
  omitFields(item);
  omitCounters(item);
  const urls = item.pictures.map(({ block }) => absolute(imageSource(block.element) ?? "", item.base));
  const { values, omitTemplate } = templateOf(item);
  return { item, urls, omitTemplate, values: [...new Set([...values, ...urls])] };
}

function htmlOf({ item, urls, omitTemplate }: Draft, shareOf: ShareOf, size: number): string {
  const { layout, phrases, pictures, hidden, fields, base } = item;
  omitTemplate(shareOf, size === LONG_LIST);
  omitMarks(phrases);
  const written = rewrittenText(phrases);
  const isTeaser = phrases.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_TEASER;
  const isImageHidden = hidden.size > 0 && fields.image && !urls.includes(fields.image);
  let lead = isImageHidden ? `<p>${startTag("img", { src: fields.image ?? "" })}</p>` : "";
  for (const [at, { block, within, follows }] of pictures.entries()) {
    const { element } = block;
    const url = urls[at] ?? "";
    const [isOwn, isCopy] = [url === fields.image, urls.indexOf(url) !== at];
    const leads = isOwn && !isCopy && isTeaser && follows && !within.some(({ name }) => name === "figure");
    if (leads) lead = `<p>${describe([element], base)}</p>`;
    const isOrnament = !isOwn && (shareOf(url) >= 0.5 || block.within & Hint.icon);
    // As an emoji or a formula is.
    const isInText = follows && follows.within[0] === within[0] && follows.text.length > 20;
    if (leads || ((isOrnament || isCopy) && !isInText)) written.set(element, "");
  }
  // An item that stands alone may be a writer's own text, whose lines are meant.
  const opened = isTeaser && size > 1 ? openedBlocks(phrases, (element) => written.get(element) === "") : undefined;
  for (const tag of tagsBeforeTags(phrases))
    if (!opened?.has(tag)) written.set(tag, `${describe([tag], base, written, hidden)},`);
  return lead + describe(layout.root.element.children, base, written, hidden, opened);
}

const CHIP = /tag|chip|pill|badge|categor|rounded/i;

/** The links or chips that another follows with only a space between, so that the two would read as one phrase. */
function tagsBeforeTags(phrases: readonly Phrase[]): Element[] {
  const isTag = (phrase?: Phrase) =>
    phrase &&
    !phrase.isOmitted &&
    phrase.line.every(({ within, text }) => within.length >= phrase.within.length && text.length <= LONGEST_LABEL) &&
    /^#?\p{L}.*(?<![,;:])$/u.test(phrase.text) &&
    ((phrase.link && phrase.link === phrase.within[0] && targetOf(phrase.link)) || isClassed(phrase, CHIP));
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
  const rewrite = (phrase: Phrase) => {
    const html = escapeText(phrase.isCode ? phrase.written : phrase.written.replace(/[ \t\n]{2,}/g, " "));
    return phrase.isOmitted ? html.replace(/\S(?:.*\S)?/s, `<span style="${LEFT_OUT}">$&</span>`) : html;
  };
  const written = new Map<ChildNode, string>();
  for (const [node, all] of groupBy(phrases, ({ run }) => run.node))
    if (all.some((phrase) => phrase.isOmitted || phrase.written !== node.data))
      written.set(node, all.map(rewrite).join(""));
  return written;
}
