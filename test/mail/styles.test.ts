/** A part of a mail is read with the style sheet of the whole. */
import { expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { isBlank } from "../../src/mail/message/blank.ts";
import { mailOf } from "../support/mail.ts";
import { each, HEADLINES, NEWS } from "./mails.ts";

const SHEET = `<style>.small{display:none} .peek{opacity:0} .loud{font-weight:bold} .title{font-size:26px}
  @media (max-width:480px){.small{display:block!important}}</style>`;
const run = (body: string, definition: string) =>
  scrape({ mail: mailOf({ html: `<html><head>${SHEET}</head><body>${body}</body></html>` }) }, { definition });

const STORY =
  '<article><h2>Frost<span class="peek"> soon</span></h2><p class="small">Copy</p><p>Lift <span class="loud">now</span></p></article>';

test.for([
  '<item css="article"/>',
  '<item regex="&lt;article>.*?&lt;/article>"/>',
  '<section css="body"><item start="&lt;article>"/></section>',
  '<item css="article"><field name="description" css="article" value="$description$"/></item>',
])("classes hide and embolden in %s", async (definition) => {
  expect(await run(STORY, definition)).toMatchObject([
    { title: "Frost", description: "<h2>Frost</h2><p>Lift <strong>now</strong></p>" },
  ]);
});

test("the copy for small screens gives no items", async () => {
  const items = await run(
    '<p class="s">Wide</p><p class="s small">Narrow</p><div class="small"><p class="s">Slim</p></div>',
    '<item css=".s"/>',
  );
  expect(items.map(({ title }) => title)).toEqual(["Wide"]);
});

test("what a pattern selects counts, though it is hidden", async () => {
  expect(await run(STORY, '<item css=".small"/>')).toMatchObject([{ description: "<p>Copy</p>" }]);
  expect(await run(STORY, '<item css="article"><field name="title" css=".peek"/></item>')).toMatchObject([
    { title: "soon" },
  ]);
});

test("stories in a section are found by the size that a class gives their titles", async () => {
  const stories = each(
    (title, text, at) =>
      `<div class="title">${title}</div><div class="small">Copy</div><div>${text} <a href="https://example.com/${at}">More</a></div>`,
  );
  const items = await run(`<div id="news">${stories}</div>`, '<section css="#news"><item auto="true"/></section>');
  expect(items.map(({ title }) => title)).toEqual(HEADLINES);
  expect(items[0]?.description).toContain(NEWS[0][1]);
  expect(items[0]?.description).not.toContain("Copy");
});

test("a body with nothing but preview text is blank", () => {
  expect(isBlank(`${SHEET}<p class="peek">Soon</p>`)).toBe(true);
  expect(isBlank(`${SHEET}<body class="peek">Soon</body>`)).toBe(false);
});
