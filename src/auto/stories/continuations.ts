/** What is no story may be a part of the one above, whose text must not be lost. */
import { isForeign } from "./block-features.ts";
import type { Split } from "./mail-text.ts";
import type { Passage } from "./passage.ts";
import { type Story, toStory } from "./story.ts";

/** Each story with the blocks below it that are no stories but go on with its text. */
export function withContinuations(
  kept: readonly Story[],
  { blocks, leftOut }: Split,
  passages: readonly Passage[],
): Story[] {
  const isStory = new Set(kept);
  const foreign = new Set(leftOut.flatMap(({ block, features }) => (isForeign(features) ? block : [])));
  const stories: Story[] = [];
  let open: Story | undefined;
  for (const block of blocks) {
    if (isStory.has(block)) open = stories[stories.push(block) - 1];
    else if (open && !foreign.has(block) && continues(block, open, passages)) {
      open = toStory({ ...open, end: block.end }, passages);
      stories.splice(-1, 1, open);
    } else open = undefined;
  }
  return stories;
}

/** It has no link of its own, and neither a rule, a greater title nor a colour sets it off. */
function continues(
  { title, link, cites, start, at, section, isSection }: Story,
  above: Story,
  passages: readonly Passage[],
): boolean {
  const [own, before] = [passages[at]?.line, passages[above.at]?.line];
  const isSetOff =
    passages.slice(start, at + 1).some(({ line }) => line.ruled) ||
    own?.runs[0]?.background !== before?.runs[0]?.background;
  return (
    !((link && !cites) || isSection || isSetOff) &&
    start === above.end &&
    section === above.section &&
    title.rank <= above.title.rank
  );
}
