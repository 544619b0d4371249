/** The words by which a newsletter marks its sponsors, and speaks of itself. */
import { ADVERTISEMENT, PAID } from "../../layout/adverts.ts";
import { countWords, hasWords, type Line, textIn } from "../../layout/line.ts";
import { anyOf, anywhere, bare, exactly, startingWith } from "../../layout/phrases.ts";
import { MAIL } from "../../mail/wording.ts";
import type { Segment } from "./outline.ts";
import { isWritten, type Passage } from "./passage.ts";

const SPONSOR =
  anyOf(`(?:(?:our|featured|today's|this week's|newsletter|primary) )?sponsor(?:s|ed|ship)?(?: (?:link|post|content|message|section|story|job)s?)?
  ${PAID}|advertorial|ads?|classifieds?(?: ads)?|(?:paid|partner|promoted) (?:post|content|promotion|message|link|advertisement|placement)|(?:sponsor|partner) spotlight
  contenu (?:partenaire|sponsorisé)|contenido patrocinado`);

const BANNER_LABEL = exactly(`${ADVERTISEMENT}|ads?`);
const SPONSOR_LABEL = exactly(SPONSOR);

/** Such a label set off beside a title, or at the end of a byline. */
const SPONSOR_TAG = new RegExp(
  anyOf(`[([] ?(?:${SPONSOR}|sponsored by .{1,40}) ?[)\\]]
    【(?:PR|AD|広告|广告|廣告)】
    ^\\W{0,4}${SPONSOR} ?(?:[:|·•]|[–—-] )
    [|·•–—#/] ?${SPONSOR}\\W{0,3}$`),
  "iu",
);

/** Marks a block as paid for, wherever in it it stands. */
const SPONSOR_NOTE =
  anywhere(`(?:^|^(?:this|today's) .{0,30}is |${MAIL} (?:\\S+ ){0,3})sponsored (?:in part )?by|brought to you (?:in part )?by|^thanks? .{1,50} for sponsoring|from our (?:sponsor|partner|advertiser)
  ^this is (?:an? )?(?:sponsored|paid|advertis)
  ^thanks? (?:you )?to our (?:\\w+ )?(?:sponsor|partner)|^(?:sponsorisé par|patrocinado por|gesponsord door|gesponsert von)`);

/** Marks the block below it as paid for. */
const SPONSOR_OPENER =
  startingWith(`(?:.{0,30} is )?(?:presented|supported|powered) by|together with|from our friends at
  in (?:partnership|association|collaboration) with|a (?:quick )?(?:message|word) from(?! (?:the|our|your) (?:editor|ceo|founder|president|director|team)| me\\b| us\\b)
  präsentiert von|présenté par|en partenariat avec|(?:presentado|ofrecido) por|aangeboden door`);

/** The start of a heading or a line by which a newsletter promotes or explains itself. */
const HOUSEKEEPING =
  startingWith(`(?:want to |interested in )?(?:advertis(?:e|ing)|sponsor(?:ing)?) (?:with|here|this|us|our)
  (?:want to|interested in) (?:advertis|sponsor)\\w*|(?:work|partner) with (?:us|me)|become a (?:sponsor|member|paid)|upgrade to (?:paid|premium)
  support (?:us|(?:this|our) ${MAIL})|(?:was|were|did) (?:this|you|someone|a friend).{0,25}forward\\w*|forwarded this
  refer (?:a|your) friends?|share (?:this|the) (?:${MAIL}|love)|.{0,30}tell your friends|spread the word|invite (?:your )?friends
  (?:like|love|enjoy(?:ed|ing)?) (?:this|today's) ${MAIL}|(?:how|what)(?: did|'d) you (?:like|think)|rate (?:this|today's)
  thanks? (?:you )?for reading|that's (?:all|it) for (?:today|this|now)|(?:follow|connect with|contact) us|about (?:us|this ${MAIL})
  (?:download|get) (?:the|our) app|how to (?:un)?subscribe$|(?:subscription|administrative) info\\w*|administrivia|impressum
  you (?:currently )?have \\d+ referrals?|digest footer|end of .{1,60} digest`);

const CONTENTS = exactly(`(?:table of )?contents|in (?:this|today's) ${MAIL}|(?:today's|this week's) (?:topics|contents)
  inhalt|sommaire|índice|inhoud`);

/** Headings of the teasers and notes that follow an essay. */
const FURTHER_READING = exactly(`keep reading|related(?: posts| articles)?|you (?:might|may) also like
  (?:recent|previous|past) (?:posts|issues)|recent articles|footnotes|references|sources`);

