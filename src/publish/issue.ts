/** A mail as a feed's page lists it. Its text is on its own page. */
import { decodeHTML } from "entities/decode";
import { count } from "../base/log.ts";
import { foldSpaces, shorten } from "../html/text.ts";
import type { Entry, MailOrigin, MailStory } from "../model/index.ts";
import { dotted, timeIn } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";

const OPENING = 200;
/** A shorter paragraph is likely a greeting, a date or a menu. */
const PROSE = 80;
const STORIES_IN_SIGHT = 6;

/** `entries` are all of the mail's that the feed holds. `root` leads from the page to feeds/. */
export function issueOf(mail: MailOrigin, entries: [Entry, ...Entry[]], root: string, timezone: string): Markup {
  const [first] = entries;
  const href = `${root}${mail.path}.html`;
  const whole = entries.find((entry) => !entry.mail?.story)?.fields;
  const stories = entries.flatMap(({ mail, fields }) => (mail?.story ? { ...mail.story, fields } : []));
  const author = whole?.author ?? mail.author;
  const shared = first.fields.category?.filter(
    (name) => name !== author && entries.every(({ fields }) => fields.category?.includes(name)),
  );
  const facts = dotted(
    timeIn(timezone, first.date, false),
    author,
    shared?.join(", "),
    whole?.enclosure && markup`<a href="${whole.enclosure}">Download</a>`,
  );
  const opening = whole && openingOf(whole.description ?? "");
  return markup`<article class="issue">
<h2 dir="auto"><a href="${href}">${whole?.title || mail.title}</a></h2>
<p class="note">${facts}</p>
${opening && markup`<p dir="auto">${opening}</p>`}${stories.length > 0 && contentsOf(stories, href)}
</article>
`;
}

function contentsOf(stories: (MailStory & { place: number })[], href: string): Markup {
  const inOrder = stories.toSorted((a, b) => a.place - b.place);
  const lines = inOrder.map(({ anchor, fields }) => {
    const title = fields.title || openingOf(fields.description ?? "") || "(untitled)";
    return markup`<li><a href="${href}#${anchor}">${title}</a></li>\n`;
  });
  const list = (some: Markup[]) => markup`<ul dir="auto">${some}</ul>`;
  // Folding one line away would save nothing.
  if (lines.length <= STORIES_IN_SIGHT + 1) return list(lines);
  const rest = lines.slice(STORIES_IN_SIGHT);
  return markup`${list(lines.slice(0, STORIES_IN_SIGHT))}<details><summary>${count(rest.length, "more headline")}</summary>${list(rest)}</details>`;
}

/** Cleaned HTML has `<` and `>` only in its tags. */
const BREAK = /<\/?(?:p|div|h\d|li|d[dt]|t[dh]|pre|blockquote|summary|(?:fig)?caption)\b[^>]*>/;

/** Its first paragraph of prose, or else its first words. */
function openingOf(html: string): string {
  const short: string[] = [];
  for (const block of html.split(BREAK)) {
    const text = textIn(block);
    const unlinked = textIn(block.replace(/<a\b.*?<\/a>/gs, ""));
    if (unlinked.length >= PROSE) return shorten(text, OPENING);
    // What is mostly links is a menu, or a line that was added to the mail.
    if (2 * unlinked.length > text.length) short.push(text);
  }
  return shorten(short.join(" "), OPENING);
}

const textIn = (html: string) => foldSpaces(decodeHTML(html.replace(/<br>/g, " ").replace(/<[^<>]*>/g, "")));
