import { count, log } from "../base/log.ts";
import type { Batch, Channel, Extracted, MailSource, SourceState } from "../model/index.ts";
import { messageMasker } from "../secrets/mask.ts";
import { type MailBatch, readMails } from "../sources/mail.ts";
import { nearlyMet } from "../sources/mail-route.ts";
import { CLEANING } from "../store/mails.ts";
import { addDeliveries } from "../store/screening.ts";
import { extractMail } from "./extract.ts";
import { type Refresh, reportIncident } from "./state.ts";

/** How often a mail is tried whose patterns time out. After that, only an edit of the patterns has it read again. */
const TRIES = 3;

/**
 * Reads a folder's new mails. Stored ones are read again after an edit, or when the privacy rules have got stricter.
 */
export async function* readFolder(refresh: Refresh, source: MailSource, before?: SourceState): AsyncIterable<Batch> {
  const { db, feed, reads } = refresh;
  const { version, patternsVersion, folder, mailbox } = source;
  const place = { mailbox: mailbox.id, folder };
  const afresh = before?.version !== version || before.cleaning !== CLEANING;
  const senders = { ...before?.senders };
  const histories = new Map(Object.entries(before?.histories ?? {}));
  // When issues are read again, later ones must not count as their history.
  if (afresh) for (const [sender, { looks }] of histories) histories.set(sender, { looks, issues: [] });
  let { channel = {}, nearest } = before ?? {};
  let lastTold = performance.now();
  for await (const batch of readMails(source, reads.folder(source), before?.cursor, afresh, senders)) {
    const { mails, passed, cursor, done, total } = batch;
    const documents: Extracted[] = [];
    for (const { uid, document, routes } of mails) {
      const extracted = await extractMail(refresh, source, document, histories);
      const tries = (before?.cursor?.retries?.[uid] ?? 0) + 1;
      if (extracted.isProvisional && tries < TRIES) cursor.retries[uid] = tries;
      const { sender, isListMail } = document.mail;
      const delivery = { ...place, routes, sender: sender.address.toLowerCase(), isListMail };
      documents.push({ ...extracted, delivery });
    }
    const others = afresh || before.cursor?.isImporting ? passed.map((mail) => ({ ...place, ...mail })) : [];
    if (others.length > 0) addDeliveries(db, feed.id, others);
    channel = channelAfter(refresh, channel, documents);
    nearest ??= nearestIn(batch, source);
    const imported = before?.imported || !cursor.isImporting;
    const learnt = { senders, nearest, histories: Object.fromEntries(histories) };
    yield { documents, state: { version, patternsVersion, cleaning: CLEANING, channel, cursor, imported, ...learnt } };

    if (done >= total) reportWithheld(refresh, source, cursor);
    else if (performance.now() - lastTold > 2000) {
      log(`${feed.id}: read ${done.toLocaleString("en")} of ${count(total, "mail")}`);
      lastTold = performance.now();
    }
  }
}

/** The feed's channel once it has these mails too. With several senders, it is named after none of them. */
export function channelAfter({ feed }: Refresh, before: Channel, mails: Extracted[]): Channel {
  let channel = before;
  for (const { extraction } of mails)
    channel = !channel.title || channel.title === extraction.channel.title ? extraction.channel : { title: feed.id };
  return channel;
}

function nearestIn({ passed }: MailBatch, { route }: MailSource): string | undefined {
  const distinct = new Map(passed.map(({ sender, routes }) => [`${sender} ${routes[0]?.list}`, routes]));
  return nearlyMet([...distinct.values()].flat(), route);
}

/** Reports the mails that the server lists but would not give. */
function reportWithheld(refresh: Refresh, { key, label }: MailSource, { withheld }: MailBatch["cursor"]): void {
  const { id, timezone, secrets } = refresh.feed;
  const local = (time: number) => new Date(time).toLocaleString("sv", { timeZone: timezone }).slice(0, 16);
  const lines = Object.values(withheld).map(({ received, noticed, reason }) => {
    const date = received ? `of ${local(received)}` : `that came before ${local(noticed)}`;
    return `The mail ${date} in ${label} could not be fetched, and is tried again: ${messageMasker(secrets)(reason)}`;
  });
  const onset = { title: `could not fetch ${count(lines.length, "mail")}`, text: lines.slice(0, 20).join("\n") };
  const recovery = { title: "misses no mail any more", text: `All that is in ${label} has been read.` };
  reportIncident(refresh, `mails ${id} ${key}`, Object.keys(withheld), onset, recovery);
  if (lines[0] && !refresh.remarks.includes(lines[0])) refresh.remarks.push(lines[0]);
}
