/**
 * Decides which stored mails may be published. That changes with the feed's conditions, and with what is known of a
 * sender.
 */
import { count } from "../base/log.ts";
import type { MailSource } from "../model/index.ts";
import { readsMail } from "../model/sources.ts";
import { isSameRoute, meets } from "../sources/mail-route.ts";
import { hasMails } from "../store/mails.ts";
import { type Delivered, screen, unscreenedMails } from "../store/screening.ts";
import { sourceState } from "../store/sources.ts";
import { type Refresh, report, reportHidden } from "./state.ts";

export function screenMails(refresh: Refresh): void {
  const { db, feed, now } = refresh;
  const mails = hasMails(db, feed.id) ? unscreenedMails(db, feed) : undefined;
  if (!mails) return;

  const sources = feed.sources.filter((source) => source.kind === "mail");
  const placeOf = (mailbox?: string, folder?: string) => `${mailbox} ${folder}`;
  const places = [...new Set(mails.map(({ mailbox, folder }) => placeOf(mailbox, folder)))];
  const admitting = ({ mailbox, folder, routes = [] }: Delivered) => {
    const age = places.indexOf(placeOf(mailbox, folder));
    const ageOf = (source: MailSource) => places.indexOf(placeOf(source.mailbox.id, source.folder));
    const own = sources.filter((source) => ageOf(source) === age);
    // A folder that the feed began to read later may be the same one under a new name.
    const heirs = sources.filter(
      (source) => ageOf(source) < 0 || ageOf(source) > age || !isSameRoute(source.route, {}),
    );
    return (own.length > 0 ? own : heirs).filter(({ route }) => meets(routes, route));
  };
  // Without its headers, a mail stays for as long as the feed reads any.
  const unmet = mails.filter((mail) => (mail.routes ? admitting(mail).length === 0 : !feed.sources.some(readsMail)));
  const balances = balancesOf(refresh, sources, mails);
  const unlisted = mails.filter((mail) => {
    const isOther = mail.isListMail === false && !mail.confirms && (balances.get(mail.sender) ?? -1) >= 0;
    return isOther && admitting(mail).length > 0 && !admitting(mail).some(({ all }) => all);
  });
  const keysOf = (some: Delivered[]) => some.map(({ key }) => key);
  const fresh = screen(db, feed, keysOf(unmet), keysOf(unlisted), now);
  if (fresh.unmet.size > 0)
    reportHidden(refresh, count(fresh.unmet.size, "mail"), "that its conditions no longer meet");
  if (fresh.unlisted.size > 0) {
    const senders = new Set(unlisted.flatMap(({ key, sender }) => (fresh.unlisted.has(key) ? sender : [])));
    const text = `${count(fresh.unlisted.size, "mail")} from ${[...senders].join(", ")} came without the List-Id or List-Unsubscribe of that sender's newsletter, as a sign-in code or a receipt does. Read such mail in your mail program, or add all="true" to the <mail> to publish it.`;
    report(refresh, "left out a mail that is no newsletter", text);
  }
}

/** By sender, how many more of its mails have a list's headers than lack them. */
function balancesOf({ db, feed }: Refresh, sources: MailSource[], mails: Delivered[]): Map<string, number> {
  const passed = sources.flatMap(({ key }) => Object.entries(sourceState(db, feed.id, key)?.senders ?? {}));
  const stored = mails.flatMap(({ sender, isListMail }) =>
    isListMail === undefined ? [] : [[sender, isListMail ? 1 : -1] as const],
  );
  const balances = new Map<string, number>();
  for (const [sender, weight] of [...passed, ...stored])
    if (sender) balances.set(sender, (balances.get(sender) ?? 0) + weight);
  return balances;
}
