/** A mail that was published is cleaned again from its stored page, since its source may be gone. */
import { expect, test } from "vitest";
import type { Mail } from "../../src/model/index.ts";
import { each, FOOTER, htmlIssue, READER, tracked } from "./mails.ts";

const content = new Uint8Array();
const mail = {
  recipientNames: ["Pat Reading"],
  attachments: [
    { file: "k-1-beds.png", label: "beds.png", content },
    { file: "k-2-share.pdf", label: "Share", content },
  ],
};
const STORIES = each((title, text, at) => `<h2><a href="${tracked(at)}">${title}</a></h2><p>${text}</p>`);
const again = (description: string, known: Partial<Mail> = mail) =>
  htmlIssue(description, known).tidy({ description }).description;

test("a clean page loses nothing, and its files are known by either name", () => {
  const source = `<p>Hi Pat Reading,</p><img src="cid:k-1-beds.png">${STORIES}${FOOTER}<p><a href="https://example.com/about">About</a></p>`;
  const { html } = htmlIssue(source, mail);
  expect(html).toMatch(/src="cid:k-1-beds.png".*about.*href="cid:k-2-share.pdf"/);
  expect(again(html)).toBe(html);
  expect(again(html.replaceAll("cid:", ""))).toBe(html);
});

test("a confirming link stays whole", () => {
  const link = `https://example.com/confirm?email=${READER}&amp;name=Pat+Reading`;
  const page = `<p><a href="${link}">Confirm your subscription</a></p><p>Or open <a href="${link}">${link}</a></p>`;
  expect(again(page, { ...mail, subject: "Please confirm your subscription" })).toBe(page);
});

test("what laxer rules left is removed, from the page and from its items", () => {
  const picture = (query: string) => `<p><img src="https://example.net/a.jpg${query}" alt="Beds" width="600"></p>`;
  const top = `<p>Hi Pat Reading,</p>${picture("?subscriber_id=9f8e7d6c5b4a")}`;
  const leave = "https://example.com/the-harbour-post/goodbye";
  const page = `${top}${STORIES}<p>Follow us:</p><p>© 2025 Notes | <a href="${leave}">Unsubscribe</a></p>`;
  expect(again(page)).toBe(`<p>Hi,</p>${picture("")}${STORIES}<p>© 2025 Notes</p>`);
  expect(htmlIssue(page, mail).tidy({ title: "Pat Reading, your week", link: leave, description: top })).toEqual({
    title: "Your week",
    description: `<p>Hi,</p>${picture("")}`,
  });
});
