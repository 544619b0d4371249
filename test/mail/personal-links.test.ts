import { expect, test } from "vitest";
import { cleanAgain } from "../../src/mail/clean-again.ts";
import { FOOTER, htmlIssue, NEWS, textIssue, tracked } from "./mails.ts";

const OWN = "https://example.com/s/k7Qx2mPz9w";
const STORY = tracked("story");
const PARAGRAPHS = NEWS.map(([, text]) => text);
const html = (words) =>
  `<p>Read <a href="${STORY}">the story</a> now.</p><p>${words}</p><p>${PARAGRAPHS.join("</p><p>")}</p>${FOOTER}`;
const asHtml = (words) => html(words.replace("LINK", `<a href="${OWN}">Open</a>`).replaceAll("\n", "</p><p>"));
const asText = (words) => [`Read ${STORY} now.`, ...words.replace("LINK", OWN).split("\n"), ...PARAGRAPHS].join("\n\n");

test.for([
  "Your personal link: LINK",
  "Here is your unique access link:\nLINK",
  "Private link: LINK",
  "LINK\nPlease don’t forward this link.",
  "LINK (do not share this link)",
  "LINK\nThis link is unique to you.",
  "The link below is just for you:\nLINK",
  "LINK\nThis link should not be shared.",
  "Ihr persönlicher Zugangslink: LINK",
  "LINK\nBitte geben Sie diesen Link nicht weiter.",
  "Votre lien personnel : LINK",
  "LINK\nNe partagez pas ce lien.",
  "LINK\nCe lien vous est strictement personnel.",
  "Tu enlace personal: LINK",
  "LINK\nNo compartas este enlace.",
  "Je persoonlijke link: LINK",
  "LINK\nDeel deze link niet.",
  "Il tuo link personale: LINK",
  "LINK\nNão compartilhe este link.",
])("the link goes, and the story's click counter stays: %j", (words) => {
  for (const issue of [htmlIssue(asHtml(words)), textIssue(asText(words))]) {
    expect(issue.html).not.toContain(OWN);
    expect(issue.html).toContain(STORY);
    expect(issue.tidy({ link: OWN }).link).toBeUndefined();
  }
});

test.for([
  "A guide to personal finance: LINK",
  "Your personal finance link of the week: LINK",
  "Share this link with a friend: LINK",
  "Don't forget to share this link: LINK",
  "Your personal LinkedIn page matters: LINK",
  "Doctors found a unique link between sleep and memory: LINK",
])("the link stays: %j", (words) => {
  for (const issue of [htmlIssue(asHtml(words)), textIssue(asText(words))]) expect(issue.html).toContain(OWN);
});

test("a link that confirms a subscription stays, though it is personal", () => {
  const body = `<p><a href="${OWN}">Confirm your subscription</a></p><p>Do not share this link.</p>`;
  expect(htmlIssue(body, { subject: "Confirm your subscription" }).html).toContain(OWN);
});

test("a stored mail loses its personal link", () => {
  const description = asHtml("Your personal link: LINK");
  const sender = { name: "", address: "notes@example.com" };
  const mail = { key: "k", sender, recipients: [], recipientNames: [], unsubscribe: [], attachments: [] };
  const page = { title: "Frost", html: description };
  const cleaned = JSON.stringify(cleanAgain({ mail, page, items: [{ description, link: OWN }] }));
  expect(cleaned).not.toContain(OWN);
  expect(cleaned).toContain(STORY);
});
