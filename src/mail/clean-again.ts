import type { Fields, Mail, MailPage } from "../model/index.ts";
import { openIssue } from "./issue.ts";

export interface StoredMail {
  mail: Mail;
  page: MailPage;
  items: Fields[];
}

/** What an earlier release made of a mail, under this one's rules for what is private. */
export function cleanAgain({ mail, page, items }: StoredMail): Omit<StoredMail, "mail"> {
  // A story may hold a link that its page has lost already.
  const stories = items.length > 1 ? items.map(({ description = "" }) => description).join("") : "";
  const { tidy } = openIssue({ kind: "html", text: stories + page.html, mail });
  const { title, author = "", link } = tidy({ title: page.title, author: page.author, link: page.link });
  const html = tidy({ description: page.html }).description ?? "";
  const titled = (text: string | undefined) => text || "(no subject)";
  return {
    page: { ...page, link, title: titled(title), author, html },
    items: items.map((fields) => tidy(fields)).map((fields) => ({ ...fields, title: titled(fields.title) })),
  };
}
