import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../base/write-file.ts";
import { isWebUrl } from "../html/url.ts";
import type { Attachment, Feed, MailPage } from "../model/index.ts";
import { dotted, page, timeIn } from "./layout.ts";
import { markup } from "./markup.ts";
import { partPath } from "./paths.ts";

interface Issue extends MailPage {
  key: string;
  files: Pick<Attachment, "file" | "content">[];
  /** The keys of its newsletter's issues before and after it. */
  previous?: string;
  next?: string;
  /** The name of the newsletter's own feed. */
  part?: string;
}

/** Writes a mail's files and then its page, so that a page which is there is complete. */
export function writeMail(folder: string, feed: Feed, issue: Issue): void {
  const { key, files, title, link, author, date, html, previous, next, part } = issue;
  for (const { file, content } of files) writeWhole(join(folder, feed.id, file), content);
  const ways = markup`<nav class="note">${dotted(
    previous && markup`<a rel="prev" href="${previous}.html">Previous issue</a>`,
    part && markup`<a href="../${partPath(feed.id, part)}.html">${author || "This newsletter"}</a>`,
    markup`<a href="../${feed.id}.html">${feed.channel.title ?? "All issues"}</a>`,
    next && markup`<a rel="next" href="${next}.html">Next issue</a>`,
  )}</nav>`;
  const body = markup`<header>
${ways}
<h1 dir="auto">${isWebUrl(link) ? markup`<a href="${link}">${title}</a>` : title}</h1>
<p class="note">${dotted(author, date && timeIn(feed.timezone, Date.parse(date)))}</p>
</header>
<main class="text" dir="auto">${{ markup: html }}</main>
${(previous || next) && markup`<footer>${ways}</footer>`}`;
  writeWhole(join(folder, feed.id, `${key}.html`), page({ title, language: feed.channel.language }, body));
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
