/** A part of a mail is read with the style sheet of the whole. */
import { expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { isBlank } from "../../src/mail/message/blank.ts";
import { mailOf } from "../support/mail.ts";
import { each, HEADLINES, htmlIssue, NEWS } from "./mails.ts";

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

const shown = (sheet, body) => htmlIssue(`<style>${sheet}</style><p>Frost</p>${body}`).html.includes("Thaw");
const THAW = '<div class="box"><p class="b a" id="c">Thaw</p></div>';

test.for([
  ".a{display:%1} .b{display:%2}",
  ".b{display:%1} .a{display:%2}",
  "#c{display:%2} .a.b{display:%1}",
  ".a.b{display:%2} p.a{display:%1}",
  ".box p{display:%2} .a{display:%1}",
  ".box>.a{display:%2} .other .a{display:%1}",
  "p[id=c]{display:%2} .a{display:%1}",
  "p:not(#d){display:%1} p:not(.a,.e){display:%1} #c.a{display:%2}",
  ".a{display:%2 ! IMPORTANT} #c{display:%1}",
  ".a{display:%2} @media (max-width:480px){.a{display:%1!important}}",
  ".a{display:%2} .a:hover,.a:focus,.a::before{display:%1}",
  '<!-- .a{display:%1} .e{content:"}{"} /* } */ .a{DISPLAY:/**/%2} -->',
  "} .a{display:%1} ?{color:red} .a{color;display:%2",
])("the stronger rule decides in %s", (sheet) => {
  expect(shown(sheet.replaceAll("%1", "none").replace("%2", "block"), THAW)).toBe(true);
  expect(shown(sheet.replaceAll("%1", "block").replace("%2", "none"), THAW)).toBe(false);
});

test.for([
  ["#c{display:none}", "display:block", true],
  ["#c{display:block!important}", "display:none", true],
  ["#c{display:none!important}", "display:block", false],
  ["#c{display:none!important}", "display:block!important;display:none", true],
])("%s meets the inline style %s", ([sheet, style, expected]) => {
  expect(shown(sheet, `<p id="c" style="${style}">Thaw</p>`)).toBe(expected);
});

test.for(['<item css="article"/>', '<item regex="&lt;article>.*?&lt;/article>"/>'])(
  "%s keeps the text that its place in the mail shows",
  async (definition) => {
    const sheet = "<style>.box .small{display:block} article:first-child p{display:none}</style>";
    const body = `${sheet}<div class="box"><hr><article><h2>Frost</h2><p class="small">Thaw</p></article></div>`;
    expect(await run(body, definition)).toMatchObject([{ description: "<h2>Frost</h2><p>Thaw</p>" }]);
  },
);

test("a long selector is matched in deeply nested boxes", () => {
  expect(shown(`.other ${"div ".repeat(20)}p{display:none}`, `${"<div>".repeat(100)}<p>Thaw</p>`)).toBe(true);
});

test("an advert is left out where a sheet gives its label the look of the titles", async () => {
  const advert = `<p class="loud">Advertisement</p><p class="loud">Sheds that last a whole lifetime</p>
    <p>Cedar walls and a slate roof keep tools dry through any winter. <a href="https://example.net/sheds">More</a></p>`;
  const stories = each(
    (title, text, at) => `<p class="loud">${title}</p><p>${text} <a href="https://example.com/${at}">More</a></p>`,
  );
  expect((await run(advert + stories, '<item auto="true"/>')).map(({ title }) => title)).toEqual(HEADLINES);
});
