import { count, log } from "../base/log.ts";
import type { Batch, Gathered, MailSource, Passed, SourceState } from "../model/index.ts";
import { messageMasker } from "../secrets/mask.ts";
import { type MailBatch, readMails } from "../sources/mail.ts";
import { nearlyMet } from "../sources/mail-route.ts";
import { addDeliveries, CLEANING } from "../store/mails.ts";
import { trackIncident } from "../store/notices.ts";
import { gatherMail } from "./extract.ts";
import type { Refresh } from "./state.ts";

/** A pattern that is stopped this often on one mail is at fault itself, and editing it has the mail read again. */
const TRIES = 3;

/** A folder's new mails. Those that are stored are read again after an edit, or to be cleaned by stricter rules. */
export async function* readFolder(refresh: Refresh, source: MailSource, before?: SourceState): AsyncIterable<Batch> {
  const { db, feed, reads } = refresh;
  const { version, patternsVersion, folder, mailbox } = source;
  const place = { mailbox: mailbox.id, folder };
  const afresh = before?.version !== version || before.cleaning !== CLEANING;
  const senders = { ...before?.senders };
  const histories = new Map(Object.entries(before?.histories ?? {}));
  // Read again, an issue must not take its successors for its past.
  if (afresh) for (const [sender, { looks }] of histories) histories.set(sender, { looks, issues: [] });
  let { channel = {}, nearest } = before ?? {};
  let lastTold = performance.now();
  for await (const batch of readMails(source, reads.folder(source), before?.cursor, afresh, senders)) {
    const { mails, passed, cursor, done, total } = batch;
    const documents: Gathered[] = [];
    for (const { uid, document, routes } of mails) {
      const gathered = await gatherMail(refresh, source, document, histories);
      const tries = (before?.cursor?.retries?.[uid] ?? 0) + 1;
      if (gathered.isProvisional && tries < TRIES) cursor.retries[uid] = tries;
      const { sender, isListMail } = document.mail;
      const delivery = { ...place, routes, sender: sender.address.toLowerCase(), isListMail };
      documents.push({ ...gathered, delivery });
    }
    if (afresh || before.cursor?.isImporting) addDeliveries(db, feed.id, passed, place);
    channel = documents.reduce(channelAfter(refresh), channel);
    nearest ??= nearestIn(passed, source);
    const imported = before?.imported || !cursor.isImporting;
    const learnt = { senders, nearest, histories: Object.fromEntries(histories) };
    yield { documents, state: { version, patternsVersion, cleaning: CLEANING, channel, cursor, imported, ...learnt } };

    tellOfWithheld(refresh, source, batch);
    if (done < total && performance.now() - lastTold > 2000) {
      log(`${feed.id}: read ${done.toLocaleString("en")} of ${count(total, "mail")}`);
      lastTold = performance.now();
    }
  }
}

/** A feed of several senders is named after none of them. */
export function channelAfter({ feed }: Refresh) {
  return (channel: SourceState["channel"], { extraction }: Gathered): SourceState["channel"] =>
    !channel.title || channel.title === extraction.channel.title ? extraction.channel : { title: feed.id };
}

function nearestIn(passed: readonly Passed[], { route }: MailSource): string | undefined {
  const distinct = new Map(passed.map(({ sender, routes }) => [`${sender} ${routes[0]?.list}`, routes]));
  return nearlyMet([...distinct.values()].flat(), route);
}

function tellOfWithheld(refresh: Refresh, { key, label }: MailSource, { cursor, done, total }: MailBatch): void {
  const { db, feed, now } = refresh;
  if (done < total) return;
  const local = (time: number) => new Date(time).toLocaleString("sv", { timeZone: feed.timezone }).slice(0, 16);
  const lines = Object.values(cursor.withheld).map(({ received, noticed, reason }) => {
    const date = received ? `of ${local(received)}` : `that came before ${local(noticed)}`;
    return `The mail ${date} in ${label} could not be fetched, and is tried again: ${messageMasker(feed.secrets)(reason)}`;
  });
  const onset = {
    title: `${feed.id} could not fetch ${count(lines.length, "mail")}`,
    text: lines.slice(0, 20).join("\n"),
  };
  const recovery = { title: `${feed.id} misses no mail any more`, text: `All that is in ${label} has been read.` };
  if (trackIncident(db, `mails ${feed.id} ${key}`, Object.keys(cursor.withheld), { onset, recovery }, now))
    refresh.told.add(onset.title);
  if (lines[0] && !refresh.remarks.includes(lines[0])) refresh.remarks.push(lines[0]);
}
