import { foldSpaces } from "../../html/text.ts";
import { type Line, linksIn, textIn } from "../../layout/line.ts";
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

export const passagesLength = (passages: readonly Passage[]) =>
  passages.reduce((sum, { text }) => sum + text.length, 0);

/** `size` is the font size of the running text. */
export function toPassages(lines: readonly Line[], size: number): Passage[] {
  return lines.map((line, at) => ({
    line,
    text: foldSpaces(textIn(line.runs)),
    links: linksIn(line).map(({ text, link }) => ({ label: foldSpaces(text), href: link.href })),
    image: line.runs.find(({ image }) => image)?.image?.src,
    title: line.tag === "figcaption" ? undefined : (styledTitle(line, size) ?? plainTitle(lines, at)),
  }));
}
