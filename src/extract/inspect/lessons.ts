/** What `add` learns from the titles that it is given. */

import { chooseList } from "../../auto/lists/choice.ts";
import { lookOf, writeLook } from "../../auto/lists/look.ts";
import { storiesOf } from "../../auto/stories/index.ts";
import { openIssue } from "../../mail/issue.ts";
import type { Document, Example, MailDocument } from "../../model/index.ts";
import { openPage } from "../../patterns/page.ts";
import { pageRegion } from "../../patterns/region.ts";
import { announcedFeeds } from "../channel.ts";

type Titles = { examples: string[]; nots: string[] };

/** The titles with their looks, where the page has those, and the feeds that it announces. */
export function learnPage(document: Document, titles: Titles) {
  const page = openPage(document);
  const region = pageRegion(page, document);
  const examples = titles.examples.map((title): Example => {
    const look = lookOf(title, region);
    return { title, look: look && writeLook(look) };
  });
  const nots = titles.nots.map((title) => ({ title }));
  const choice = nots.length > 0 ? chooseList(region, { examples, nots }) : undefined;
  return {
    examples,
    nots: nots.map(({ title }): Example => ({ title, look: choice?.notLooks.get(title) })),
    unseen: choice?.unseen ?? [],
    feeds: announcedFeeds(page),
  };
}

export function learnMail(document: MailDocument, titles: Titles): ReturnType<typeof learnPage> {
  const [examples, nots] = [titles.examples, titles.nots].map((some) => some.map((title) => ({ title })));
  const looks = new Map(Object.entries(storiesOf(openIssue(document), { examples, nots }).history.looks));
  const withLook = (title: string) => ({ title, look: looks.get(title) });
  return {
    examples: titles.examples.map(withLook),
    nots: titles.nots.map(withLook),
    unseen: titles.nots.filter((title) => !looks.has(title)),
    feeds: [],
  };
}
