/** Turns a click on a page into the `<example>` and `<not>` elements that have the effect which the user asked for. */

import { inferFields } from "../../auto/fields/index.ts";
import { chooseList, lookNow } from "../../auto/lists/choice.ts";
import { structureAround } from "../../auto/lists/index.ts";
import { gist, hasLook, writeLook } from "../../auto/lists/look.ts";
import { headOf, headsOf, type Member, membersOf } from "../../auto/lists/structure.ts";
import { lookApart } from "../../auto/lists/unlike.ts";
import { textOf } from "../../html/text.ts";
import { closest, type Element, elementsIn, isTag, originalOf } from "../../html/tree.ts";
import { canonicalLink, resolveUrl } from "../../html/url.ts";
import type { Region } from "../../layout/layout.ts";
import type { Document, Example, Span, Structure } from "../../model/index.ts";
import type { Corrected, Correction, Target, Taught } from "../../model/inspection.ts";
import { clip, spanOf } from "../../patterns/clip.ts";
import { openPage } from "../../patterns/page.ts";
import { pageRegion } from "../../patterns/region.ts";

export interface PageTask {
  document: Document;
  taught: Taught;
  /** The item's own selector, which lives on as an example's look. */
  written?: Structure;
  /** The ranges of the present items. */
  members: Span[][];
  correction: Correction;
  target: Target;
}

/** The items as they are before the click. */
interface Present extends Taught {
  region: Region;
  rows: Member[];
  /** The lists that they come from: one for each example, or else the only one. */
  lists: (Structure | undefined)[];
  /** Detection finds them without an example. */
  isDetected: boolean;
}

const LONGEST_TITLE = 120;
const MOST_COMPARED = 12;
const UNTITLED = { refusal: "That has no text to recognise it by. Click an item that has a title." };

export function correctPage({ document, taught, written, members, correction, target }: PageTask): Corrected {
  const page = openPage(document, true);
  const region = pageRegion(page, document);
  const rows = members.map((spans) => clip(page, spans).filter(isTag).map(originalOf)).filter(({ length }) => length);
  const element = "at" in target ? elementAt(target.at, region) : headOf(rowOnCard(target, rows, region));
  if (!element) return { refusal: "That is not found in the source. Click it there." };
  if (correction === "only") return withItem(element, presentOf([], { examples: [], nots: [] }, undefined, region));
  const present = presentOf(rows, taught, written, region);
  return correction === "item" ? withItem(element, present) : withoutItem(element, present);
}

function presentOf(rows: Member[], taught: Taught, written: Structure | undefined, region: Region): Present {
  const present = { ...taught, region, rows, isDetected: false };
  if (taught.examples.length > 0) return { ...present, lists: taught.examples.map((each) => lookNow(each, region)) };
  const typical = headOf(rows[rows.length >> 1]);
  if (!typical) return { ...present, lists: [] };
  if (written) return { ...present, lists: [written] };
  const detected = chooseList(region, taught);
  const isDetected = detected?.members.length === rows.length && !!rowHolding(typical, detected.members);
  return { ...present, isDetected, lists: [isDetected ? detected.list : structureAround(region, typical)] };
}

/** Adds the element's list to the present ones, and lifts any `<not>` from its row. */
function withItem(element: Element, present: Present): Corrected {
  const { region, lists, rows } = present;
  const known = lists.find((each) => each && rowHolding(element, membersOf(each, region)));
  const list = known ?? structureAround(region, element);
  const members = list ? membersOf(list, region) : [];
  const row = rowHolding(element, members);
  if (!list || !row) return { refusal: "That is not part of a list. Click something that the page repeats." };
  const title = titlesOf(members, region).get(row);
  if (!title) return UNTITLED;

  const kept = known ? present.examples : examplesFor(rows, present);
  const examples = [...kept.filter((each) => !isSame(each, title)), { title, look: writeLook(list) }];
  const nots = present.nots
    .filter((not) => !isSame(not, title))
    .map((not) => (not.look && hasLook(row, not.look) ? { title: not.title } : not));
  const choice = chooseList(region, { examples, nots });
  if (!choice || !rowHolding(element, choice.members))
    return { refusal: "Its list cannot join the present items. Choose “Only this and its like”, or add an <item>." };
  const withLook = ({ title, look }: Example) => ({ title, look: look ?? choice.notLooks.get(title) });
  // A `<not>` that nothing sets apart from the new example stays, for its own row alone.
  return { examples, nots: nots.map(withLook) };
}

