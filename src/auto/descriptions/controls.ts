/** What a page puts into a row for its visitors to click or to find their way by. It says nothing of the item. */

import { ACTION, LISTING } from "../../layout/targets.ts";
import { Hint } from "../fields/hints.ts";
import { CALL_TO_ACTION, COMMENTS, IMPERATIVE, READ_MORE } from "../fields/labels.ts";
import { holds, isInProse, type Part, type Piece, type Range, textIn } from "../fields/outline.ts";
import { LONGEST_LABEL, MOST_ITEMS, type Row, urlOf } from "./rows.ts";

const KINDS = [isButton, isCall, isStatistic, isInMenu, isSwitchedOff, isInPager, isOrdinal, isNewBadge];

export function controlsOf(row: Row): Range[] {
  const { outline } = row;
  const single = outline.pieces.flatMap((piece, from) => {
    const { part, line } = piece;
    if (!part || !KINDS.some((isOfKind) => isOfKind(piece, part, row))) return [];
    const box = part.link ?? part;
    const isFollowed = line.to > box.to + 1 || (line.to > box.to && /^\p{L}/u.test(outline.pieces[box.to]?.text ?? ""));
    return isFollowed && isInProse(outline, box) ? [] : [{ from, to: from + 1 }];
  });
  return [...single, ...pageLinksOf(row)];
}

const FIGURES = /[\d\p{Sc}]/u;
const DISCUSSION = /comment|dis[ck]uss|thread|forums?(?![a-z])|topic/i;
const FILE = /\bpdf\b|\.(?:docx?|xlsx?|epub|zip|gz|mp[34]|torrent)\b|^magnet:/i;

/** Whether a link leads to a discussion, a file or a category, which a reader may want whatever it is called. */
export function isReference(text: string, url: string | undefined, row: Row): boolean {
  return url !== undefined && (LISTING.test(url) || leadsToMore(text, url, row));
}

function leadsToMore(text: string, url: string, { fields: { link: own = "" } }: Row): boolean {
  if (url !== own && COMMENTS.test(text)) return true;
  if (url.split("#")[0] === own.split("#")[0]) return false;
  return FILE.test(url) || (DISCUSSION.test(`${url} ${text}`) && !DISCUSSION.test(own));
}

const STATED = /price|cost|location|venue|place|city|address|status|stock|availab|sold|compan|employer|brand|author/i;

/** Whether the markup calls it a fact of the item, which it is even on a day when all items agree. */
export const isStated = (part: Part) => boxOf(part, STATED) !== undefined;

function isButton(piece: Piece, part: Part, row: Row): boolean {
  const { link, within } = part;
  const { fields, base, repetition } = row;
  const { title = "", link: own = "" } = fields;
  // Screen readers are told "Read more about" and the title.
  const isAboutTitle = title.length > 12 && piece.text.length > title.length && piece.text.includes(title);
  const text = isAboutTitle ? piece.text.replace(title, "").trim() : piece.text;
  if (text.length > LONGEST_LABEL) return false;
  const hasFigures = FIGURES.test(text);
  if (within & Hint.unseen) return !hasFigures;
  const isRepeated = repetition(piece) >= MOST_ITEMS;
  const isStyled = (within & Hint.button) > 0;
  if (!hasFigures && isScripted(part, piece, row)) return true;
  const saysMore = READ_MORE.test(text);
  // A script makes a button of any element.
  const isAlone = part.to - part.from === 1 && piece.line.to === part.to;
  if (!link) return !hasFigures && (isStyled ? isRepeated || saysMore : isRepeated && saysMore && isAlone);

  const url = urlOf(link, base);
  if (!url) return !hasFigures && (isRepeated || isStyled);
  const isOwn = url.split("#")[0] === own.split("#")[0];
  if (leadsToMore(text, url, row)) return false;
  if (saysMore && (isOwn || isRepeated)) return true;
  // Such as "12 reviews", which leads to a part of the item's page.
  if (hasFigures) return isOwn && url !== own && /^\(?\d+ \p{L}+\)?$/u.test(text);
  // In a card that is all one link, what the items repeat may be any label.
  if (link.to - link.from > 2) return isRepeated && isStyled;
  return (isOwn && isStyled) || (isRepeated && (isStyled || repetition(piece, url) < MOST_ITEMS / 2));
}

