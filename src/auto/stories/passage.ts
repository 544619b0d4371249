import { foldSpaces } from "../../html/text.ts";
import { hasWords, type Line, linksIn, textIn } from "../../layout/line.ts";
import { lineTitle, plainTitle } from "../../layout/titles/plain-title.ts";
import { styledTitle } from "../../layout/titles/styled-title.ts";
import type { Title } from "../../layout/titles/title.ts";
import { sum } from "./statistics.ts";

/** A line, with what it would be the title of. */
export interface Passage {
  line: Line;
  text: string;
  links: { label: string; href: string }[];
  title?: Title;
}

export const isWritten = ({ text }: Passage) => hasWords(text);
export const textLength = (parts: readonly { text: string }[]) => sum(parts, ({ text }) => text.length);

/** `size` is the font size of the running text. A line that nothing sets off has a title if that `isWanted`. */
export function toPassages(lines: readonly Line[], size: number, isWanted?: (title: Title) => boolean): Passage[] {
  const titleAt = (line: Line, at: number) => {
    const title = styledTitle(line, size) ?? plainTitle(lines, at);
    const bare = !title && isWanted ? lineTitle(lines, at) : undefined;
    return bare && isWanted?.(bare) ? bare : title;
  };
  return lines.map((line, at) => ({
    line,
    text: foldSpaces(textIn(line.runs)),
    links: linksIn(line).map(({ text, link }) => ({ label: foldSpaces(text), href: link.href })),
    title: line.tag === "figcaption" ? undefined : titleAt(line, at),
  }));
}
