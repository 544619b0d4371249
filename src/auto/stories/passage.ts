import { tally } from "../../base/groups.ts";
import { foldSpaces } from "../../html/text.ts";
import { bodySize, isHeadingLine, type Line, linksIn, textIn } from "../../layout/line.ts";
import { plainTitle } from "./plain-title.ts";
import { styledTitle } from "./styled-title.ts";
import type { Title } from "./title.ts";

/** A line, with what it would be the title of. */
export interface Passage {
  line: Line;
  text: string;
  links: { label: string; href: string }[];
  image?: string;
  title?: Title;
}

export const lengthOf = (passages: readonly Passage[]) => passages.reduce((sum, { text }) => sum + text.length, 0);

const firstImage = ({ runs }: Line) => runs.find(({ image }) => image)?.image?.src;

export function toPassages(lines: readonly Line[]): Passage[] {
  const size = bodySize(lines);
  const whole = joinBrokenTitles(withoutDividers(lines), size);
  const passages = whole.map(
    (line, at): Passage => ({
      line,
      text: foldSpaces(textIn(line.runs)),
      links: linksIn(line).map(({ text, link }) => ({ label: foldSpaces(text), href: link.href })),
      image: firstImage(line),
      title: line.tag === "figcaption" ? undefined : (styledTitle(line, size) ?? plainTitle(whole, at)),
    }),
  );
  // A link that comes back under story after story is a button.
  const counts = tally(passages.flatMap(({ title }) => (title?.link ? title.text : [])));
  return passages.map((passage) =>
    (counts.get(passage.title?.text ?? "") ?? 0) > 2 ? { ...passage, title: undefined } : passage,
  );
}

/** A picture that comes back again and again on a line of its own is a rule. */
function withoutDividers(lines: readonly Line[]): Line[] {
  const sourceOf = (line: Line) => (textIn(line.runs).trim() ? undefined : firstImage(line));
  const counts = tally(lines.map(sourceOf).filter(Boolean));
  const isDivider = (line: Line) => (counts.get(sourceOf(line)) ?? 0) > 2;
  return lines.flatMap((line, at) => {
    const above = lines[at - 1];
    if (isDivider(line)) return [];
    return above && isDivider(above)
      ? { ...line, ruled: true, continues: false, depth: Math.min(line.depth, above.depth) }
      : line;
  });
}

/** A title that its author broke over two lines is one title. */
function joinBrokenTitles(lines: readonly Line[], size: number): Line[] {
  const joined: Line[] = [];
  for (const line of lines) {
    const above = joined.at(-1);
    const [end, start] = [above?.runs.findLast(({ text }) => text.trim()), line.runs[0]];
    const alike =
      end &&
      start?.text &&
      end.size === start.size &&
      end.link?.href === start.link?.href &&
      end.marks.join() === start.marks.join();
    const standsOut = start && (start.link || isHeadingLine(line) || start.size >= size * 1.2);
    if (above && line.continues && alike && standsOut && above.runs.length < 20)
      joined[joined.length - 1] = { ...above, runs: [...above.runs, { ...end, text: " " }, ...line.runs] };
    else joined.push(line);
  }
  return joined;
}