/** An anchor that only a script gives a use. Right after a figure, it may be its unit. */
function isScripted(inner: Part, piece: Piece, { outline, base, repetition }: Row): boolean {
  const { line } = piece;
  let part: Part | undefined = inner;
  while (part && part.element.name !== "a") part = part.parent;
  if (!part || part.from < line.from || part.to > line.to || repetition(piece) < 1) return false;
  const { href, name, id } = part.element.attribs;
  // A place on the page that all rows lead to is no place.
  if (href)
    return href[0] === "#" && repetition(piece, urlOf(part, base)) === 1 && part.to - part.from === line.to - line.from;
  const before = part.from > line.from ? (outline.pieces[part.from - 1]?.text ?? "") : "";
  return !name && !id && !FIGURES.test(before.slice(-1) + textIn(outline, part));
}

const BOARD = /(?<![a-z])(?:forums?|(?:show|view)?threads?|(?:view|show)?topic|discussion)(?![a-z])/i;
const TALLY =
  /(?:^|[\s_-]|forum|thread|topic|post)(?:stat(?:istic)?s|views|replies|(?:view|reply|post)s?[_-]?count)(?:_\d)?(?:\s|$)/i;
/** Elsewhere the "stats" of a house or a player are what the item is about. */
const TALLY_OF_A_POST = /(?:forum|thread|topic|post|discussion)[_-]*stat(?:istic)?s(?![a-z])/i;
const NUMBER = /^\d[\d.,\s]*[km]?$/i;

/** A forum's counts. Its classes are English where its words are not, and its replies and views fill a cell each. */
function isStatistic(piece: Piece, part: Part, { outline, fields, base, repetition }: Row): boolean {
  const { text } = piece;
  if (text.length > LONGEST_LABEL || !(/\d/.test(text) || repetition(piece) >= MOST_ITEMS)) return false;
  const isBoard = BOARD.test(fields.link ?? "");
  const url = urlOf(part.link, base);
  if (part.within & Hint.date || (!isBoard && url && url !== fields.link)) return false;
  const box = boxOf(part, isBoard ? TALLY : TALLY_OF_A_POST);
  const all = box ? textIn(outline, box) : "";
  if (all.length <= 2 * LONGEST_LABEL && /\d/.test(all) && !/\p{Sc}/u.test(all)) return !isStated(part);
  if (!isBoard || !NUMBER.test(text) || isStated(part)) return false;
  const cells = outline.parts.filter((cell) => cell.element.name === "td" && NUMBER.test(textIn(outline, cell)));
  const cell = cells.find((each) => holds(each, part));
  return cell !== undefined && cells.some((other) => other.from === cell.to || other.to === cell.from);
}

/** "Book now", but not the "Book" of a catalogue: a verb that may be a noun needs a button, or a link that acts. */
function isCall(piece: Piece, part: Part, { outline, fields, base, repetition }: Row): boolean {
  const { text, line } = piece;
  if (text.length > LONGEST_LABEL || !IMPERATIVE.test(text) || DISCUSSION.test(text)) return false;
  // A link around a whole card makes no button of each word in it.
  const link = part.link && part.link.to - part.link.from <= 2 ? part.link : undefined;
  const isStyled = (part.within & Hint.button) > 0;
  const whole = textIn(outline, link ?? (isStyled ? part : line));
  const url = urlOf(link, base);
  if (url && (FILE.test(url) || LISTING.test(url))) return false;
  if (!link && !isStyled)
    return (
      CALL_TO_ACTION.test(text) && repetition(piece) >= MOST_ITEMS && part.to - part.from === 1 && !FIGURES.test(whole)
    );
  const acts = !url || ACTION.test(url) || (url.split("#")[0] === fields.link && repetition(piece) > 0);
  return !FIGURES.test(whole) && (acts || CALL_TO_ACTION.test(text) || (isStyled && repetition(piece, url) === 0));
}

/** The nearest part around a piece whose classes or role match. The row's own describe the item. */
function boxOf(inner: Part, names: RegExp): Part | undefined {
  for (let part = inner; part.parent; part = part.parent) {
    const { class: classes = "", role = "" } = part.element.attribs;
    if (names.test(`${classes} ${role}`)) return part;
  }
  return undefined;
}

const MENU =
  /(?:^|\s)(?:menu|popup-?body|(?:drop-?down|context|action)s?[_-]*(?:menu|content)|sharedaddy|add(?:this|toany)\S*|(?:(?!tag-|category-)\S+[_-])?shar(?:e|ing)(?:[_-]*(?:b[uot]|bar|link|icon|this|tool|wrap|list)\S*)?)(?:\s|$)/i;