/** Leaves out the element's row and the rows that share its trait. Without a trait, a joined list goes whole. */
function withoutItem(element: Element, present: Present): Corrected {
  const { region, lists, rows } = present;
  const row = rowHolding(element, rows);
  const head = headOf(row);
  if (!row || !head) return { refusal: "That is not one of the items." };
  const titles = titlesOf(rows, region);
  const title = titles.get(row);
  if (!title) return UNTITLED;

  const own = lists
    .map((list) => (list ? membersOf(list, region) : []))
    .map((all) => (rowHolding(head, all) ? all : undefined));
  const exampleRows = rows.filter(
    (each) => each !== row && present.examples.some((one) => isSame(one, titles.get(each))),
  );
  const peers = headsOf(own.find(Boolean) ?? rows);
  // A trait of few rows is tried first. A trait of most rows counts only if the examples lack it.
  const minor = lookApart(head, peers, []);
  const look = minor && !exampleRows.some((each) => hasLook(each, minor)) ? minor : undefined;
  const elsewhere = present.examples.filter((_, index) => !own[index]);
  const isOwnExample = present.examples.some((each) => isSame(each, title));
  if (elsewhere.length > 0 && own.some(Boolean) && (!look || isOwnExample))
    return { examples: elsewhere, nots: present.nots };

  const apart = look ?? (exampleRows.length > 0 ? lookApart(head, peers, headsOf(exampleRows)) : undefined);
  const staying = rows.filter((each) => each !== row && !(apart && hasLook(each, apart)));
  if (staying.length === 0) return { refusal: "That would leave no items. Click one that is an item instead." };
  const others = present.examples.filter((each) => !isSame(each, title));
  // Beside an example that differs from it by chance, a `<not>` without a look would take most of the list with it.
  const alike = apart ? [] : staying.slice(0, MOST_COMPARED).filter((each) => !lookApart(head, peers, headsOf([each])));
  const examples = present.isDetected
    ? []
    : examplesFor(alike.length > 0 ? alike : staying, { ...present, examples: others });
  const remark = apart ? undefined : "Nothing sets it apart from the other items, so it goes alone.";
  return { examples, nots: [...present.nots, { title, look: apart }], remark };
}

/** The examples that keep the rows: those that there are, or else one from their middle. */
function examplesFor(rows: Member[], { examples, lists: [list], region }: Present): Example[] {
  if (examples.length > 0 || !list) return examples;
  const titles = [...titlesOf(rows, region).values()].filter(Boolean);
  const title = titles[titles.length >> 1];
  return title ? [{ title, look: writeLook(list) }] : [];
}

/** The text by which each row is found again: its title as it is shown, or else the start of its text. */
function titlesOf(rows: Member[], region: Region): Map<Member, string> {
  const inferred = inferFields(rows, region);
  return new Map(
    rows.map((row, index) => {
      const [text, title = ""] = [textOf(row), inferred[index]?.title];
      const words = gist(title) && gist(text).includes(gist(title)) ? title : text;
      return [row, gist(words) ? [...words].slice(0, LONGEST_TITLE).join("").trim() : ""];
    }),
  );
}

/** The row that agrees most with the card. A rule or a field may have changed its title, and rows may share a link. */
function rowOnCard({ title = "", link }: { title?: string; link?: string }, rows: Member[], { base }: Region) {
  const wanted = gist(title) || " ";
  const leadsThere = ({ attribs: { href } }: Element) =>
    !!link && !!href && canonicalLink(resolveUrl(href, base) ?? href) === canonicalLink(link);
  const agreement = rows.map((row) => {
    const parts = elementsIn(row);
    const shows = gist(textOf(row)).includes(wanted);
    const isTitled = shows && parts.some((part) => gist(textOf([part])) === wanted);
    return Number(shows) + Number(isTitled) + 1.5 * Number(parts.some(leadsThere));
  });
  return rows[agreement.indexOf(Math.max(1, ...agreement))];
}

function elementAt(offset: number, { root }: Region): Element | undefined {
  return elementsIn([root]).findLast((element) => {
    const span = spanOf([element]);
    return span && span.start <= offset && offset < span.end;
  });
}

const rowHolding = (element: Element, rows: readonly Member[]) =>
  rows.findLast((row) => closest(element, (each) => row.includes(each)));
const isSame = ({ title }: Example, other = "") => gist(title) === gist(other);
