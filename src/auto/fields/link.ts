import { lengthOf as lengthOfText } from "../../layout/layout.ts";
import { absolute, leadsAside, pageOf, SECTION, siteOf, targetOf } from "../../layout/targets.ts";
import { scoreOf, type Weights } from "../ranker.ts";
import { Hint } from "./hints.ts";
import { COMMENTS, READ_MORE } from "./labels.ts";
import { holds, isInProse, isWordy, lengthOf, type Outline, type Part, textIn } from "./outline.ts";
import { type Candidate, type Choice, elect, measurer, sharing } from "./vote.ts";

export interface Link extends Candidate {
  part: Part;
  url: string;
  /** The address without its fragment, which the links to one page share. */
  page: string;
  /** Whether it stays on the site. */
  isLocal: boolean;
  text: string;
  /** How much its text says, in letters. */
  length: number;
  /** Whether its text is a count of comments or the like. */
  isToComments: boolean;
}

interface Evidence {
  outline: Outline;
  link: Link;
  /** The hints on, around and inside the link. */
  hints: number;
  /** Among the member's links. */
  position: number;
  /** How many of the member's links lead to that page. */
  mentions: number;
  shared: number;
  /** Whether it leads to a person, a category or an action. */
  isAside: boolean;
  /** Whether a link of the same kind stands beside it, as in a row of tags or of authors. */
  isInARow: boolean;
  /** Whether the member's words begin with it, and no other link says as much. */
  isOpening: boolean;
  /** Whether its address is a bare name, where the member also links to one that is an article's. */
  isSection: boolean;
  ownPage?: string;
}

const overlaps = (a: Part, b: Part) => a.from < b.to && b.from < a.to;
const isAnchor = ({ link, ownPage }: Evidence) => link.page === ownPage || link.page === "";

const featuresOf = measurer<Evidence>({
  wrapsTheItem: ({ link, outline }) =>
    link.part.element.name === "a" && holds(link.part, { from: 0, to: outline.pieces.length }),
  inAHeading: ({ hints, link }) => link.part.to > link.part.from && (hints & Hint.heading) > 0,
  inTheMainHeading: ({ outline: { heading }, link }) => !!heading && overlaps(heading, link.part),
  saysReadMore: ({ link }) => link.text.length < 30 && READ_MORE.test(link.text),
  calledATitle: ({ hints }) => (hints & (Hint.title | Hint.aside | Hint.author)) === Hint.title,
  mentionedAgain: ({ mentions }) => Math.min(1, (mentions - 1) * 0.7),
  longText: ({ link }) => Math.min(1, link.length / 40),
  // Where items lead to other sites, the links that stay on this one are about them.
  opensTheItem: ({ isOpening, isInARow, link }) => isOpening && !isInARow && !link.isLocal,
  onThisSite: ({ link }) => link.isLocal,
  early: ({ position }) => 1 / (1 + position),
  sharedWithOthers: ({ shared }) => Math.sqrt(shared),
  calledAnAside: ({ link }) => (link.part.within & (Hint.aside | Hint.author)) > 0,
  leadsToAnAside: ({ isAside }) => isAside,
  anAsideBelowTheTop: ({ isAside, outline, link, hints }) =>
    (isAside || (link.part.hints & (Hint.aside | Hint.author)) > 0) &&
    link.part.from >= (outline.lines[0]?.to ?? 0) &&
    !(hints & (Hint.heading | Hint.title)),
  countsComments: ({ link }) => link.isToComments,
  leadsToASection: ({ isSection }) => isSection,
  oneOfARow: ({ isInARow, link }) => isInARow && link.length < 30,
  staysOnThePage: isAnchor,
  inProse: ({ outline, link }) => isInProse(outline, link.part),
});

/** Low enough for a plain link in a sentence, and too high for a link to a tag. */
const LEAST = -0.5;
const CONVINCING = 3;
const MOST_LINKS = 40;

