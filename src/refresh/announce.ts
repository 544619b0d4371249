/** Sends newly published items to the feed's `onChange` scripts and `<notify>` addresses. */
import { messageOf } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import { count } from "../base/log.ts";
import type { FeedInfo, Fields, Notify, Rules, Script } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import { BURST_SIZE, MOST_LISTED, pushOf } from "../publish/push.ts";
import { messageMasker } from "../secrets/mask.ts";
import { SourceError } from "../sources/failures.ts";
import { MessageRefused, post } from "../sources/webhook.ts";
import { markAnnounced, markTold, type Unannounced, unannouncedItems } from "../store/jobs.ts";
import { rulesFor, variablesOf } from "./judge.ts";
import { headingOf, shareOf } from "./publish.ts";
import { attempt, fail, type Refresh, report } from "./state.ts";

/** How often a message that is refused for its content is tried. The retries give time to correct a wrong `format`. */
const TRIES = 3;

const listenerKey = (rule: Script | Notify) =>
  "path" in rule ? hashOf(rule.path) : hashOf(rule.url, rule.body ?? rule.format);
const listenersOf = ({ scripts, notifies }: Rules) => [...scripts, ...notifies];

/** A listener that fails holds up no other, and is tried again with the feed. */
export async function announce(refresh: Refresh): Promise<void> {
  const { db, feed } = refresh;
  const pending = unannouncedItems(db, feed.id);
  if (pending.length === 0) return;
  const { title, self = "" } = headingOf(feed, refresh);
  const info = { id: feed.id, title, url: self };
  let isDone = true;
  for (const [key, listener] of new Map(listenersOf(feed.rules).map((rule) => [listenerKey(rule), rule]))) {
    const items = pending.filter(
      ({ told, member }) => !told.includes(key) && listenersOf(rulesFor(feed, member)).includes(listener),
    );
    const send = () =>
      "path" in listener ? callScript(refresh, listener, info, items) : push(refresh, listener, info, items);
    if (items.length > 0 && !(await attempt(refresh, send))) isDone = false;
  }
  if (isDone) markAnnounced(db, pending);
}

async function callScript(refresh: Refresh, script: Script, feed: FeedInfo, items: Unannounced[]): Promise<boolean> {
  const task = { script, items: items.map(announcedFields), feed, variables: variablesOf(refresh) };
  await refresh.scripts.run("announce", task, refresh.feed);
  markTold(refresh.db, items, listenerKey(script));
  return true;
}

/** Posts the items that are news. A refused message holds up no other. Says whether nothing is left to retry. */
async function push(refresh: Refresh, notify: Notify, feed: FeedInfo, items: Unannounced[]): Promise<boolean> {
  const { db, home, token, reads } = refresh;
  const key = listenerKey(notify);
  const triesOf = ({ told }: Unannounced) => told.filter((mark) => mark === `!${key}`).length;
  const news = items.filter(({ isNews }) => isNews);
  const name = `the <notify> at ${formatPlace(notify.place)}`;
  let isDone = true;
  for (const some of messagesOf(news, triesOf)) {
    try {
      const message = pushOf(notify, feed, some.map(announcedFields), { token, share: shareOf(refresh.feed, refresh) });
      await post(notify, message, home.data, reads.signal);
    } catch (error) {
      const retryAt = error instanceof SourceError ? error.retryAt : undefined;
      const failure = new SourceError(`${name} is not delivered yet: ${messageOf(error)}`, retryAt);
      if (!(error instanceof MessageRefused)) throw failure;
      if (some.some((item) => triesOf(item) + 1 < TRIES)) {
        fail(refresh, failure);
        markTold(db, some, `!${key}`);
        isDone = false;
        continue;
      }
      const what = some.length > 1 ? count(some.length, "item") : `"${some[0]?.fields.title}"`;
      const text = `${name} refused ${what} ${TRIES} times, and it is given up: ${error.message}`;
      report(refresh, "could not push an item", messageMasker(refresh.feed.secrets)(text));
    }
    markTold(db, some, key);
  }
  return isDone;
}

/**
 * One message per item, oldest first, or one for a whole burst. A refused burst is split, since one item may be the
 * cause.
 */
function messagesOf(items: Unannounced[], triesOf: (item: Unannounced) => number): Unannounced[][] {
  const singly = (some: Unannounced[]) => some.map((item) => [item]).reverse();
  const fresh = items.filter((item) => triesOf(item) === 0);
  const refused = items.filter((item) => triesOf(item) > 0);
  const messages = [refused.slice(MOST_LISTED), ...singly(refused.slice(0, MOST_LISTED))];
  return [...messages, ...(fresh.length > BURST_SIZE ? [fresh] : singly(fresh))].filter((some) => some.length > 0);
}

const announcedFields = ({ fields, date, guid }: Unannounced): Fields => ({
  ...fields,
  date: new Date(date).toISOString(),
  guid,
});
