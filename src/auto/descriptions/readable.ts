/** The description of a page's item where no pattern names one: its picture, then its own text. */

import { describe, isVerbatim } from "../../html/describe.ts";
import { escapeText } from "../../html/escape.ts";
import { imageSource } from "../../html/images.ts";
import { LEFT_OUT } from "../../html/styles.ts";
import { type ChildNode, closest, type Element } from "../../html/tree.ts";
import { absolute, targetOf } from "../../layout/targets.ts";
import { Hint } from "../fields/hints.ts";
import { lengthOf, type Outline, type Part, type Piece, textIn } from "../fields/outline.ts";
import { sharing } from "../fields/vote.ts";
import { type Omissions, omissionsOf, runsOf, startOf } from "./omissions.ts";
import { LONGEST_LABEL, type Member } from "./rows.ts";
import { openedBlocks } from "./stacks.ts";

/**
 * What is left out is collapsed, not deleted. Cleaning drops it on the way out, while rules, scripts and `changes`
 * still find every word of the fragment, and identity every link.
 */
const collapsed = (text: string) => `<span style="${LEFT_OUT}">${escapeText(text)}</span>`;

/** In a longer text, a picture belongs where it stands. */
const LONGEST_TEASER = 800;

/** The descriptions of one list's items, as HTML. */
export function readableDescriptions(
  members: readonly Member[],
  isHiddenBySheet: (element: Element) => boolean,
): string[] {
  const allHidden = members.map(({ outline }) => hiddenIn(outline, isHiddenBySheet));
  const omissions = omissionsOf(members, allHidden);
  const pictures = members.map(picturesOf);
  const shared = sharing(pictures, ({ url }) => url);
  return members.map(({ outline, fields, base }, index) => {
    const written = rewrittenText(outline, omissions[index] as Omissions);
    const isTeaser = lengthOf(outline, { from: 0, to: outline.pieces.length }) <= LONGEST_TEASER;
    const hidden = allHidden[index] as Set<Element>;
    const seen = new Set<string>();
    let lead = "";
    for (const { part, url } of pictures[index] ?? []) {
      const isOwn = url === fields.image;
      if (hidden.has(part.element) && !isOwn) continue;
      const isOrnament = !isOwn && (shared(url) >= 0.5 || (part.within & (Hint.author | Hint.icon)) > 0);
      const isBelow = isTeaser && part.from > 0 && !closest(part.element, ({ name }) => name === "figure");
      const leads = isOwn && (isBelow || hidden.has(part.element));
      if (leads && !seen.has(url)) lead = `<p>${describe([part.element], base)}</p>`;
      if (leads || ((isOrnament || seen.has(url)) && !isInText(outline, part))) written.set(part.element, "");
      seen.add(url);
    }
    const isShown = ({ element }: Part) => written.get(element) !== "" && !hidden.has(element);
    // An item that stands alone may be a writer's own text, whose lines are meant.
    const isCard = isTeaser && members.length > 1;
    const opened = openedBlocks(outline, isCard ? (omissions[index] as Omissions).lines : [], isShown);
    for (const { element } of tagsBeforeTags(outline, omissions[index] as Omissions))
      if (!opened.has(element)) written.set(element, `${describe([element], base, written, hidden, opened)},`);
    return lead + describe(outline.nodes, base, written, hidden, opened);
  });
}

/** An item that is hidden as a whole, or in one of its rows, waits for a click such as "Show more". */
function hiddenIn({ nodes, parts, pieces }: Outline, isHiddenBySheet: (element: Element) => boolean): Set<Element> {
  const hidden = new Set<Element>();
  for (const { element, parent, from, to } of parts) {
    const isInside = parent && to - from < pieces.length && !nodes.includes(element);
    if (isInside && (hidden.has(parent.element) || isHiddenBySheet(element))) hidden.add(element);
  }
  return hidden;
}

function picturesOf({ outline, base }: Member): { part: Part; url: string }[] {
  return outline.parts.flatMap((part) => {
    const source = part.element.name === "img" && imageSource(part.element);
    return source ? { part, url: absolute(source, base) } : [];
  });
}

/** As an emoji or a formula is. */
function isInText({ pieces }: Outline, { from, parent }: Part): boolean {
  const before = pieces[from - 1];
  return before !== undefined && before.part === parent && before.text.length > 20;
}

const CHIP = /(?:^|[\s_-])(?:tag|chip|pill|badge|skill|category|genre|keyword|topic|rounded)s?(?:$|[\s_-])/i;

/** The links or chips that another follows with only a space between, so that the two would read as one phrase. */
function tagsBeforeTags(outline: Outline, { reasons }: Omissions): Part[] {
  const isTag = (part: Part) => {
    const { element, parent, link, from } = part;
    const text = textIn(outline, part);
    if (text.length > LONGEST_LABEL || reasons[startOf(outline, from)] || !/^#?\p{L}.*(?<![,;:|/·])$/u.test(text))
      return false;
    if (isVerbatim(element)) return false;
    const isChip = CHIP.test(`${element.attribs.class} ${element.attribs.rel}`);
    return (
      isChip ||
      (link === part && targetOf(element) && !parent?.hasText) ||
      CHIP.test(parent?.element.attribs.class ?? "")
    );
  };
  const last = new Map<Part | undefined, Part>();
  return outline.parts.flatMap((part) => {
    if (part.to === part.from) return [];
    const before = last.get(part.parent);
    last.set(part.parent, part);
    if (before?.to !== part.from || outline.pieces[part.from]?.gap === "\n") return [];
    const { name, attribs } = before.element;
    const isAlike = name === part.element.name && (name !== "a" || attribs.href !== part.element.attribs.href);
    return isAlike && isTag(before) && isTag(part) ? [before] : [];
  });
}

/** The HTML of each text that loses words, or needs a space before it. */
function rewrittenText(outline: Outline, omissions: Omissions): Map<ChildNode, string> {
  const written = new Map<ChildNode, string>();
  outline.pieces.forEach((piece, index) => {
    const start = startOf(outline, index);
    const runs = runsOf(omissions, start, start + piece.text.length);
    const isGlued = index > 0 && isGluedTo(outline.pieces[index - 1], piece, index);
    if (!isGlued && !runs.some(({ isOmitted }) => isOmitted)) return;
    if (closest(piece.node, ({ name }) => name === "pre") || (isGlued && isVerbatim(piece.node))) return;
    let html = isGlued || /^\s/.test(piece.node.data) ? " " : "";
    for (const { text, isOmitted } of runs) html += isOmitted ? collapsed(text) : escapeText(text);
    written.set(piece.node, /\s/.test(piece.node.data.slice(-1)) ? `${html} ` : html);
  });
  return written;
}

/** Two boxes that only the style sheet keeps apart. Emphasis within a word, and the parts of a price, are none. */
function isGluedTo(before: Piece | undefined, { gap, part, text }: Piece, index: number): boolean {
  if (gap || !before?.part || before.part.to > index || !part || part.from < index) return false;
  if (/^su[bp]$/.test(part.element.name) || /^\p{Lu}\p{Ll}$/u.test(before.text + text[0])) return false;
  const isFigure = /^\d/.test(text) && /(?:\d[.,:]|^[.,:\-+#])$/.test(before.text.slice(-2));
  const opens = /[(["“‘'@#/]$/.test(before.text.slice(-1)) || /^\p{Lu}{0,3}\p{Sc}$/u.test(before.text);
  return !isFigure && !opens && !/^[.,:;!?)\]”’'%/]/.test(text);
}
