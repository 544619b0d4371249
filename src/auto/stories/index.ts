import type { Issue } from "../../mail/issue.ts";
import { bodySize, type Line } from "../../mail/line.ts";
import type { Fields } from "../../model/index.ts";
import { followContents, titleKey } from "./contents.ts";
import { fitBlocks } from "./extent.ts";
import { toFields } from "./fields.ts";
import { heads, titleGroups } from "./groups.ts";
import { kindsOf, withoutBanners } from "./kinds.ts";
import { outline } from "./outline.ts";
import { type Passage, toPassages } from "./passage.ts";
import { type Story, toStory } from "./story.ts";
import { isDigest } from "./verdict.ts";

/** One item per story, or none for an essay. `part` is the source of a slice of the mail. */
export function storiesOf(issue: Issue, part?: string): Fields[] {
  return findStories(issue.clean(withoutBanners(issue.bodyLines(part))), issue.subject).map(issue.tidyBeside);
}

function findStories(lines: readonly Line[], subject: string): Fields[] {
  const passages = followContents(toPassages(lines));
  const groups = titleGroups(passages);
  let underHeadings = false;
  for (const group of groups) {
    // Bold lines in the parts of an essay are its emphasis.
    if (underHeadings && !group.linked && !group.prominent) continue;
    if (groups.some((inner) => heads(group, inner, passages))) continue;
    const blocks = fitBlocks(outline(passages, group), passages);
    const kinds = kindsOf(blocks, passages);
    const stories = withoutRepeats(
      blocks.filter((_, at) => kinds[at] === "story").map((block) => toStory(block, passages)),
    );
    const sponsors = blocks.filter((_, at) => kinds[at] === "sponsor");
    const titled = stories.filter(({ isSection }) => !isSection);
    underHeadings ||= group.prominent && group.words >= 3 && titled.filter(({ title }) => title.prominent).length >= 3;
    if (!isDigest({ stories: titled, sponsors, group, passages, subject })) continue;
    const size = bodySize(lines);
    const masthead = mastheadOf(stories, passages);
    return stories.map((story) =>
      toFields(story.section === masthead ? { ...story, section: undefined } : story, passages, size),
    );
  }
  return [];
}

/** The newsletter's own name stands above the first stories as a section's would, but in a type that no other heading has. */
function mastheadOf([first]: readonly Story[], passages: readonly Passage[]): string | undefined {
  const heading = passages.slice(0, first?.at).findLast(({ text }) => first?.section && text.includes(first.section));
  return passages.filter(({ title }) => title?.look === heading?.title?.look).length === 1 ? first?.section : undefined;
}

/** A list of contents repeats the titles, with less text. */
function withoutRepeats(stories: Story[]): Story[] {
  const keyOf = ({ title }: Story) => titleKey(title.text) || title.text;
  const fullest = new Map<string, Story>();
  for (const story of stories)
    if (story.text.length > (fullest.get(keyOf(story))?.text.length ?? 0)) fullest.set(keyOf(story), story);
  return stories.filter((story) => {
    const other = fullest.get(keyOf(story));
    const isEntry =
      story.text.length <= story.title.text.length + 20 || (story.link !== undefined && story.link === other?.link);
    return other === story || !isEntry;
  });
}
