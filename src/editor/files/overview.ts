/** What the start screen shows. */
import { messageOf } from "../../base/errors.ts";
import { groupBy, tally } from "../../base/groups.ts";
import type { Home } from "../../base/home.ts";
import { readConfig, readTable, tableFileNames } from "../../definition/folder.ts";
import { readRunningTable } from "../../definition/last-good.ts";
import type { XmlElement } from "../../definition/xml.ts";
import { offersIn } from "../../refresh/newsletters.ts";
import { readDatabase } from "../../refresh/open-database.ts";
import { healthOf } from "../../refresh/overview.ts";
import { contentMasker, maskFields, messageMasker } from "../../secrets/mask.ts";
import type { Database } from "../../store/database.ts";
import { feedsWritten, sourcesIn } from "../draft.ts";
import { type ListedFeed, Refusal } from "../protocol.ts";

export function overviewOf(_: object, { home }: { home: Home }) {
  const table = readRunningTable(home);
  const texts = new Map(readConfig(home).files.map(({ name, text }) => [name, text]));
  const running = groupBy(table.feeds, ({ place }) => place.file);
  const mistakes = tally(table.mistakes.map(({ place }) => place.file));

  const listedIn = (file: string, db: Database): ListedFeed[] => {
    const feeds = new Map(running.get(`config/${file}`)?.map((feed) => [feed.id, feed]));
    const elements = new Map(
      feedsWritten(texts.get(`config/${file}`) ?? "").map((each) => [each.attributes.id ?? "", each]),
    );
    // A feed with a mistake may be written and not run, or run on its last good definition in a file that is not XML.
    return [...new Set([...elements.keys(), ...feeds.keys()])].map((id) => {
      const [feed, element] = [feeds.get(id), elements.get(id)];
      const health = feed && healthOf(feed, db, table.address);
      return { id, file, about: element ? about(element) : "", health, isStandIn: table.standIns.includes(id) };
    });
  };
  const files = readDatabase(home, (db) =>
    tableFileNames(home).map((name) => ({
      name,
      mistakes: mistakes.get(`config/${name}`) ?? 0,
      feeds: listedIn(name, db),
    })),
  );
  return { folder: home.config, files, mailboxes: table.mailboxes.map(({ id }) => id) };
}

function about(feed: XmlElement): string {
  const [source] = sourcesIn(feed);
  const { url, path, from, list, subject, to, folder, feeds = "all feeds" } = source?.attributes ?? {};
  const page = url?.replace(/^.*?\/\/(?:[^/]*@)?/, "");
  const merge = source?.name === "merge" ? `A merge of ${feeds}` : "";
  return feed.attributes.title ?? path ?? page ?? from ?? list ?? subject ?? to ?? folder ?? merge;
}

export async function newslettersIn({ mailbox: id }: { mailbox: string }, { home }: { home: Home }) {
  const table = readTable(home);
  const mailbox = table.mailboxes.find((each) => each.id === id);
  if (!mailbox) throw new Refusal(`There is no mailbox "${id}". If it has a mistake, mend that first.`, 404);
  const { offers, remarks } = await offersIn(home, table, mailbox).catch((error) => {
    throw new Refusal(`${id}: ${messageMasker(table.secrets)(messageOf(error))}`, 502);
  });
  const mask = contentMasker(table.secrets);
  return {
    offers: offers.map(({ name, folder, route, split, about }) => ({
      ...maskFields({ name, folder, about }, mask),
      route: maskFields({ ...route }, mask),
      mailbox: id,
      split,
    })),
    remarks,
  };
}
