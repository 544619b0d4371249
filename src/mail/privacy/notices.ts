/** The sentences, bars and headings that mean nothing once their private links are gone. */
import { countWords, cutSpans, hasWords, type Line, type Run, textIn } from "../../layout/line.ts";
import { VAGUE_LABEL } from "../../layout/link-labels.ts";
import { bare } from "../../layout/phrases.ts";
import type { Span } from "../../model/index.ts";
import { ACCOUNT_PHRASE, FOOTER_PHRASE, INVITATION, ONLINE_PHRASE, ROW_HEADING } from "../wording.ts";
import type { Findings } from "./findings.ts";
import { CLICK, type WordedLink, type WordedSentence, wordedSentences } from "./link-roles.ts";
import { LONGEST_NOTICE, publicLink } from "./public-url.ts";

const WIDEST_BUTTON = 200;

const STRAY = /^\s{0,3}\|\s?|(?:[|•·]|(?<!:)\/\/|(?<=\s)[–—/-])\s{0,3}(?=$|[|•·])/g;

const explains = (words: string) => ACCOUNT_PHRASE.test(words) || ONLINE_PHRASE.test(words);

/** The line without its buttons, and without the sentences that would mean nothing once their links are gone. */
export function withoutNotices(line: Line, above: Line | undefined, findings: Findings): Run[] {
  if (!line.runs.some(({ link, text }) => link || text.includes("@") || CLICK.test(text))) return line.runs;
  const sentences = wordedSentences(line, above);
  // A link that confirms a subscription, or opens one of the mail's files, stays whatever it says.
  const stays = (href: string) => findings.isConfirming(href) || publicLink(href, findings)?.startsWith("cid:");
  const links = sentences.flatMap(({ links }) => links);
  const isGone = (link: WordedLink) => !stays(link.href) && (link.role || findings.isButton(link));
  if (isInvitation(line) || (links.length > 0 && links.every(isGone) && !hasContent(line))) return [];

  // Whatever else has lost its link is a notice if its words only said where to click.
  const isNotice = (link: WordedLink) =>
    isGone(link)
      ? link.role !== "button"
      : (ACCOUNT_PHRASE.test(link.context) || VAGUE_LABEL.test(link.label)) && !publicLink(link.href, findings);
  const notices = new Set(links.filter(isNotice));
  const cuts = sentences.flatMap((sentence) => cutsIn(sentence, notices, findings));
  return cuts.length ? cutSpans(line.runs, cuts) : line.runs;
}

/** Once something is taken from a line, a separator may part nothing. */
export function withoutStraySeparators(runs: readonly Run[]): Run[] {
  const strays = [...textIn(runs).matchAll(STRAY)];
  const spans = strays.map(({ index, 0: found }) => ({ start: index, end: index + found.length }));
  return cutSpans(runs, spans);
}

/** "Follow us:" with no link left in it or below it. */
export function headsNothing(line: Line, below: Line | undefined): boolean {
  const text = textIn(line.runs);
  if (text.length > 60 || line.path.length || !ROW_HEADING.test(bare(text))) return false;
  const leadsAnywhere = line.runs.some(({ link, image }) => link || image) || below?.runs.some(({ link }) => link);
  return !leadsAnywhere && !/[@\d]|\.\w/.test(text);
}

/** "To unsubscribe, go here:" says nothing once the line below it is gone. */
export function leadsToNotice(line: Line | undefined): boolean {
  const text = textIn(line?.runs ?? []).trim();
  return text.length <= LONGEST_NOTICE && /[:?]$/.test(text) && explains(bare(text));
}

const isInvitation = ({ runs }: Line) => INVITATION.test(bare(textIn(runs).slice(0, LONGEST_NOTICE)));
const hasContent = ({ runs }: Line) =>
  runs.some(({ text, link, image }) => (!link && hasWords(text)) || (image?.width ?? 0) >= WIDEST_BUTTON);

/** `notices` are those of the whole line, whose other sentences often lead up to them. */
function cutsIn(sentence: WordedSentence, notices: ReadonlySet<WordedLink>, findings: Findings): Span[] {
  const { text, links } = sentence;
  const own = links.filter((link) => notices.has(link));
  // Beside a link that stays, only the entries of a row of links can go.
  if (links.some((link) => !notices.has(link) && publicLink(link.href, findings)))
    return countWords(text) <= links.reduce((sum, label) => sum + countWords(label.text), 0) ? own : [];

  const words = bare(text.replace(/https?:\S+/g, ""));
  if (words.length > LONGEST_NOTICE) return [];
  const labels = links.reduce((sum, { label }) => sum + label.length + 6, 0);
  const isPrompt =
    words.length < 30 && !/(?<![[\d])\d/.test(words) && links.some(({ label }) => VAGUE_LABEL.test(label));
  const isOnlyLinks = own.length > 0 && (isPrompt || words.length <= labels);
  const namesReader = FOOTER_PHRASE.test(words) && findings.addresses.heldBy(text);
  return isOnlyLinks || namesReader || ((notices.size > 0 || CLICK.test(words)) && explains(words)) ? [sentence] : [];
}
