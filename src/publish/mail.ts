import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../base/write-file.ts";
import type { Attachment, Feed, MailPage } from "../model/index.ts";
import { dotted, page, timeIn } from "./layout.ts";
import { markup } from "./markup.ts";

/** Writes a mail's files and then its page, so that a page which is there is complete. */
export function writeMail(
  folder: string,
  feed: Feed,
  key: string,
  mail: MailPage,
  files: Pick<Attachment, "file" | "content">[],
): void {
  for (const { file, content } of files) writeWhole(join(folder, feed.id, file), content);
  const body = markup`<header>
<p class="note"><a href="../${feed.id}.html">${feed.channel.title ?? "All issues"}</a></p>
<h1 dir="auto">${mail.title}</h1>
<p class="note">${dotted(mail.author, mail.date && timeIn(feed.timezone, Date.parse(mail.date)))}</p>
</header>
<main class="text" dir="auto">${{ markup: mail.html }}</main>`;
  writeWhole(join(folder, feed.id, `${key}.html`), page({ title: mail.title, language: feed.channel.language }, body));
}

/** Removes the files of every mail but these, and gives the keys of the mails whose page is there. */
export function keepOnlyMails(folder: string, id: string, keys: ReadonlySet<string>): Set<string> {
  const present = new Set<string>();
  for (const name of existsSync(join(folder, id)) ? readdirSync(join(folder, id)) : []) {
    const key = /^[0-9a-f]{24}(?=[-.])/.exec(name)?.[0];
    if (key && !keys.has(key)) rmSync(join(folder, id, name));
    else if (name === `${key}.html`) present.add(key ?? "");
  }
  return present;
}
