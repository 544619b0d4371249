/** An issue and its stories, as a refresh publishes them. */
import { describe, expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { each, FOOTER, HEADLINES, NEWS, READER, wrap } from "./mails.ts";

const AUTO = '<item auto="true"/>';
const linked = (title, at) => `<a href="https://town.example/${at}">${title}</a>`;
const STORIES = each((title, text, at) => `<h2>${linked(title, at)}</h2><p>${text}</p>`);

async function read(mail, patterns = "", attributes = "") {
  const feed = `<feed id="f" ${attributes}><file path="../m.eml"/>${patterns}</feed>`;
  const home = makeHome(feed, { "m.eml": mailOf({ to: READER, ...mail }) });
  await home.refresh();
  return home;
}

/** For each item, the page from the place that its description links to. */
const placesOf = (home) =>
  home.items().map(({ description }) => {
    const [, page, anchor] = /8480\/([^"#]+)#([^"]+)">Whole issue/.exec(description) ?? [];
    return home
      .read(`feeds/${page}`)
      .split(`<span id="${anchor}"></span>`)[1]
      ?.replace(/<[^>]*>/g, "");
  });
const beginning = (text) => expect.stringMatching(new RegExp(`^${text}`));
const PLACES = NEWS.map(([title, text]) => beginning(`${title}\\s*${text.slice(0, 20)}`));

describe("a story links to its place in the issue", () => {
  test("past a list of contents, and before a later mention", async () => {
    const list = `<ul>${each((title) => `<li>${title}</li>`)}</ul>`;
    const html = `${list}${STORIES}<h1>Once more</h1>${list}${FOOTER}`;
    expect(placesOf(await read({ html }, AUTO))).toEqual(PLACES);
  });

  test("in plain text, by written patterns, and as its link if it has none", async () => {
    const text = `${HEADLINES.join("\n\n")}\n\n${each((title, text) => `=== ${title} ===\n\n${wrap(text)}\n\n`)}`;
    const home = await read({ text }, '<item start="^=== (?&lt;title>.+) ===$"/>');
    expect(placesOf(home)).toEqual(PLACES);
    for (const { link, description } of home.items()) expect(description).toContain(`href="${link}"`);
  });

  test("where titles are the same, or hold markup as text", async () => {
    const html = each((_, text) => `<div class="s"><h2>Q&amp;A &lt;b&gt;</h2><p>${text}</p></div>`);
    const home = await read({ html }, '<item css=".s"><field name="title" css="h2"/></item>');
    expect(placesOf(home)).toEqual(NEWS.map(([, text]) => beginning(`Q&amp;A &lt;b&gt;${text.slice(0, 20)}`)));
  });

  test("when it was stored without one, and keeps its GUID", async () => {
    const home = await read({ html: STORIES }, AUTO);
    const before = home.items();
    home.sql("UPDATE items SET shown = fields");
    home.sql("UPDATE feeds SET rules = 'earlier'");
    home.sql("UPDATE mails SET published = 'earlier'");
    await home.refresh();
    expect([home.items(), placesOf(home)]).toEqual([before, PLACES]);
  });

  test("but a whole mail has no such place", async () => {
    const home = await read({ html: STORIES });
    expect(home.items()).toHaveLength(1);
    expect(home.published()).not.toMatch(/story-|Whole issue/);
  });
});

test("a headline's rules stay in what identifies its story", async () => {
  const home = await read({ text: "Story\n\n=== News ===\n\nText" }, '<item start="^Story$"/>');
  expect(home.items()[0].description).toContain("<h2>News</h2>");
  expect(home.sql("SELECT traits ->> 'words' AS words FROM items")).toMatchObject([
    { words: expect.stringContaining("=== News ===") },
  ]);
});

test("keep cuts no issue short, in the whole feed or in a part", async () => {
  const issue = (name, length) =>
    Array.from({ length }, (_, at) => `<h2>${linked(`${name} ${at}`, name + at)}</h2>`).join("");
  const home = await read({ html: issue("Old", 209) }, '<item css="h2"/>', 'split="sender"');
  const lengths = () => [home.items().length, home.items("f/by/news-example-org").length];
  expect(lengths()).toEqual([209, 209]);
  home.write("m.eml", mailOf({ html: issue("New", 101) }));
  await home.refresh();
  expect(lengths()).toEqual([101, 101]);
});

test.for([
  ["News\n====================\nText", "<h2>News</h2><p>Text</p>"],
  ["==========\nNews\n==========\n\nText", "<h2>News</h2><p>Text</p>"],
  ["====\nNews\n====\n\nText", "<h2>News</h2><p>Text</p>"],
  ["**********\nOn C#\n**********\nText", "<h2>On C#</h2><p>Text</p>"],
  ["=== <News> ===\nText", "<h2>&lt;News&gt;</h2><p>Text</p>"],
  ["NEWS==========\nText", "<h2>NEWS</h2><p>Text</p>"],
  ["*** News ***\n\nText", "<h2>News</h2><p>Text</p>"],
  ["That is all.\n====================\nText", "<p>That is all.</p><hr><p>Text</p>"],
  ["**So** a == b", "<p>**So** a == b</p>"],
])("plain text's headlines are headings: %j", async ([text, html]) => {
  const home = await read({ text: `Hello\n\n${text}` });
  const [{ description, link }] = home.items();
  expect(description).toBe(`<p>Hello</p>${html}`);
  expect(home.read(`feeds/${link.split("8480/")[1]}`)).toContain(description);
});
