import { readDuration } from "../../dates/duration.ts";
import { type Layout, textWithin } from "../../layout/layout.ts";

const NAMED = /duration|runtime|(?:^|[\s_-])(?:length|dauer|duree)(?:$|[\s_-])/i;
const LABEL = /^(?:duration|length|run(?:ning)? ?time|listen|play|dauer|länge|durée|duración|durata|duur)[\s:(]*/i;
/** What parts the facts of a line, as in "5 March · 42 min" and a player's "0:00 / 31:02". */
const BETWEEN_FACTS = /[·•|/()[\]]|\s[-–—]\s/;
const DAY = 86_400;

/** The seconds that an item's recording lasts: by its markup, else by a fact that can be nothing else. */
export function inferDuration(item: Layout, date = ""): number | undefined {
  const marked = item.blocks.flatMap((block) => {
    const { attribs } = block.element;
    const isNamed = NAMED.test(`${attribs.itemprop} ${attribs.class}`);
    const stated = [attribs["data-duration"], attribs.datetime?.startsWith("P") ? attribs.datetime : undefined];
    return isNamed ? [...stated, attribs.content, textWithin(item, block).replace(/^\d+$/, "")] : stated;
  });
  // A line goes before its pieces, so that "1 h" is not parted from "5 min".
  const facts = [...item.lines.map((line) => textWithin(item, line)), ...item.runs.map(({ text }) => text)]
    .filter((text) => /\d/.test(text))
    .flatMap((text) => text.split(BETWEEN_FACTS))
    .map((fact) => fact.trim())
    .filter((fact) => !date.includes(fact) && isLength(fact));
  // More than a day is a player's milliseconds.
  return [...marked, ...facts].map((text) => readDuration(text ?? "")).find((seconds) => seconds && seconds < DAY);
}

/** Without a label, "10:30" may be a time of day, and "12" anything. */
function isLength(fact: string): boolean {
  const value = fact.replace(LABEL, "");
  return /^\d+\D/.test(value) && (value !== fact || !/^(?:(?:[01]?\d|2[0-3]):\d\d(?![:\d])|[\d.]+$)/.test(value));
}