/** Each member's own link, and all of its links. */
export function inferLinks(
  outlines: readonly Outline[],
  base: string | undefined,
  url: string | undefined,
  weights: Weights,
): Choice<Link>[] {
  const site = siteOf(url ?? base ?? "");
  const all = outlines.map((outline) => linksIn(outline, base, site));
  const shared = sharing(all, (link) => link.url);
  const ownPage = url && pageOf(absolute(url, undefined));

  outlines.forEach((outline, member) => {
    const links = all[member] ?? [];
    const opening = openingLink(outline, links);
    // A count of comments may lead where the story's age does, and a brand where its line does. That speaks for no short link.
    const named = links.filter(({ isToComments, part }) => !isToComments && !(part.within & Hint.aside));
    const hasArticle = named.some(isArticle);
    links.forEach((link, position) => {
      const witnesses = link.length < 20 ? named : links;
      const mentions =
        1 + witnesses.reduce((count, other) => count + Number(other !== link && other.page === link.page), 0);
      const hints = link.part.within | hintsInside(link.part, outline);
      const isAside = leadsAside(link.url);
      const isInARow = areAlike(link, links[position - 1]) || areAlike(link, links[position + 1]);
      link.features = featuresOf({
        outline,
        link,
        hints,
        position,
        mentions,
        shared: shared(link.url),
        isAside,
        isInARow,
        isSection: hasArticle && link.isLocal && SECTION.test(link.url),
        isOpening: link === opening,
        ownPage,
      });
    });
  });
  return elect(all, weights, LEAST).map(({ candidates, chosen }, member) => {
    const isIncidental = !chosen || scoreOf(chosen.features, weights) < CONVINCING;
    return { candidates, chosen: (isIncidental && headingAnchor(outlines[member] as Outline, url)) || chosen };
  });
}

/** A phrase that leads to a page of this site that has a number or a long name. */
const isArticle = ({ isLocal, length, page, url }: Link) =>
  isLocal && length >= 15 && /\d|-\w+-/.test(page.slice(page.indexOf("/", 8))) && !leadsAside(url);

function openingLink(outline: Outline, links: readonly Link[]): Link | undefined {
  const from = outline.pieces.findIndex(({ text }) => isWordy(text));
  const first = links.find(({ part }) => part.from <= from && from < part.to);
  // Under a heading of its own, an item opens with its category or its author.
  if (!first || outline.heading) return undefined;
  const line = outline.pieces[from]?.line ?? first.part;
  if (lengthOf(outline, first.part) < lengthOf(outline, line) / 3) return undefined;
  return links.every(({ part }) => lengthOf(outline, part) <= lengthOf(outline, first.part)) ? first : undefined;
}

function linksIn(outline: Outline, base: string | undefined, site: string | undefined): Link[] {
  const links: Link[] = [];
  for (const part of outline.parts) {
    const written = targetOf(part.element);
    if (written) links.push(linkAt(part, absolute(written, base), outline, site));
    if (links.length >= MOST_LINKS) break;
  }
  return links;
}

function linkAt(part: Part, url: string, outline: Outline, site: string | undefined): Link {
  const text = textIn(outline, part);
  const isLocal = !url.includes("//") || (site !== undefined && siteOf(url) === site);
  const isToComments = text.length < 24 && COMMENTS.test(text);
  return {
    part,
    slot: part.slot,
    features: {},
    url,
    page: pageOf(url),
    text,
    length: lengthOfText(text),
    isLocal,
    isToComments,
  };
}

/** As the address of a thread's second page does that of its first. */
const continues = (longer: string, shorter: string) =>
  longer.startsWith(shorter) && (shorter.endsWith("/") || !/\w/.test(longer.charAt(shorter.length)));

function areAlike(link: Link, other: Link | undefined): boolean {
  if (!other || other.part.parent !== link.part.parent) return false;
  if (continues(link.page, other.page) || continues(other.page, link.page)) return false;
  const folder = ({ page }: Link) => page.slice(0, page.lastIndexOf("/", page.length - 2));
  return link.part.element.attribs.class === other.part.element.attribs.class && folder(link) === folder(other);
}

function hintsInside(part: Part, { pieces }: Outline): number {
  let hints = 0;
  for (let at = part.from; at < Math.min(part.to, part.from + 8); at++) hints |= pieces[at]?.part?.within ?? 0;
  return hints & (Hint.heading | Hint.title);
}

/**
 * A changelog's entry is its heading's anchor, not the first bug that it mentions. Only an id made from the heading's
 * words will do: one that counts entries would pass to the next new entry, which would then be taken for an old one.
 */
function headingAnchor(outline: Outline, url: string | undefined): Link | undefined {
  const part = outline.heading;
  const id = part && (part.element.attribs.id ?? part.parent?.element.attribs.id);
  if (!part || !id || !url) return undefined;
  const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  if (letters(id).length < 2 || !letters(textIn(outline, part)).includes(letters(id))) return undefined;
  return linkAt(part, absolute(`#${id}`, url), outline, siteOf(url));
}