/** The entries of a pop-up menu or a share box, and its heading. A menu of files, tags or prices stays. */
function isInMenu({ text }: Piece, part: Part, { outline, base }: Row): boolean {
  if (text.length > LONGEST_LABEL || FIGURES.test(text) || COMMENTS.test(text)) return false;
  const isEntry = part.link || part.within & Hint.button || IMPERATIVE.test(text);
  const box = isEntry ? boxOf(part, MENU) : undefined;
  if (!box || box.to - box.from === outline.pieces.length) return false;
  const url = urlOf(part.link, base) ?? "";
  return ACTION.test(url) || !(FILE.test(`${text} ${url}`) || /[/?&](?:tags?|categor\w+)[/=]/.test(url));
}

/** A class with a breakpoint, as in "hidden md:block", shows it again. */
const HIDDEN = /^(?!.*(?::|\bd-\w\w-|visible))(?:.*\s)?(?:hidden|hide|d-none)\s/;

/** What the template holds ready in every row and does not show, such as "Added to your basket". */
function isSwitchedOff(piece: Piece, part: Part, { outline, repetition }: Row): boolean {
  if (repetition(piece) < MOST_ITEMS || part.link || /\p{Sc}/u.test(piece.text)) return false;
  // The page may show an icon in place of the label, and a number needs one or the other.
  if (/^[\d.,]+$/.test(outline.pieces[part.to]?.text ?? "")) return false;
  // A longer box is a panel of details that a click opens.
  const box = boxOf(part, HIDDEN);
  return box !== undefined && box.to - box.from === 1;
}

function isOrdinal(piece: Piece, { within }: Part, { outline, isNumbered }: Row): boolean {
  return isNumbered && piece === outline.pieces[0] && !(within & Hint.date);
}

const NEW =
  /^[[(]?(?:new(?: product| arrival| in)?|neu|nouveau|nouveauté|nuevo|novo|nuovo|novità|nieuw|nowość|новинка|новое|新着|新)[!！)\]]{0,2}$/i;
const BADGE = /badge|ribbon|sticker|flag|(?:^|[\s_-])new(?:$|[\s_-])/i;

/** It would go on saying so for ever. The condition of goods stays. */
function isNewBadge({ text }: Piece, part: Part, { outline, isAmongUsed }: Row): boolean {
  if (!NEW.test(text) || part.to - part.from > 1 || isAmongUsed || boxOf(part, /condition/i)) return false;
  if (/(?:[:：]|condition)$/i.test(outline.pieces[part.from - 1]?.text ?? "")) return false;
  return /^\P{Ll}+$|!/u.test(text) || boxOf(part, BADGE) !== undefined;
}

const PAGED = /[?&;/_-](?:page|pg|start|st|offset|seite|pagina)[=/_-]?\d+/i;
const PAGER =
  /^[\p{P}\s\d]*(?:(?:go to |jump to |last |gehe zu |letzte )?(?:pages?|seiten?|p[aá]ginas?|страниц[аы])|last|next|all)?[\p{P}\s]*$/iu;

function isInPager({ text }: Piece, part: Part): boolean {
  return (
    text.length < 20 &&
    PAGER.test(text) &&
    boxOf(part, /pagination|\bpag(?:er|ing)\b|page-?(?:nav|jump)/i) !== undefined
  );
}

/** Where no class marks them: "Pages: 1 2 … 9", from a number that leads to a later page out to the marks and the label around it. */
function pageLinksOf({ outline: { pieces }, base }: Row): Range[] {
  const runs: Range[] = [];
  for (let at = 0; at < pieces.length; at++) {
    const { text, part, line } = pieces[at] as Piece;
    if (!/^\d{1,4}$/.test(text) || !PAGED.test(urlOf(part?.link, base) ?? "")) continue;
    const belongs = (piece?: Piece) =>
      piece &&
      piece.text.length < 20 &&
      PAGER.test(piece.text) &&
      (piece.part?.link || (piece.line === line && !/^\d+$/.test(piece.text)));
    let [from, to] = [at, at + 1];
    while (belongs(pieces[from - 1])) from--;
    while (belongs(pieces[to])) to++;
    // One number alone cites a page.
    if (pieces.slice(from, to).filter((piece) => piece.part?.link).length > 1) runs.push({ from, to });
    at = to - 1;
  }
  return runs;
}