export const LONGEST_LABEL = 80;
const MOST_MARKED_LINES = 3;
const GOES_ON_ASKING =
  /^ (?:and|or|to|for|on|at|by|in|with|via|if|of|here|now|today)\b|\b(?:your?|we|us|our|my|this)\b/i;

export const isSponsorLabel = (text: string) =>
  text.length <= LONGEST_LABEL && (SPONSOR_LABEL.test(bare(text)) || SPONSOR_NOTE.test(bare(text)));
export const opensSponsor = (text: string) =>
  text.length <= LONGEST_LABEL && (SPONSOR_OPENER.test(bare(text)) || SPONSOR_NOTE.test(bare(text)));
export const marksSponsor = (text: string) => isSponsorLabel(text) || opensSponsor(text);

/** A headline may begin with the same words and go on about something else: "Refer a friend schemes are back". */
export function isHousekeeping(text: string): boolean {
  const words = text.length <= 200 ? bare(text) : "";
  const [phrase] = HOUSEKEEPING.exec(words) ?? [];
  if (!phrase) return false;
  const rest = words.slice(phrase.length);
  return !/^ \p{L}/u.test(rest) || GOES_ON_ASKING.test(rest);
}

/** Why the mail's own words show that the block is no story, if they do. */
export function markOn(
  block: Segment,
  previous: Segment | undefined,
  passages: readonly Passage[],
): string | undefined {
  const { title, section = "" } = block;
  // A heading speaks for the first block under it. Those after it may only lack one of their own.
  const heading = previous?.section === block.section ? "" : section;
  if (marksSponsor(heading) || isUnderSponsor(block, previous, passages) || isMarkedSponsor(block, passages))
    return "it is marked as a sponsor's";
  if (isHousekeeping(title.text) || isHousekeeping(heading)) return "it is about the newsletter itself";
  if (CONTENTS.test(bare(title.text))) return "it is the table of contents";
  return [title.text, section].some((each) => FURTHER_READING.test(bare(each))) ? "it is further reading" : undefined;
}

/** Whether a sponsor's label stands just above the block. One that is set like the titles is a block of one line. */
function isUnderSponsor(block: Segment, previous: Segment | undefined, passages: readonly Passage[]): boolean {
  const { at = 0, end = 0 } = previous ?? {};
  const above = passages.slice(Math.max(end === at + 1 ? at : end, block.start - 2), block.start);
  return marksSponsor(above.findLast(isWritten)?.text ?? "");
}

/** A mark stands above the title, in it, or in the byline soon after. */
function isMarkedSponsor({ start, at, end, title }: Segment, passages: readonly Passage[]): boolean {
  // "Presented by" names a speaker when it stands below a title, and "Powered by" may begin a headline.
  const isHeadline = title.link !== undefined && countWords(title.text) > 4;
  if (passages.slice(start, isHeadline ? at : at + 1).some(({ text }) => opensSponsor(text))) return true;
  const below = passages.slice(at + 1, end).filter(isWritten);
  return [...passages.slice(start, at + 1), ...below.slice(0, MOST_MARKED_LINES)].some(({ text, line }) => {
    const ends = text.length > 2 * LONGEST_LABEL && line !== passages[at]?.line ? text.slice(-30) : text;
    return isSponsorLabel(text) || SPONSOR_TAG.test(ends) || hasBadge(line);
  });
}

/** The one word, set apart at either end of a line or in smaller type. */
function hasBadge({ runs }: Line): boolean {
  const written = runs.filter(({ text }) => hasWords(text));
  return written.some(({ text, link, size }, at) => {
    const isApart = at === 0 || at === written.length - 1 || size < (written[0]?.size ?? 0);
    return isApart && !link && text.length < 20 && /^(?:sponsor(?:ed)?|promoted|ad|anzeige)$/i.test(bare(text));
  });
}

/** Without banners and their labels, which would otherwise mark the story beside them. */
export function withoutBanners(lines: readonly Line[]): Line[] {
  const isPicture = (line?: Line) => line?.runs.some(({ image }) => image) && !hasWords(textIn(line.runs));
  let inBanner = false;
  return lines.filter((line, at) => {
    const isLabel = isPicture(lines[at + 1]) && BANNER_LABEL.test(bare(textIn(line.runs)));
    inBanner = Boolean(isLabel || (inBanner && isPicture(line)));
    return !inBanner;
  });
}
