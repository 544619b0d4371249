/** Answers the add page. Whoever has its token can add a `<web>` feed of a public page, and do nothing else. */

import { randomUUID } from "node:crypto";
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
import { elementOf, freeId, literal, nameOf, writeFeed } from "../definition/write.ts";
import { isWebUrl } from "../html/url.ts";
import type { Server, WebSource } from "../model/index.ts";
import { addedPage, type Findings, MANIFEST, offerPage, problemPage, startPage } from "../publish/add-page.ts";
import { idsInUse } from "../refresh/renames.ts";
import { openWorkers, type Workers } from "../refresh/services.ts";
import { rootOf, shareAddress } from "../secrets/share.ts";
import { findChromium } from "../sources/browser/chromium.ts";
import { readDocuments } from "../sources/document.ts";
import { CHOICES, type Choice, feedReading, patternsFor, tryFeed } from "./new-feed.ts";
import { htmlReply, type Reply } from "./reply.ts";

/** A page that has been looked at, and so may be added. */
interface Candidate {
  url: string;
  render: boolean;
  isHtml: boolean;
  /** The address of the feed that each choice has added, so that a form which is sent twice adds one. */
  added: Partial<Record<Choice, string>>;
}

const [LONGEST_ADDRESS, LONGEST_FORM, MOST_CANDIDATES] = [2000, 1000, 200];
/** How long the answer waits for the new feed, in milliseconds. */
const PATIENCE = 10_000;
const ADVICE =
  "Check the address, or try again later. A page that needs a login or other settings cannot be added here.";
const turns = pLimit(2);
/** By a random key that the form sends back, so that no form but ours can add a feed. */
const candidates = new Map<string, Candidate>();

export async function answerAdd(
  request: IncomingMessage,
  name: string | undefined,
  query: URLSearchParams,
  home: Home,
  server: Server,
): Promise<Reply> {
  if (name === "manifest.json")
    return { status: 200, headers: { "content-type": "application/manifest+json" }, body: MANIFEST };
  if (name !== "add") return { status: name ? 404 : 303, headers: { location: "add" }, body: "" };
  // A share sheet gives the address among other words.
  const given = (query.get("url") || query.get("text"))?.trim() ?? "";
  const typed = /https?:\/\/\S+/.exec(given)?.[0] ?? given;
  try {
    if (request.method === "POST") return htmlReply(200, addedPage(await add(request, home, server)));
    if (!typed) return htmlReply(200, startPage(`${rootOf(server)}${server.add}/add`));
    return htmlReply(200, offerPage(await turns(offerFor, addressIn(typed), home)));
  } catch (error) {
    return htmlReply(request.method === "POST" ? 403 : 422, problemPage(typed, messageOf(error)));
  }
}

function addressIn(typed: string): string {
  const url = URL.parse(typed.includes("://") ? typed : `https://${typed}`);
  if (!url || !isWebUrl(url.href) || url.href.length > LONGEST_ADDRESS)
    throw new Error("That is not a web address. One looks like https://example.org/news/.");
  if (url.username || url.password) throw new Error("A page that needs a password cannot be added here.");
  return literal(url.href, true);
}

/** Anyone with the add token may have typed the address, so it is not trusted. */
function elementsOf({ url, render, isHtml }: Candidate, choice: Choice): string[] {
  const web = elementOf("web", { url, render: render ? "true" : undefined, trusted: "false" });
  return [web, ...patternsFor(choice, isHtml ? {} : undefined)];
}

async function offerFor(url: string, home: Home): Promise<Findings> {
  const { feeds } = readTable(home);
  const isUntrusted = !trustedHosts(feeds).has(new URL(url).hostname);
  const workers = openWorkers(home, "");
  try {
    let found = await tryOut(url, false, isUntrusted, workers);
    if (found.mayNeedScripts && findChromium()) {
      const rendered = await tryOut(url, true, isUntrusted, workers).catch(() => undefined);
      if (rendered && (!rendered.mayNeedScripts || !found.watched)) found = rendered;
    }
    if (found.items.length === 0 && !found.watched) throw new Error(found.problem);
    const key = randomUUID();
    candidates.set(key, found.candidate);
    for (const old of [...candidates.keys()].slice(0, -MOST_CANDIDATES)) candidates.delete(old);
    return { ...found, url, key, isReadAlready: feedReading(feeds, url) !== undefined };
  } catch (error) {
    // An error's first sentence says what happened. The rest is advice for a config file, which a phone cannot edit.
    throw new Error(`${messageOf(error).split(/(?<=\.) (?=[A-Z])/)[0]} ${ADVICE}`);
  } finally {
    await workers.patterns.close();
  }
}

async function tryOut(url: string, render: boolean, isUntrusted: boolean, workers: Workers) {
  const candidate: Candidate = { url, render, isHtml: false, added: {} };
  const feed = feedOf("new", elementsOf(candidate, "list"));
  const documents = await readDocuments({ ...(feed.sources[0] as WebSource), isUntrusted }, workers.home.data);
  const document = documents.find(({ kind }) => kind === "html");
  candidate.isHtml = document !== undefined;
  const list = await tryFeed(elementsOf(candidate, "list"), url, documents, workers);
  const watch = await tryFeed(elementsOf(candidate, "watch"), url, documents, workers);
  const [items, watched] = [list.items.map(({ fields }) => fields), watch.items[0]?.fields];
  const { feeds = [], isProduct = false } = document
    ? await workers.patterns.run("lists", { document, secrets: {} }, feed)
    : {};
  const mayNeedScripts = candidate.isHtml && items.length === 0 && !isProduct;
  return { candidate, items, watched, isProduct, feeds, mayNeedScripts, problem: watch.failures[0] };
}

/** Writes the feed that the form has chosen, and gives an address of it that does not hold the server's token. */
async function add(request: IncomingMessage, home: Home, server: Server): Promise<string> {
  const { "sec-fetch-site": site = "same-origin", "content-length": length, origin = "null", host } = request.headers;
  const isOurs = origin === "null" || [host, new URL(server.address).host].includes(URL.parse(origin)?.host);
  const isSound = Number(length) <= LONGEST_FORM && site === "same-origin" && isOurs;
  const form = new URLSearchParams(isSound ? Buffer.concat(await request.toArray()).toString() : "");
  const candidate = candidates.get(form.get("key") ?? "");
  const choice = CHOICES.find((each) => each === form.get("choice"));
  if (!candidate || !choice)
    throw new Error("Nothing was added, since that form has expired. Look at the address again.");
  if (candidate.added[choice]) return candidate.added[choice];

  const [id, elements] = [freeId(nameOf(candidate.url), idsInUse(home)), elementsOf(candidate, choice)];
  const address = shareAddress(feedOf(id, elements), server) ?? `${server.address}${id}.xml`;
  writeFeed(home, id, elementOf("feed", { id }, elements));
  candidate.added[choice] = address;
  // The daemon finds the file by itself.
  for (let waited = 0; waited < PATIENCE && !existsSync(join(home.feeds, `${id}.xml`)); waited += 100) await sleep(100);
  return address;
}
