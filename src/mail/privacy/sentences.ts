import { type Label, type Line, linksIn, textIn } from "../../layout/line.ts";
import type { Span } from "../../model/index.ts";

const BOUNDARY = /[.!?]["”')]?\s+(?!\p{Ll}|\[\d)|\s?[|•·]\s?|\s(?:\/\/|[–—-])\s/gu;

/** A sentence, or one entry of a bar of links, with the links that begin in it. */
export interface Sentence<Link = Label> extends Span {
  text: string;
  links: Link[];
}

export function sentencesOf(line: Line): Sentence[] {
  const text = textIn(line.runs);
  const links = linksIn(line);
  const ends = [...text.matchAll(line.tag === "pre" ? /\n\s*\n/g : BOUNDARY)].map(
    (match) => match.index + match[0].length,
  );
  const sentences: Sentence[] = [];
  let [start, taken, next] = [0, 0, 0];
  for (const end of [...ends.filter((at) => at < text.length), text.length]) {
    while (next < links.length && ((links[next]?.start ?? 0) < end || end === text.length)) next++;
    const insideLabel = next > taken && (links[next - 1]?.end ?? 0) > end;
    if (insideLabel) continue;
    sentences.push({ start, end, text: text.slice(start, end), links: links.slice(taken, next) });
    [start, taken] = [end, next];
  }
  return sentences;
}
