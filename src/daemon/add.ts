/** Answers the add page. Whoever has its token can add a `<web>` feed of a public page, and do nothing else. */

import { createHmac, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { readTable } from "../definition/folder.ts";
import { feedOf } from "../definition/lone-feed.ts";
import { trustedHosts } from "../definition/table.ts";
import { autoElement, elementOf, freeId, literal, nameOf, writeFeed } from "../definition/write.ts";
import { isWebUrl } from "../html/url.ts";
import type { Feed, Server, WebSource } from "../model/index.ts";
import { addedPage, MANIFEST, type Offer, offerPage, problemPage, startPage } from "../publish/add-page.ts";
import { preview } from "../refresh/preview.ts";
import { idsInUse } from "../refresh/renames.ts";
import { openWorkers, type Workers } from "../refresh/services.ts";
import { shareAddress } from "../secrets/share.ts";
import { findChromium } from "../sources/browser/chromium.ts";
import { readDocuments } from "../sources/document.ts";
import { isSame, NOT_FOUND } from "./access.ts";

/** How a page was read. */
interface Reading {
  url: string;
  render: boolean;
  isHtml: boolean;
}

const CHOICES = ["list", "full", "watch"];
const [LONGEST_ADDRESS, LONGEST_FORM] = [2000, 20_000];
/** How long the answer waits for the new feed, in milliseconds. */
const PATIENCE = 10_000;
const KEY = randomBytes(16);
const turns = pLimit(2);
/** The address of each feed that a form has added, so that sending it twice adds one. */
const added = new Map<string, string>();

const sealOf = (reading: string) => createHmac("sha256", KEY).update(reading).digest("hex");
const html = (status: number, body: string) => ({
  status,
  headers: { "content-type": "text/html; charset=utf-8" },
  body,
});

export async function answerAdd(
  request: IncomingMessage,
  name: string | undefined,
  query: URLSearchParams,
  home: Home,
  server: Server,
) {
  if (name === "manifest.json")
    return { status: 200, headers: { "content-type": "application/manifest+json" }, body: MANIFEST };
  const root = server.token ? server.address.slice(0, -server.token.length - 1) : server.address;
  if (name !== "add") return { status: name ? NOT_FOUND.status : 303, headers: { location: "add" }, body: "" };
  // A share sheet gives the address among other words.
  const given = (query.get("url") || query.get("text"))?.trim() ?? "";
  const typed = /https?:\/\/\S+/.exec(given)?.[0] ?? given;
  try {
    if (request.method === "POST") return html(200, addedPage(await add(request, home, server)));
    return html(
      200,
      typed ? offerPage(await turns(() => offerFor(addressIn(typed), home))) : startPage(`${root}${server.add}/add`),
    );
  } catch (error) {
    return html(request.method === "POST" ? 403 : 422, problemPage(typed, messageOf(error)));
  }
}

function addressIn(typed: string): string {
  const url = URL.parse(typed.includes("://") ? typed : `https://${typed}`);
  if (!url || !isWebUrl(url.href) || url.href.length > LONGEST_ADDRESS)
    throw new Error("That is not a web address. One looks like https://example.org/news/.");
  if (url.username || url.password)
    throw new Error("A page that needs a password cannot be added here. Write its feed in config/.");
  return literal(url.href, true);
}

/** Those that `add` writes, but for the trust. */
function elementsOf({ url, render, isHtml }: Reading, choice: string): string[] {
  const web = elementOf("web", { url, render: render ? "true" : undefined, trusted: "false" });
  const follow = choice === "full" ? ["<follow/>"] : [];
  if (choice === "watch") return [web, "<watch/>"];
  return [web, ...(isHtml ? [autoElement([], [], follow)] : follow.map((each) => elementOf("item", {}, [each])))];
}

async function offerFor(url: string, home: Home): Promise<Offer> {
  const { feeds } = readTable(home);
  const isUntrusted = !trustedHosts(feeds).has(new URL(url).hostname);
  const isReadAlready = feeds.some(({ sources }) => sources.some((each) => each.kind === "web" && each.url === url));
  const workers = openWorkers(home, "");
  try {
    let found = await tryOut(url, false, isUntrusted, workers);
    if (found.mayNeedScripts && findChromium()) {
      const rendered = await tryOut(url, true, isUntrusted, workers).catch(() => undefined);
      if (rendered && (!rendered.mayNeedScripts || !found.watched)) found = rendered;
    }
    if (found.items.length === 0 && !found.watched) throw new Error(found.problem);
    return { ...found, isReadAlready };
  } finally {
    await workers.patterns.close();
  }
}

async function tryOut(url: string, render: boolean, isUntrusted: boolean, workers: Workers) {
  const feedFor = (choice: string, isHtml = false) => feedOf("new", elementsOf({ url, render, isHtml }, choice));
  const sourceOf = ({ sources }: Feed) => ({ ...(sources[0] as WebSource), isUntrusted });
  const documents = await readDocuments(sourceOf(feedFor("list")), workers.home.data).catch((error) => {
    throw new Error(`${url}: ${messageOf(error)}`);
  });
  const document = documents.find(({ kind }) => kind === "html");
  const [list, watch] = await Promise.all(
    ["list", "watch"]
      .map((choice) => feedFor(choice, !!document))
      .map((feed) => preview(feed, workers, { given: { source: sourceOf(feed), documents }, follows: false })),
  );
  const { feeds = [], isProduct = false } = document
    ? await workers.patterns.run("lists", { document, secrets: {} }, feedFor("list"))
    : {};
  const reading = JSON.stringify({ url, render, isHtml: !!document, at: Date.now() });
  const items = list?.items.map(({ fields }) => fields) ?? [];
  return {
    url,
    hidden: { reading, seal: sealOf(reading) },
    items,
    watched: watch?.items[0]?.fields,
    isProduct,
    feeds,
    problem: watch?.failures[0],
    mayNeedScripts: !!document && items.length === 0 && !isProduct,
  };
}

/** Writes the feed that the form has chosen, and gives an address of it that does not hold the server's token. */
async function add(request: IncomingMessage, home: Home, server: Server): Promise<string> {
  const { "sec-fetch-site": site = "same-origin", "content-length": length, origin = "null", host } = request.headers;
  const isOurs = origin === "null" || [host, new URL(server.address).host].includes(URL.parse(origin)?.host);
  const isSound = Number(length) <= LONGEST_FORM && site === "same-origin" && isOurs;
  const form = new URLSearchParams(isSound ? Buffer.concat(await request.toArray()).toString() : "");
  const [reading = "", seal = "", choice = ""] = ["reading", "seal", "choice"].map((name) => form.get(name) ?? "");
  if (!isSame(seal, sealOf(reading)) || !CHOICES.includes(choice))
    throw new Error(
      "Nothing was added, since that form is not this page's, or is from before a restart. Look at the address again.",
    );
  const known = added.get(seal + choice);
  if (known) return known;

  const read: Reading = JSON.parse(reading);
  const [id, elements] = [freeId(nameOf(read.url), idsInUse(home)), elementsOf(read, choice)];
  const address = shareAddress(feedOf(id, elements), server) ?? `${server.address}${id}.xml`;
  writeFeed(home, id, elementOf("feed", { id }, elements));
  added.set(seal + choice, address);
  // The daemon finds the file by itself.
  for (let waited = 0; waited < PATIENCE && !existsSync(join(home.feeds, `${id}.xml`)); waited += 100) await sleep(100);
  return address;
}
