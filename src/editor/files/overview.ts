/** What the start screen shows. */
import { messageOf } from "../../base/errors.ts";
import { tally } from "../../base/groups.ts";
import type { Home } from "../../base/home.ts";
import { readTable, tableFileNames } from "../../definition/folder.ts";
import { readRunningTable } from "../../definition/last-good.ts";
import type { XmlElement } from "../../definition/xml.ts";
import type { Feed } from "../../model/index.ts";
import { offersIn } from "../../refresh/newsletters.ts";
import { peekAtDatabase } from "../../refresh/open-database.ts";
import { healthOf } from "../../refresh/overview.ts";
import { contentMasker, maskFields, messageMasker } from "../../secrets/mask.ts";
import { sourcesIn } from "../draft.ts";
import { Refusal } from "../refusal.ts";
import { feedsOf } from "./open.ts";
import type { FileApi, ListedFeed, Overview } from "./protocol.ts";

export function overviewOf(home: Home): Overview {
  const table = readRunningTable(home);
  const running = new Map(table.feeds.map((feed) => [`${feed.place.file} ${feed.id}`, feed]));
  const mistakes = tally(table.mistakes.map(({ place }) => place.file));
  const standIns = table.feeds.filter(({ id }) => table.standIns.includes(id));
  const db = peekAtDatabase(home);

  const listed = (id: string, about: string, feed: Feed | undefined): ListedFeed => {
    if (!feed) return { id, about, isStandIn: false };
    const { id: _, title, timezone, parts, ...health } = healthOf(feed, db, table.address);
    return { id, about, health, isStandIn: standIns.includes(feed) };
  };
  const feedsIn = (name: string) => {
    const written = feedsOf(home, name).map((element) => {
      const { id = "" } = element.attributes;
      return listed(id, about(element), running.get(`config/${name} ${id}`));
    });
    // A file that is not XML shows no feeds, though they still run.
    const hidden = written.length > 0 ? [] : standIns.filter(({ place }) => place.file === `config/${name}`);
    return [...written, ...hidden.map((feed) => listed(feed.id, feed.channel.title ?? "", feed))];
  };
  try {
    const files = tableFileNames(home).map((name) => ({
      name,
      mistakes: mistakes.get(`config/${name}`) ?? 0,
      feeds: feedsIn(name),
    }));
    return { folder: home.config, files, mailboxes: table.mailboxes.map(({ id }) => id) };
  } finally {
    db.close();
  }
}

function about(feed: XmlElement): string {
  const [source] = sourcesIn(feed);
  const { url, path, from, list, subject, to, folder, feeds = "all feeds" } = source?.attributes ?? {};
  const page = url?.replace(/^.*?\/\/(?:[^/]*@)?/, "");
  const merge = source?.name === "merge" ? `A merge of ${feeds}` : "";
  return feed.attributes.title ?? path ?? page ?? from ?? list ?? subject ?? to ?? folder ?? merge;
}

export async function newslettersIn(home: Home, id: string): Promise<ReturnType<FileApi["newsletters"]>> {
  const table = readTable(home);
  const mailbox = table.mailboxes.find((each) => each.id === id);
  if (!mailbox) throw new Refusal(404, `There is no mailbox "${id}". If it has a mistake, mend that first.`);
  const { offers, remarks } = await offersIn(home, table, mailbox).catch((error) => {
    throw new Refusal(502, `${id}: ${messageMasker(table.secrets)(messageOf(error))}`);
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
