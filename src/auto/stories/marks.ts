/** The words by which a newsletter marks its sponsors, and speaks of itself. */
import { countWords, hasWords, type Line, textIn } from "../../layout/line.ts";
import { bare } from "../../layout/phrases.ts";
import { BANNER_LABEL, HOUSEKEEPING, SPONSOR_LABEL, SPONSOR_NOTE, SPONSOR_OPENER, SPONSOR_TAG } from "./labels.ts";
import type { Segment } from "./outline.ts";
import type { Passage } from "./passage.ts";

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

/** Whether a sponsor's label stands just above the block. One that is set like the titles is a block of one line. */
export function isUnderSponsor(block: Segment, previous: Segment | undefined, passages: readonly Passage[]): boolean {
  const { at = 0, end = 0 } = previous ?? {};
  const above = passages.slice(Math.max(end === at + 1 ? at : end, block.start - 2), block.start);
  return marksSponsor(above.findLast(({ text }) => hasWords(text))?.text ?? "");
}

/** A mark stands above the title, in it, or in the byline soon after. */
export function isMarkedSponsor({ start, at, end, title }: Segment, passages: readonly Passage[]): boolean {
  // "Presented by" names a speaker when it stands below a title, and "Powered by" may begin a headline.
  const isHeadline = title.link !== undefined && countWords(title.text) > 4;
  if (passages.slice(start, isHeadline ? at : at + 1).some(({ text }) => opensSponsor(text))) return true;
  const below = passages.slice(at + 1, end).filter(({ text }) => hasWords(text));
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
