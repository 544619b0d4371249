/** Which of a feed's stored mails may be published. That changes with its conditions, and with what is known of a sender. */
import { count } from "../base/log.ts";
import { memo } from "../base/memo.ts";
import type { MailSource } from "../model/index.ts";
import { isSameRoute, meets } from "../sources/mail-route.ts";
import { type Delivered, deliveredMails, eraseMails, leaveOut } from "../store/screening.ts";
import { sourceState } from "../store/sources.ts";
import { type Refresh, tell } from "./state.ts";

export function screenMails(refresh: Refresh): void {
  const { db, feed } = refresh;
  const sources = feed.sources.filter((source) => source.kind === "mail");
  const mails = sources.length > 0 ? deliveredMails(db, feed.id, feed.version) : undefined;
  if (!mails) return;

  const sourcesOf = ({ mailbox, folder }: Delivered) => {
    const own = sources.filter((source) => source.mailbox.id === mailbox && source.folder === folder);
    return own.length > 0 ? own : sources;
  };
  const admitting = new Map(
    mails.map((mail) => [mail, sourcesOf(mail).filter(({ route }) => meets(mail.routes, route))]),
  );
  const unmet = mails.filter((mail) => admitting.get(mail)?.length === 0);
  // An edit after which none of the old conditions' mail is left may be a slip of the pen, which must not cost the archive.
  const kept = mails.filter((mail) => admitting.get(mail)?.length);
  const leavesSome = memo((conditions: string) => kept.some(({ routes }) => meets(routes, JSON.parse(conditions))));
  const isMeant = (mail: Delivered) => {
    const { conditions } = mail;
    if (!conditions) return sources.length === 1 && kept.length > 0;
    return (
      !sourcesOf(mail).some(({ route }) => isSameRoute(route, conditions)) && leavesSome(JSON.stringify(conditions))
    );
  };
  const erased = unmet.filter(isMeant);
  if (erased.length > 0) {
    eraseMails(db, feed, erased);
    tell(refresh, "was narrowed", `It no longer admits ${count(erased.length, "stored mail")}, now erased.`);
  }

  const listSenders = listSendersOf(refresh, sources, mails);
  const unlisted = mails.filter((mail) => {
    const own = admitting.get(mail) ?? [];
    const isOther = mail.isListMail === false && !mail.confirms && listSenders.has(mail.sender);
    return isOther && own.length > 0 && !own.some(({ all }) => all);
  });
  const fresh = leaveOut(db, feed, [...unmet, ...unlisted]);
  const [newlyUnmet, newlyUnlisted] = [unmet, unlisted].map((some) => some.filter(({ key }) => fresh.has(key)));
  if (newlyUnmet?.length) {
    const text = `Its conditions no longer meet ${count(newlyUnmet.length, "stored mail")}, now unpublished. Mend them to undo that, or run \`infoscraper reset ${feed.id}\` to erase all.`;
    tell(refresh, "no longer shows some mail", text);
  }
  if (newlyUnlisted?.length) {
    const senders = [...new Set(newlyUnlisted.map(({ sender }) => sender))].join(", ");
    const text = `${count(newlyUnlisted.length, "mail")} from ${senders} came without the List-Id or List-Unsubscribe of that sender's newsletter, as a sign-in code or a receipt does. Read such mail in your mail program, or add all="true" to the <mail> to publish it.`;
    tell(refresh, "left out a mail that is no newsletter", text);
  }
}

function listSendersOf({ db, feed }: Refresh, sources: MailSource[], mails: Delivered[]): Set<string> {
  const learnt = sources.flatMap(({ key }) => Object.entries(sourceState(db, feed.id, key)?.senders ?? {}));
  const stored = mails.map(({ sender, isListMail }) => [sender, isListMail] as const);
  return new Set([...learnt, ...stored].flatMap(([sender, isList]) => (isList && sender ? sender : [])));
}
