/** Turns a click on a mail into the `<example>`, `<not>` and `<whole>` elements that have the effect asked for. */

import { titleKey } from "../../auto/stories/contents.ts";
import { isTitled, lookOf, mailOf } from "../../auto/stories/examples.ts";
import { isOf } from "../../auto/stories/groups.ts";
import { type Stories, storiesOf } from "../../auto/stories/index.ts";
import type { Story } from "../../auto/stories/story.ts";
import { shorten } from "../../html/text.ts";
import { lineTitle } from "../../layout/titles/plain-title.ts";
import type { Title } from "../../layout/titles/title.ts";
import { type Issue, openIssue } from "../../mail/issue.ts";
import { namesSender } from "../../model/fields.ts";
import type { Document, Example, MailDocument, SenderHistory } from "../../model/index.ts";
import type { Corrected, Correction, Target, Taught } from "../../model/inspection.ts";
import { wholeOf } from "../../patterns/fragment.ts";
import { openPage } from "../../patterns/page.ts";
import { placesOf } from "../story-places.ts";

export interface MailTask {
  document: MailDocument;
  taught: Taught;
}

/** The lessons that make the mail split. One that is detected as a digest needs no new ones. */
export function splitMail({ document, taught }: MailTask): Corrected {
  const issue = openIssue(document);
  const lessons = splitting(issue, taught);
  if (storiesOf(issue, lessons).items.length > 0) return lessons;
  return { ...lessons, remark: "This issue stays whole: it has no two stories whose titles look alike." };
}

export function correctMail(task: MailTask & { correction: Correction; target: Target }): Corrected {
  const { document, correction, target } = task;
  const issue = openIssue(document);
  const taught = withoutWhole(task.taught, issue);
  const before = storiesOf(issue, taught);
  const title = titleMeant(target, before, document, correction);
  if (!title) return { refusal: "That belongs to no story. Click a story's title in the source." };
  const isOthers = (each: Example) =>
    !isTitled(title, each) || !(each.look ?? mailOf(issue.sender)).startsWith(mailOf(issue.sender));
  const rest = { ...taught, examples: taught.examples.filter(isOthers), nots: taught.nots.filter(isOthers) };
  if (correction !== "not") return { ...rest, examples: [...rest.examples, lessonOf(title, issue)] };

  const learnt = lookLearnt(title, storiesOf(issue, { ...rest, nots: [{ title: title.text }] }));
  const lessons = splitting(issue, { ...rest, nots: [...rest.nots, { title: title.text, look: learnt }] });
  const staying = new Set(storiesOf(issue, lessons).stories.map(({ at }) => at));
  const gone = before.stories.flatMap((story) =>
    staying.has(story.at) || story.title === title ? [] : `“${shorten(story.title.text, 50)}”`,
  );
  return { ...lessons, remark: gone.length > 0 ? `With it go ${listed(gone)}.` : undefined };
}

/** How many items each of a sender's issues gives, when they are read in turn. */
export function countItems({ documents, taught }: MailTask & { documents: MailDocument[] }): number[] {
  let history: SenderHistory | undefined;
  return documents.map((document) => {
    const stories = storiesOf(openIssue(document), { ...taught, history });
    history = stories.history;
    return stories.items.length || 1;
  });
}

const listed = (some: string[]) =>
  some.slice(0, 5).join(", ") + (some.length > 5 ? ` and ${some.length - 5} more` : "");

const lookLearnt = ({ text }: Title, { history }: Stories) => new Map(Object.entries(history.looks)).get(text);

function lessonOf(title: Title, issue: Issue): Example {
  const example = { title: title.text, look: lookOf(title, issue.sender) };
  return { ...example, look: lookLearnt(title, storiesOf(issue, { examples: [example] })) ?? example.look };
}

function withoutWhole(taught: Taught, { sender, address }: Issue): Taught {
  return { ...taught, wholes: taught.wholes?.filter((each) => !namesSender(each, sender, address)) };
}

/** Adds an example, if the mail would otherwise stay whole. */
function splitting(issue: Issue, given: Taught): Taught {
  const taught = withoutWhole(given, issue);
  const { items, split } = storiesOf(issue, taught);
  const isUsual = ({ title }: Story) =>
    split && isOf(split.group, title) && !taught.nots.some((not) => isTitled(title, not));
  const story = items.length === 0 && split?.stories.find(isUsual);
  return story ? { ...taught, examples: [...taught.examples, lessonOf(story.title, issue)] } : taught;
}

/** "This is an item" on a title means that very title. Any other click means the story around it. */
function titleMeant(target: Target, { passages, split }: Stories, document: Document, correction: Correction) {
  const blocks = [...(split?.stories ?? []), ...(split?.leftOut.map(({ block }) => block) ?? [])];
  if (!("at" in target)) return storyOnCard(target, blocks)?.title;

  const places = placesOf(passages, wholeOf(openPage(document, true)));
  // What is between two passages, such as a picture or the tag that opens one, leads into the second.
  const index = places.findIndex((place) => place && target.at < place.end);
  const own = passages[index]?.title;
  const around = blocks.find(({ start, end }) => start <= index && index < end)?.title;
  const standsAlone = own && own.form !== "lead-in" && !own.runsOn;
  const isOnIt = own && target.at < (places[index]?.start ?? 0) + own.length;
  if (correction !== "not" && (standsAlone || isOnIt)) return own;
  // A short line that nothing sets off may be a title all the same.
  const lines = passages.map(({ line }) => line);
  const bare = correction !== "not" && !own && index >= 0 ? lineTitle(lines, index) : undefined;
  return bare && !(around && /sentence|continued/.test(bare.look)) ? bare : (around ?? own);
}

/** A rule may have put a flag before its title. */
function storyOnCard({ title = "", link }: { title?: string; link?: string }, stories: Story[]): Story | undefined {
  const key = titleKey(title);
  return (
    stories.find((story) => story.title.text === title) ??
    stories.find((story) => key.endsWith(titleKey(story.title.text) || " ")) ??
    stories.find((story) => link && story.link === link)
  );
}
