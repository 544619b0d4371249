import { setImmediate as pause } from "node:timers/promises";
import { chunksOf } from "../base/groups.ts";
import { memo } from "../base/memo.ts";
import { senderOf } from "../model/fields.ts";
import type { Mail } from "../model/index.ts";
import { extractedFields } from "../store/items.ts";
import { jobsOf } from "../store/jobs.ts";
import { sourceState } from "../store/sources.ts";
import { latestHeaders, outdatedMail, saveCleaned, upgradeItem } from "../store/upgrade.ts";
import type { Refresh } from "./state.ts";

const BATCH = 200;

/** Computes the traits and keys of items that were stored in an earlier format. */
export async function upgradeItems({ db, feed, now, reads }: Refresh): Promise<void> {
  for (const jobs of chunksOf(jobsOf(db, feed.id, "upgrade"), BATCH)) {
    const { contentOf } = await import("../extract/content.ts");
    db.transaction(() => {
      for (const job of jobs) {
        const language = feed.channel.language ?? sourceState(db, feed.id, job.source)?.channel.language;
        const context = { language, timezone: feed.timezone, now };
        upgradeItem(db, feed.id, job, (fields) => contentOf(fields, { isTitleInferred: true }, context));
      }
    });
    await pause(undefined, { signal: reads.signal });
  }
}

/** Applies stricter privacy rules to the stored mails that reading the folder again has not replaced. */
export async function cleanStoredMails({ db, feed, patterns }: Refresh): Promise<void> {
  const users = feed.sources.flatMap((source) => (source.kind === "mail" ? source.mailbox.user : []));
  const headersBy = memo((author: string | undefined) => latestHeaders(db, feed.id, author));
  for (let stored = outdatedMail(db, feed.id); stored; stored = outdatedMail(db, feed.id)) {
    const { key, page, headers, files, ids } = stored;
    // If its headers were not stored, another mail by its author gives its list, and any mail gives the reader's
    // address.
    const authors = headers ?? headersBy(page.author);
    const known = authors ?? headersBy(undefined);
    const mail: Mail = {
      unsubscribe: [],
      recipientNames: [],
      ...known,
      key,
      subject: page.title,
      sender: headers?.sender ?? { name: page.author, address: "" },
      recipients: [...users, ...(known?.recipients ?? [])],
      attachments: files.map((file) => ({ file, label: file, content: new Uint8Array() })),
    };
    const items = ids.map((id) => ({ ...(authors && { sender: senderOf(authors) }), ...extractedFields(db, id) }));
    saveCleaned(db, feed.id, key, ids, await patterns.run("cleanAgain", { mail, page, items }, feed));
  }
}
