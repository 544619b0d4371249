/** What a mail's item is to be taught, so that its stories are as the user says. */
import { titleKey } from "../../auto/stories/contents.ts";
import { isTitled, lookOf, looksFor } from "../../auto/stories/examples.ts";
import { type Stories, storiesOf } from "../../auto/stories/index.ts";
import type { Story } from "../../auto/stories/story.ts";
import type { Title } from "../../auto/stories/title.ts";
import { type Issue, openIssue } from "../../mail/issue.ts";
import type { Document, Example, Mail } from "../../model/index.ts";
import type { Corrected, Correction, Target, Taught } from "../../model/inspection.ts";
import { wholeOf } from "../../patterns/fragment.ts";
import { openPage } from "../../patterns/page.ts";
import { placesOf } from "../story-places.ts";

export interface MailTask {
  document: Document & { mail: Mail };
  taught: Taught;
}

/** The lessons under which the mail is split, which are none where it is taken for a digest anyway. */
export function splitMail({ document, taught }: MailTask): Corrected {
  const issue = openIssue(document);
  const lessons = splitting(issue, taught);
  if (storiesOf(issue, lessons).items.length > 0) return lessons;
  return { ...lessons, remark: "This issue stays whole: it has no two stories whose titles look alike." };
}

export function correctMail(task: MailTask & { correction: Correction; target: Target }): Corrected {
  const { document, taught, correction, target } = task;
  const issue = openIssue(document);
  const title = titleMeant(target, storiesOf(issue, taught), document, correction);
  if (!title) return { refusal: "That belongs to no story. Click a story's title in the source." };
  const lesson = lessonOf(title, issue);
  const others = (lessons: Example[]) => lessons.filter((each) => !isTitled(title, each));
  const [examples, nots] = [others(taught.examples), others(taught.nots)];
  if (correction === "not") return splitting(issue, { examples, nots: [...nots, lesson] });

  // Where the sender's other examples pull towards another split, this one takes their place.
  const ofOtherSenders = examples.filter((each) => looksFor([each], {}, issue.sender).length === 0);
  const attempts = [examples, ofOtherSenders].map((kept) => ({ examples: [...kept, lesson], nots }));
  const hasIt = (lessons: Taught) => storiesOf(issue, lessons).stories.some((story) => isTitled(story.title, lesson));
  return (
    attempts.find(hasIt) ?? {
      refusal: `The mail cannot be split at “${title.text}”, since no other story's title is set like it. Click another title, or say where a story begins with <item start="…"/>.`,
    }
  );
}

const lessonOf = ({ text, look }: Title, { sender }: Issue): Example => ({ title: text, look: lookOf(look, sender) });

/** With an example, if without one the mail would pass for an essay. */
function splitting(issue: Issue, taught: Taught): Taught {
  const { items, split } = storiesOf(issue, taught);
  const isUsual = ({ title }: Story) =>
    title.look === split?.group.look && !taught.nots.some((not) => isTitled(title, not));
  const story = items.length === 0 && split?.stories.find(isUsual);
  return story ? { ...taught, examples: [...taught.examples, lessonOf(story.title, issue)] } : taught;
}

/** A title that is clicked to be an item is taken at its word. Any other click means the story that it is in. */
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
  return around ?? own;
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
