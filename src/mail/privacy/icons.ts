/** Small pictures go, but a logo may be all that says whose article an entry links to. */
import { foldSpaces, wordsOf } from "../../html/text.ts";
import { countWords, hasWords, isSpeck, type Line, linksIn, type Run, textIn } from "../../layout/line.ts";
import { bare } from "../../layout/phrases.ts";
import { BUTTON_LABEL, PICTURE_WORD } from "../wording.ts";
import type { Findings } from "./findings.ts";
import { footerStart } from "./footer.ts";
import { publicLink } from "./public-url.ts";

const LARGEST_ICON = 48;
const MOST_NAME_WORDS = 5;
/** How many lines from its logo an entry's link may stand. */
const REACH = 2;

export function isIcon({ image, link }: Run, amongWords: boolean): boolean {
  return (
    (image?.width ?? image?.height ?? Number.POSITIVE_INFINITY) <= LARGEST_ICON && (!amongWords || link !== undefined)
  );
}

/** Each name has a line of its own, below its logo's, so that it becomes no part of a headline. */
export function withSourceNames(lines: readonly Line[], findings: Findings): Line[] {
  let footer: number | undefined;
  return lines.flatMap((line, at) => {
    const [logo, another] = iconsIn(line);
    if (!logo || another) return line;
    const name = nameIn(logo.image?.alt ?? "");
    if (!name || repeats(findings.mail.sender.name ?? "", name) || (logo.link && !publicLink(logo.link.href, findings)))
      return line;
    footer ??= footerStart(lines);
    if (at >= footer || !isSourceAt(name, lines, at)) return line;
    const runs = [{ text: name, marks: [], size: Math.min(logo.size, 16) }];
    return [line, { ...line, runs, tag: "p", continues: true, ruled: false, depth: Number.POSITIVE_INFINITY }];
  });
}

function iconsIn({ runs }: Line): Run[] {
  const amongWords = hasWords(textIn(runs));
  // One that opens a linked headline is no emoji.
  const opens = (run: Run) => run === runs[0] && !!runs.find(({ text }) => hasWords(text))?.link;
  return runs.filter((run) => run.image && !isSpeck(run.image) && isIcon(run, amongWords && !opens(run)));
}

/** A name has a capital or is a domain, where its script has capitals at all. */
function nameIn(alt: string): string | undefined {
  if (alt.length > 60) return undefined;
  const name = foldSpaces(alt).replace(/^(?:logo|favicon)(?: of| for|:)? |(?:['’]s)?[ -](?:logo|favicon)$/i, "");
  const isName = /[\p{Lu}\p{Lo}]|\w\.[a-z]{2}/u.test(name) && countWords(name) <= MOST_NAME_WORDS;
  const isFile = /_|:\/\/|\.(?:png|jpe?g|gif|svg|webp|ico)$/i.test(name);
  return isName && !isFile && !PICTURE_WORD.test(name) && !BUTTON_LABEL.test(bare(name)) ? name : undefined;
}

function repeats(text: string, name: string): boolean {
  const [one = "", other = ""] = [text, name].map((each) => ` ${wordsOf(each).toLowerCase()} `);
  return one.includes(other) || other.includes(one);
}

/** It stands by a linked headline, in no row of buttons, and the text around does not say it too. */
function isSourceAt(name: string, lines: readonly Line[], at: number): boolean {
  const around = (reach: number) => lines.slice(Math.max(0, at - reach), at + reach + 1);
  const isButton = (line: Line) => !hasWords(textIn(line.runs)) && iconsIn(line).length > 0;
  return (
    around(REACH).some((line) => linksIn(line).some(({ text }) => countWords(text) >= 2)) &&
    around(1).filter(isButton).length < 2 &&
    !around(1).some(({ runs }) => repeats(textIn(runs), name))
  );
}
