/** Tells a feed's scripts and `<notify>` of the published items that they have not heard of. */
import { STATUS_CODES } from "node:http";
import { messageOf } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import type { FeedInfo, Fields, Notify, Rules, Script } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { formatPlace } from "../model/place.ts";
import { BURST_SIZE, type Push, pushOf } from "../publish/push.ts";
import { SourceError } from "../sources/failures.ts";
import { USER_AGENT } from "../sources/http/client.ts";
import { exchange } from "../sources/http/exchange.ts";
import { politely, restsUntil, type Turn } from "../sources/http/manners.ts";
import { markAnnounced, markTold, type Unannounced, unannouncedItems } from "../store/news.ts";
import { rulesFor, variablesOf } from "./judge.ts";
import { headingOf } from "./publish.ts";
import { attempt, type Refresh } from "./state.ts";

const keyOf = (rule: Script | Notify) => ("path" in rule ? hashOf(rule.path) : hashOf(rule.url, rule.format));
const listenersOf = ({ scripts, notifies }: Rules) => [...scripts, ...notifies];

/** A listener that fails holds up no other, and is tried again with the feed. */
export async function announce(refresh: Refresh): Promise<void> {
  const { db, feed } = refresh;
  const pending = unannouncedItems(db, feed.id);
  if (pending.length === 0) return;
  const { title, self = "" } = headingOf(feed, refresh);
  const info = { id: feed.id, title, url: self };
  let waiting = 0;
  for (const [key, listener] of new Map(listenersOf(feed.rules).map((rule) => [keyOf(rule), rule]))) {
    const items = pending.filter(
      ({ told, member }) => !told.includes(key) && listenersOf(rulesFor(feed, member)).includes(listener),
    );
    waiting++;
    await attempt(refresh, undefined, async () => {
      for (const some of messagesTo(listener, items)) {
        await tellOne(refresh, listener, info, some.map(fieldsOf));
        markTold(db, some, key);
      }
      waiting--;
    });
  }
  if (waiting === 0) markAnnounced(db, pending);
}

/** A script hears of all at once. A service gets only news: each item by itself, the oldest first, unless they are a burst. */
function messagesTo(listener: Script | Notify, items: Unannounced[]): Unannounced[][] {
  if ("path" in listener) return items.length > 0 ? [items] : [];
  const news = items.filter(({ isNews }) => isNews);
  return news.length > BURST_SIZE ? [news] : news.map((item) => [item]).reverse();
}

const fieldsOf = ({ fields, date, guid }: Unannounced): Fields => ({
  ...fields,
  date: new Date(date).toISOString(),
  guid,
});

function tellOne(refresh: Refresh, listener: Script | Notify, feed: FeedInfo, items: Fields[]): Promise<void> {
  if ("url" in listener)
    return post(listener, pushOf(listener.format, feed, items), {
      signal: refresh.reads.signal,
      data: refresh.home.data,
      purpose: "part",
    });
  return refresh.scripts.run(
    "announce",
    { script: listener, items, feed, variables: variablesOf(refresh) },
    refresh.feed,
  );
}

const CURES: [RegExp, string][] = [
  [/^3/, "Write the address that it redirects to."],
  [/^40[13]/, 'Check its token, or send a <header name="Authorization">.'],
  [/^4(?:04|10)/, "Check the url."],
  [/^4(?:00|15|22)/, 'Check that "format" is the service\'s.'],
];

/** No part of the address is repeated, not even its host. */
async function post({ url: address, headers, place }: Notify, push: Push, turn: Turn): Promise<void> {
  const url = new URL(address);
  const question = {
    url,
    method: "POST",
    headers: { "user-agent": USER_AGENT, ...push.headers, ...headers },
    body: push.body,
    isTrusted: true,
    signal: turn.signal,
  };
  try {
    const { status } = await politely(url.host, turn, () => exchange(question, LIMITS.requestSeconds * 1000));
    const cure = CURES.find(([codes]) => codes.test(String(status)))?.[1] ?? "";
    if (status >= 300) throw new Error(`${url.host} answered ${status} ${STATUS_CODES[status] ?? ""}. ${cure}`);
  } catch (error) {
    const cause = messageOf(error).replaceAll(url.host, "its server").replaceAll(url.hostname, "its host");
    throw new SourceError(
      `the <notify> at ${formatPlace(place)} is not delivered yet: ${cause}`,
      restsUntil(url.host, turn),
    );
  }
}
