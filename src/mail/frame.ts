/** What stands around an issue's text: its title once more, and the bars of links that each issue has at its top and foot. */
import { hashOf } from "../base/hash.ts";
import { countWords, hasWords, isHeadingLine, type Line, linksIn, textIn, totalLength } from "../layout/line.ts";
import { readsOn } from "../layout/link-labels.ts";
import { hasKey } from "./privacy/redirects.ts";

/** In lines that have words. */
const [HEAD, FOOT] = [3, 30];
const MOST_BUTTON_WORDS = 4;
/** A longer line is the text, and a title below that is one of its headings. */
const LONGEST_KICKER = 120;

const worded = (lines: readonly Line[]) => lines.filter(({ runs }) => hasWords(textIn(runs)));
const lineHash = ({ runs }: Line) => hashOf(textIn(runs).replace(/\d+/g, "0")).slice(0, 6);

/** Short hashes of the first and the last lines. */
export const frameHashes = (lines: readonly Line[]) =>
  [...worded(lines).slice(0, HEAD), ...worded(lines).slice(-FOOT)].map(lineHash).join(" ");

/** Without the rows of tracked buttons that the sender's last issue had in the same words. One button alone may lead to the text. */
export function withoutBars(lines: readonly Line[], hashes = ""): Line[] {
  const recurs = (line: Line) => hashes.includes(lineHash(line));
  const written = hashes ? worded(lines) : [];
  const foot = written.slice(-FOOT);
  const frame = [written.slice(0, HEAD).filter(recurs), foot.slice(foot.findLastIndex((line) => !recurs(line)) + 1)];
  const bars = frame.flatMap((some) => {
    const buttons = some.map(buttonsIn);
    const isBar = (count: number, at: number) => count > 1 || (count > 0 && !!(buttons[at - 1] || buttons[at + 1]));
    return some.filter((_, at) => isBar(buttons[at] ?? 0, at));
  });
  return lines.filter((line) => !bars.includes(line));
}

/** How many buttons the line is, if it is nothing else. */
function buttonsIn(line: Line): number {
  const links = linksIn(line).filter(({ text }) => hasWords(text));
  const areButtons = links.every(
    ({ text, link }) => countWords(text) <= MOST_BUTTON_WORDS && hasKey(link.href) && !readsOn(text),
  );
  return areButtons && line.runs.every(({ text, link }) => link || !hasWords(text)) ? links.length : 0;
}

/** Without a heading at the top that only repeats the subject, which may begin with its list's tag or its number. */
export function withoutHeadline(lines: Line[], subject: string): { lines: Line[]; link?: string } {
  const key = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
  const whole = key(subject);
  const isTitle = (line: Line) => {
    const own = key(textIn(line.runs));
    const isAll = isHeadingLine(line) ? own.length >= whole.length / 2 && whole.endsWith(own) : own === whole;
    return isAll && !line.runs.some(({ image }) => image);
  };
  const top = worded(lines).slice(0, 2 * HEAD);
  const line = top.find((each) => isTitle(each) || totalLength([each]) > LONGEST_KICKER);
  if (!line || !isTitle(line) || line === lines.at(-1)) return { lines };
  // Above hardly any text, it may be the button that the mail was sent for.
  if (!isHeadingLine(line) && totalLength(lines.slice(lines.indexOf(line) + 1)) < LONGEST_KICKER) return { lines };
  return { lines: lines.filter((each) => each !== line), link: linksIn(line)[0]?.link.href };
}
