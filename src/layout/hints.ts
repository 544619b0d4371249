import { memo } from "../base/memo.ts";
import type { Element } from "../html/tree.ts";
import { isHeading } from "./cues.ts";

/** What an element's name, classes and microdata say about its content. They are bits, since most have several. */
export const Hint = {
  heading: 1 << 0,
  bold: 1 << 1,
  title: 1 << 2,
  date: 1 << 3,
  published: 1 << 4,
  /** A date, but not that of publication. */
  revised: 1 << 5,
  author: 1 << 6,
  /** Categories, counts and buttons: about the item, but not its title or link. */
  aside: 1 << 7,
  /** Text for screen readers, icon fonts and badges, which is no part of a title even inside one. */
  trimming: 1 << 8,
  icon: 1 << 9,
} as const;

const VOCABULARY: [number, string][] = [
  [Hint.title, "title titre titel titulo titolo tit ttl headline heading subject topictitle hed"],
  [Hint.date, "date datum fecha dateline datetime timestamp pubdate postdate posted published ago age"],
  [Hint.published, "published pubdate publish publication created posted start"],
  [Hint.revised, "updated update modified edited last latest lastpost lastmod deadline expires expiry closing end"],
  [Hint.author, "author authors byline username creator poster autor auteur writer hnuser submitter nickname"],
  [
    Hint.aside,
    `category categories cat cats tag tags kicker eyebrow rubric breadcrumb comment comments replies reply share social
    vote votes like likes cart basket wishlist compare quickview price brand company venue location source domain
    avatar pagination login edit flair rating duration`,
  ],
  [Hint.trimming, "badge"],
  [Hint.icon, "icon icons avatar gravatar emoji smiley favicon flag badge sticker rating stars"],
];
const WORDS = new Map<string, number>();
for (const [hint, words] of VOCABULARY)
  for (const word of words.split(/\s+/)) WORDS.set(word, (WORDS.get(word) ?? 0) | hint);

const UNSEEN =
  /^(?:sr-only|visually-?hidden|screen-?reader.*|show-for-sr|element-invisible|material-(?:icons|symbols).*)$/i;
/** States and variants, as in "has-comments" and "hover:title", say nothing of the content. */
const STATE = /^(?:has|no|is|with|without|justify|items|self|text|col|align|float|flex)-|^duration-\d|:/;

const hintsInNames = memo((list: string): number => {
  let hints = 0;
  for (const name of list.split(/\s+/)) {
    if (UNSEEN.test(name)) hints |= Hint.trimming;
    if (STATE.test(name)) continue;
    // In "category-list__link" the list is another element, and only the rest describes this one.
    const words = name.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
    hints |= hintsInWords(words.slice(words.indexOf("__") + 1)) || hintsInWords(words) & (Hint.title | Hint.date);
  }
  return hints;
});

function hintsInWords(name: string): number {
  const words = name.split(/[^a-z]+/);
  const hints = words.reduce((all, word) => all | (WORDS.get(word) ?? 0), 0);
  const isName = words.includes("name") && !name.includes("--name-") && !(hints & (Hint.author | Hint.aside));
  return isName ? hints | (words.includes("user") ? Hint.author : Hint.title) : hints;
}

const BY_TAG = new Map<string, number>([
  ...["b", "strong", "dt", "th", "summary", "header"].map((name) => [name, Hint.bold] as const),
  ["time", Hint.date],
  ["relative-time", Hint.date],
  ["button", Hint.aside],
  ["rt", Hint.trimming],
]);

export function hintsOf(element: Element): number {
  const { name, attribs } = element;
  let hints = BY_TAG.get(name) ?? 0;
  if (isHeading(element)) hints |= Hint.heading;
  for (const list of [attribs.class, attribs.itemprop, attribs.rel, attribs["data-testid"]])
    if (list) hints |= hintsInNames(list);
  return hints;
}
