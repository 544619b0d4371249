import { cutSpans, hasWords, isCell, isSmall, type Line, textIn, type Wrapper } from "../../layout/line.ts";
import type { Title } from "../../layout/titles/title.ts";
import { writeLines } from "../../layout/write-lines.ts";
import type { Fields } from "../../model/index.ts";
import { marksSponsor } from "./marks.ts";
import type { Passage } from "./passage.ts";
import type { Story } from "./story.ts";

const LONGEST_KICKER = 30;

/** `size` is the font size of the mail's running text. */
export function toItems(stories: readonly Story[], passages: readonly Passage[], size: number): Fields[] {
  // The newsletter's own name stands above the first stories as a section's would, but in a type that no other heading has.
  const { at, section } = stories[0] ?? {};
  const heading = passages.slice(0, at).findLast(({ text }) => section && text.includes(section));
  const isMasthead = passages.filter(({ title }) => title?.look === heading?.title?.look).length === 1;
  const named = stories.map((story) => (isMasthead && story.section === section ? { ...story, section: "" } : story));
  return named.map((story) => toFields(story, passages, size));
}

function toFields(story: Story, passages: readonly Passage[], size: number): Fields {
  const { title, link, start, at, end } = story;
  const own = passages.slice(start, end);
  const lines = own.flatMap(({ line }, index) => (start + index === at ? withoutTitle(line, title) : line));
  const category = categoriesOf(story, passages);
  const pictures = own.flatMap(({ line }) => line.runs.flatMap(({ image }) => image ?? []));
  const image = pictures.find((each) => !isSmall(each))?.src;
  return {
    title: title.text,
    ...(link && { link }),
    description: writeLines(outOf(passages[at]?.line.path ?? [], lines), size),
    ...(category.length && { category }),
    ...(image && { image }),
  };
}

/** What is left of the title's line, if anything. A title that begins a sentence stays in it. */
function withoutTitle(line: Line, title: Title): Line[] {
  if (title.runsOn) return [line];
  const [separator = ""] = /^[\s.,:|·•–—-]*/.exec(textIn(line.runs).slice(title.length)) ?? [];
  const runs = cutSpans(line.runs, [{ start: 0, end: title.length + separator.length }]);
  return runs.some(({ text, image }) => image || hasWords(text)) ? [{ ...line, tag: "p", runs }] : [];
}

/** The list or table that held all the stories is no part of any one. Lines that shared a path still do. */
function outOf(around: readonly Wrapper[], lines: readonly Line[]): Line[] {
  const isOwn = (wrapper: Wrapper) => !around.includes(wrapper) && !(around.length > 0 && isCell(wrapper));
  const paths = new Map(lines.map(({ path }) => [path, path.filter(isOwn)]));
  return lines.map((line) => ({ ...line, path: paths.get(line.path) ?? [] }));
}

/** Its section, and the short label above its title. */
function categoriesOf({ title, section, start, at }: Story, passages: readonly Passage[]): string[] {
  const above = title.form === "field" ? [] : passages.slice(start, at);
  const kicker = above.find(({ title: label, text }) => label && !label.link && text.length <= LONGEST_KICKER)?.text;
  return [section, kicker].flatMap((name) =>
    name && !marksSponsor(name) ? name.replace(/^[^\p{L}\d"“«([]+/u, "") : [],
  );
}
