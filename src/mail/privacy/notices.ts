import { cutSpans, hasWords, type Line, type Run, type Span, textIn } from "../line.ts";
import { ACCOUNT_PHRASE, bare, FOOTER_PHRASE, INVITATION, ONLINE_PHRASE, VAGUE_LABEL } from "../wording.ts";
import { type WordedLink, type WordedSentence, wordedSentences } from "./link-roles.ts";
import { publicLink } from "./public-url.ts";
import { normal, type Survey } from "./survey.ts";

/** A longer sentence may say more than where to click, so it only loses its link. */
export const LONGEST_NOTICE = 170;
const LONGEST_PROMPT = 30;
const WIDEST_BUTTON = 200;

const explains = (words: string) => ACCOUNT_PHRASE.test(words) || ONLINE_PHRASE.test(words);

/** The line without its buttons, and without the sentences that would mean nothing once their links are gone. */
export function withoutNotices(line: Line, above: Line | undefined, survey: Survey): Run[] {
  if (!line.runs.some(({ link, text }) => link || text.includes("@"))) return line.runs;
  const sentences = wordedSentences(line, above);
  const links = sentences.flatMap(({ worded }) => worded).filter(({ href }) => !survey.confirming.has(normal(href)));
  if (isBar(line, links)) return [];

  const isNotice = ({ role, href, context }: WordedLink) =>
    role === "online" || role === "account" || (ACCOUNT_PHRASE.test(context) && !publicLink(href, survey));
  const notices = new Set(links.filter(isNotice));
  const cuts = sentences.flatMap((sentence) => cutsIn(sentence, notices, survey));
  if (!cuts.length) return line.runs;
  const runs = cutSpans(line.runs, cuts);
  const text = textIn(runs);
  const separator = text.search(/(?:[|•·–—-]|\/\/)\s{0,3}$/);
  return separator < 0 ? runs : cutSpans(runs, [{ start: separator, end: text.length }]);
}

/** "To unsubscribe, go here:" says nothing once the line below it is gone. */
export function leadsToNotice(line: Line | undefined): boolean {
  const text = textIn(line?.runs ?? []).trim();
  return text.length <= LONGEST_NOTICE && /[:?]$/.test(text) && explains(bare(text));
}

function isBar({ runs }: Line, links: readonly WordedLink[]): boolean {
  if (INVITATION.test(bare(textIn(runs).slice(0, LONGEST_NOTICE)))) return true;
  const hasContent = runs.some(
    ({ text, link, image }) => (!link && hasWords(text)) || (image?.width ?? 0) >= WIDEST_BUTTON,
  );
  return !hasContent && links.length > 0 && links.every(({ role }) => role);
}

/** `notices` are those of the whole line, whose other sentences often lead up to them. */
function cutsIn(sentence: WordedSentence, notices: ReadonlySet<WordedLink>, survey: Survey): Span[] {
  const { text, start, links, worded } = sentence;
  if (worded.some((link) => !notices.has(link) && publicLink(link.href, survey)))
    return links.filter(({ end }, at) => worded[at]?.role === "online" && !hasWords(text.slice(end - start)));

  const words = bare(text.replace(/https?:\S+/g, ""));
  if (words.length > LONGEST_NOTICE) return [];
  const labels = worded.reduce((sum, { label }) => sum + label.length + 6, 0);
  const isPrompt = words.length < LONGEST_PROMPT && worded.some(({ label }) => VAGUE_LABEL.test(label));
  const isOnlyLinks = worded.some((link) => notices.has(link)) && (isPrompt || words.length <= labels);
  const namesReader = FOOTER_PHRASE.test(words) && survey.addresses.heldBy(text);
  return isOnlyLinks || namesReader || (notices.size > 0 && explains(words)) ? [sentence] : [];
}
