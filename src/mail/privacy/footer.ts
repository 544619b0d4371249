import { bodySize, type Line, textIn, totalLength } from "../../layout/line.ts";
import { ACCOUNT_PHRASE, FOOTER_PHRASE, THIS_MAIL } from "../wording.ts";
import { wordedSentences } from "./link-roles.ts";
import { mustNotRequest } from "./private-links.ts";
import { hopsOf } from "./redirects.ts";

const LONGEST_SMALL_PRINT = 1500;
const LONGEST_LINE = 700;
const LONGEST_GAP = 250;
const OF_READER = /\b(?:your?|ihnen|vous|votre|uw|tus?|e-?mails?|newsletters?)\b/i;

/** Where the small print at the end begins: at the first of a cluster of lines that speak of the mail itself. */
export function footerStart(lines: readonly Line[]): number {
  let [start, gap] = [lines.length, 0];
  let above = totalLength(lines);
  const size = bodySize(lines);
  const least = Math.min(above / 4, 400);
  for (let at = lines.length - 1; at > 0; at--) {
    const line = lines[at] as Line;
    const text = textIn(line.runs);
    above -= text.length;
    if (above < least || gap > (start < lines.length ? LONGEST_GAP : LONGEST_SMALL_PRINT)) break;
    if (text.length <= LONGEST_LINE && (isSmallPrint(line, lines[at - 1], text) || isAside(line, text, size)))
      [start, gap] = [at, 0];
    else gap += text.length;
  }
  return start;
}

/** In any wording, a short line in tiny type that speaks to the reader or of mail. */
function isAside({ runs }: Line, text: string, size: number): boolean {
  const isTiny = runs.every((run) => !run.text.trim() || run.size <= Math.min(12, size * 0.8));
  return isTiny && text.length <= LONGEST_GAP && OF_READER.test(text);
}

function isSmallPrint(line: Line, above: Line | undefined, text: string): boolean {
  if (FOOTER_PHRASE.test(text) || (ACCOUNT_PHRASE.test(text) && THIS_MAIL.test(text))) return true;
  return wordedSentences(line, above).some(({ links }) =>
    links.some(
      ({ role, href, context }) =>
        role === "account" ||
        hopsOf(href).some((hop) => (ACCOUNT_PHRASE.test(context) || /unsub/i.test(hop)) && mustNotRequest(hop)),
    ),
  );
}
