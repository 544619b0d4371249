import { countWords, type Label, type Line } from "../../layout/line.ts";
import { VAGUE_LABEL } from "../../layout/link-labels.ts";
import { bare } from "../../layout/phrases.ts";
import {
  ACCOUNT_LABEL,
  ACCOUNT_PHRASE,
  BUTTON_LABEL,
  ONLINE_LABEL,
  ONLINE_PHRASE,
  PERSONAL_LINK,
  THIS_MAIL,
} from "../wording.ts";
import { holdsToken, mustNotRequest } from "./private-links.ts";
import { destinationOf } from "./redirects.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";

/** What a link is for, going by the words in and around it. Editorial links have no role. */
type Role = "account" | "online" | "button";

export interface WordedLink extends Label {
  href: string;
  /** Its bare words, or those of its picture. */
  label: string;
  /** The words that explain it. */
  context: string;
  role?: Role;
}

export type WordedSentence = Sentence<WordedLink>;

const LONGEST_LABEL = 120;
/** How many characters before and after a link can explain it. */
const REACH = 250;
const MOST_ANSWER_WORDS = 12;
export const CLICK = /\b(?:click|tap) here\b|\bhier klicken|\bklik hier|\bcliquez ici|\bclic aquí/i;
const POINTS_TO_ARTICLE = /\b(?:how to|article|guide|story|wrote|reports?|explains?|read (?:more|about))\b/i;

/** The footer, the findings, the page and the stories all ask about the same lines. */
const known = new WeakMap<Line, { above?: Line; sentences: WordedSentence[] }>();

/** The line's sentences, each with its links and their roles. `above` is the line before. */
export function wordedSentences(line: Line, above: Line | undefined): WordedSentence[] {
  const last = known.get(line);
  const sentences = last && last.above === above ? last.sentences : readSentences(line, above);
  known.set(line, { above, sentences });
  return sentences;
}

function readSentences(line: Line, above: Line | undefined): WordedSentence[] {
  const sentences = sentencesOf(line);
  const alts = new Map(line.runs.flatMap(({ link, image }) => (image ? [[link, image.alt]] : [])));
  return sentences.map((sentence, at) => {
    const before = sentences[at - 1] ?? (above && sentence.links.length ? sentencesOf(above).at(-1) : undefined);
    const surroundings = wordsAround(sentence);
    const links = sentence.links.map(({ link, text, start, end }, index): WordedLink => {
      const own = bare(surroundings[index] ?? "");
      // "Click here" alone is explained by the question before it.
      const explained = index === 0 && before && !before.links.length && countWords(own) <= 5;
      const context = explained ? bare(`${before.text.slice(-REACH)} ${own}`) : own;
      const label = bare((text.trim() || alts.get(link) || "").slice(0, 2000));
      // In plain text, a link's label is the words before its URL or footnote.
      const cited = /^(?:\[\d+\]$|https?:)/.test(text) ? bare(surroundings[index]?.replace(text, "") ?? "") : "";
      const byLabel = roleByLabel(label, link.href) ?? roleByLabel(cited, link.href);
      const byWords = (words: string) => (text ? roleByContext(label, words, link.href) : undefined);
      const role = byLabel ?? byWords(own) ?? (explained ? byWords(context) : undefined);
      return { link, text, start, end, href: link.href, label, context, role };
    });
    return { ...sentence, links };
  });
}

/** For each link of the sentence, the words that lead up to it, or else those that follow it. */
function wordsAround({ text, start: offset, end: last, links }: Sentence): string[] {
  let from = offset;
  return links.map(({ start, end }, index) => {
    const next = links[index + 1];
    const to = next && start - from > 12 ? end : (next?.start ?? last);
    const words = text.slice(Math.max(from, start - REACH) - offset, Math.min(to, end + REACH) - offset);
    from = to;
    return words.replace(/https?:\/\/\S+/g, "");
  });
}

/** A link that says what it is needs no more proof. Only a headline that its article's URL repeats is let off. */
function roleByLabel(label: string, href: string): Role | undefined {
  if (!label || label.length > LONGEST_LABEL) return undefined;
  if (ONLINE_LABEL.test(label)) return "online";
  if (BUTTON_LABEL.test(label)) return "button";
  const says =
    ACCOUNT_LABEL.test(label) || (ACCOUNT_PHRASE.test(label) && (THIS_MAIL.test(label) || CLICK.test(label)));
  const words = label.toLowerCase().split(/[ -]/);
  const isHeadline = () =>
    words.length > 3 && isArticle(href) && destinationOf(href).includes(words.slice(0, 3).join("-"));
  return says && !isHeadline() ? "account" : undefined;
}

function roleByContext(label: string, context: string, href: string): Role | undefined {
  const vague = VAGUE_LABEL.test(label);
  if (vague && ONLINE_PHRASE.test(context)) return "online";
  if (!ACCOUNT_PHRASE.test(context) || POINTS_TO_ARTICLE.test(context) || isArticle(href)) return undefined;
  // "Too many emails? Switch to weekly" is a notice, but "Unsubscribe links are broken", all of it a link, is a headline.
  const isAnswer = countWords(context) <= MOST_ANSWER_WORDS && context !== label;
  const isNotice = THIS_MAIL.test(context) && ACCOUNT_PHRASE.test(context.slice(-label.length - 30));
  return vague || isAnswer || isNotice ? "account" : undefined;
}

/** A URL with a slug and no key is the same for every reader, whatever the words around it. */
function isArticle(href: string): boolean {
  const target = destinationOf(href);
  const url = URL.parse(target);
  return (
    url !== null &&
    /\/(?:[a-z\d]+[-_]){2}[a-z]|\/wiki\//i.test(url.pathname) &&
    !holdsToken(url.pathname + url.search.replace(/utm_\w+=[^&]*/g, "")) &&
    !mustNotRequest(target)
  );
}

/** The links that the mail calls the reader's own, or asks not to pass on. */
export function personalLinks(sentences: readonly WordedSentence[]): WordedLink[] {
  const named = sentences.flatMap(({ text, links }, at) => {
    const words = [text, ...links.map(({ label }) => label)].join(" ");
    if (!PERSONAL_LINK.test(words)) return [];
    if (links.length) return links;
    // A sentence without a link speaks of one beside it, and only a colon tells on which side.
    const sides = /:\s*$/.test(text) ? [at + 1] : [at - 1, at + 1];
    return sides.flatMap((side) => sentences[side]?.links ?? []);
  });
  return named.filter(({ href }) => !isArticle(href));
}
