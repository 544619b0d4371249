import { hasWords } from "../../layout/line.ts";
import { bare } from "../../layout/phrases.ts";
import { isHousekeeping, isSponsorLabel, LONGEST_LABEL, marksSponsor, opensSponsor } from "./marks.ts";
import type { Segment } from "./outline.ts";
import type { Passage } from "./passage.ts";
import { median } from "./statistics.ts";

const MOST_LEAD_IN_LINES = 8;

/** Each block with what stands above its title and belongs to it, and without what follows its text and does not. */
export function withExtents(blocks: readonly Segment[], passages: readonly Passage[]): Segment[] {
  const starts = blocks.map((block, index) => leadInStart(block, (blocks[index - 1]?.at ?? -1) + 1, passages));
  // Above the first story there is no other to set a bound, only the masthead.
  const usual = Math.max(1, median(blocks.slice(1).map(({ at }, index) => at - (starts[index + 1] ?? at))));
  if (blocks[0]) starts[0] = leadInStart(blocks[0], Math.max(0, blocks[0].at - usual), passages);
  return blocks.map((block, index) => {
    const end = Math.min(block.end, starts[index + 1] ?? block.end);
    return { ...block, start: starts[index] ?? block.start, end: textEnd({ ...block, end }, passages) };
  });
}

/** A picture, a label or header lines belong to the title below when the widest gap in the markup is above them. */
function leadInStart({ title, at: titleAt }: Segment, top: number, passages: readonly Passage[]): number {
  const floor = Math.max(top, titleAt - MOST_LEAD_IN_LINES);
  const depthAt = (at: number) => passages[at]?.line.depth ?? 0;
  let start = titleAt;
  let passedText = false;
  for (let at = titleAt - 1; at >= floor; at--) {
    const [{ text, line, links, title: other }, below] = [passages[at] as Passage, passages[at + 1] as Passage];
    if (line.tag === "hr" || below.line.ruled) break;
    if (title.form === "field") {
      if (below.line.continues || line.ruled) start = at;
      continue;
    }
    const sponsors = opensSponsor(text) || (isSponsorLabel(text) && (at > top || top === 0));
    if (!sponsors && (text.length > LONGEST_LABEL || (other && other.rank > title.rank))) break;
    const sameLink = links.some(({ href }) => href === title.link);
    if (sameLink || depthAt(at) < depthAt(start) || (sponsors && !passedText && depthAt(at) === depthAt(start)))
      start = at;
    passedText ||= hasWords(text) && start !== at;
  }
  return start;
}

/** A story's text ends where a paid block without a title of the usual kind begins, or the newsletter's closing words. */
function textEnd({ at, end }: Segment, passages: readonly Passage[]): number {
  const written = passages
    .slice(at + 1, end)
    .flatMap(({ text, line }, index) => (hasWords(text) ? { text: bare(text), line, at: at + 1 + index } : []));
  const stop = written.find(({ text, line }, order) => {
    const inTheMiddle = order < written.length - 1 && (order > 1 || line.ruled || (order > 0 && opensSponsor(text)));
    return isHousekeeping(text) || (inTheMiddle && marksSponsor(text));
  });
  return stop?.at ?? end;
}
