import { describe, expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { list, SITE, TITLES } from "../auto/fields/lists.ts";
import { setClock } from "../support/home.ts";
import { watchedSite } from "../support/watched-site.ts";

const HEADING = '<h2><a href="/p/{n}">TITLE</a></h2>';
const run = (page: string, definition = '<item css=".i"/>') =>
  scrape({ page, url: `${SITE}/list` }, { definition, timezone: "UTC" });
const cards = (body: string) => list(`<div class="i">${body}</div>`);
const described = async (body: string) => (await run(cards(body)))[0]?.description?.replaceAll(SITE, "");

describe("a description that no pattern names", () => {
  test.each([
    ["the title", ""],
    [
      "a byline",
      '<p>Posted by <a href="/author/{n}">Ann Lee</a> on <time datetime="2024-03-0{n}">{n} March</time></p>',
    ],
    ["a labelled date", "<dl><dt>Datum:</dt><dd>0{n}.03.2024</dd></dl>"],
    ["Read more", '<a href="/p/{n}">Read more »</a>'],
    ["Read more about it", '<a href="/p/{n}">Read more<span class="sr-only"> about TITLE</span></a>'],
    ["a button in any language", '<a href="/p/{n}">Soma zaidi</a> | <a href="/kikapu?id={n}">Weka kikapuni</a>'],
    ["counters", '<p>1{n} views · Likes: {n}</p><span class="like-count">{n}7</span>'],
    ["counters with endings", "<p>1{n} просмотров · {n} ответа · {n} wyświetleń · {n} lượt xem</p>"],
    ["an icon", '<img src="/clock.png"><i class="material-icons">schedule</i>'],
  ])("is none where there is only %s", async (_, rest) => {
    expect(await described(HEADING + rest)).toBeUndefined();
  });

  test.each([
    ["a price", "<span>$</span><span>1{n}</span><span>.</span><span>99</span>", "<p>$11.99</p>"],
    ["labels, apart", "<span>Sponsored</span><span>Berlin</span>", "<p>Sponsored Berlin</p>"],
    ["a figure before a word that only begins like a counter's", "<p>1{n} ответчиков</p>", "<p>11 ответчиков</p>"],
    ["a tag that all have", '<a href="/tag/news">News</a>', '<p><a href="/tag/news">News</a></p>'],
    ["a discussion", '<a href="/talk/{n}">{n}2 comments</a>', '<p><a href="/talk/1">12 comments</a></p>'],
    ["a file", '<a href="/f/{n}.pdf">Full text</a>', '<p><a href="/f/1.pdf">Full text</a></p>'],
    ["what stands between omissions", "<p>{n} March 2024 | Hall {n} | {n}0 views</p>", "<p>Hall 1</p>"],
    ["a teaser", '<p>It was day {n} when… <a href="/p/{n}">more</a></p>', "<p>It was day 1 when…</p>"],
    ["a span of days", "<p>{n} March 2024 – 9 March 2024</p>", "<p>1 March 2024 – 9 March 2024</p>"],
    [
      "a date in a sentence",
      "<time>{n} March 2024</time><p>We met on {n} March 2024 and talked it all over.</p>",
      "<p>We met on 1 March 2024 and talked it all over.</p>",
    ],
    [
      "a post's structure",
      "<p>Step {n}.</p><ul><li>a</li></ul><pre><b>x</b><i>y</i>\n  z</pre>",
      "<p>Step 1.</p><ul><li>a</li></ul><pre><b>x</b><i>y</i>\n  z</pre>",
    ],
  ])("keeps %s", async (_, rest, description) => {
    expect(await described(HEADING + rest)).toBe(description);
  });

  test("keeps a title that begins a sentence", async () => {
    expect(await described('<a href="/p/{n}">TITLE</a>, says report {n}.')).toBe(
      `<p><a href="/p/1">${TITLES[0]}</a>, says report 1.</p>`,
    );
  });

  test("begins with the picture", async () => {
    expect(await described(`${HEADING}<p>Text {n}</p><img src="/{n}.jpg">`)).toMatch(
      /^<p><img src="\/1.jpg"[^>]*><\/p><p>Text 1<\/p>$/,
    );
  });

  test("does without a title that a pattern names", async () => {
    const [item] = await run(
      cards("<p>Hall {n}</p><p><u>TITLE</u></p>"),
      '<item css=".i"><field name="title" css="u"/></item>',
    );
    expect(item).toMatchObject({ title: TITLES[0], description: "<p>Hall 1</p>" });
  });
});

describe("a list's template", () => {
  const text = async (body: string) =>
    (await described(body))?.replace(/<\/?(?:a|span|b)\b[^>]*>/g, "").replace(/(?:<[^>]*>\s*)+/g, "|");

  test.each([
    ["a button that leads all rows to one place", '<a class="btn" href="/members">Jiunge</a>'],
    ["a checkbox", '<p><input type="checkbox"><label>Linganisha</label></p>'],
    ["what it hides", '<p class="hidden">Imeongezwa</p>'],
    ["a call on a forum", '<a href="/forum/member/{n}">View profile</a>'],
    ["a pop-up menu", '<ul class="dropdown-menu"><li><a href="/forum/by/{n}">Forum posts</a></li></ul>'],
    ["labels without values", "<h4>Statistics:</h4><p>Categories:</p>"],
    ["the label of a counter", "<dl><dt>Replies</dt><dd>{n}</dd><dt>Views</dt><dd>{n}20</dd></dl>"],
    ["the weekday of its date", '<p><span>Fri</span> <time datetime="2024-03-0{n}">{n} March</time></p>'],
  ])("includes %s", async (_, rest) => {
    expect(await text(`${HEADING}<p>Text {n}.</p>${rest}`)).toBe("|Text 1.|");
  });

  test.each([
    ["a noun that could be a verb", "<p>Book</p><p>Watch</p>", "|Book|Watch|"],
    ["a section", '<a href="/reviews">Book Reviews</a>', "|Book Reviews|"],
    ["a name", '<a href="/org/7">Save the Whales</a>', "|Save the Whales|"],
    ["a call with a price", '<a href="/cart?add={n}">Buy for £{n}</a>', "|Buy for £1|"],
    ["the label of a price", "<p><span>Buy now</span> <span>£{n}</span></p>", "|Buy now £1|"],
    [
      "a call in a sentence",
      '<p>You can <a href="/members">sign up</a> at door {n}.</p>',
      "|You can sign up at door 1.|",
    ],
    ["a menu of files", '<ul class="dropdown-menu"><li><a href="/{n}.pdf">Minutes</a></li></ul>', "|Minutes|"],
    ["what wide screens show", '<p class="hidden md:block">Stockholm</p>', "|Stockholm|"],
    ["the hidden label of a number", '<p><b class="hidden">Bedrooms</b> {n}</p>', "|Bedrooms 1|"],
    ["a label with its value", "<dl><dt>Bedrooms:</dt><dd>{n}</dd></dl>", "|Bedrooms:|1|"],
    ["a weekday by itself", "<time>{n} March 2024</time><p>Hall {n}</p><p>Friday</p>", "|Hall 1|Friday|"],
    ["a count that leads to a discussion elsewhere", '<a href="/talk/{n}">{n}4</a>', "|14|"],
    [
      "a labelled number in the byline",
      '<p><a rel="author" href="/author/{n}">Ann Lee</a> <b>Issue</b> <span>{n}4</span></p>',
      "|Issue 14|",
    ],
  ])("does not include %s", async (_, rest, kept) => {
    expect(await text(HEADING + rest)).toBe(kept);
  });

  test.each([
    ['<a href="/tag/a">Python</a> <a href="/tag/b">Machine learning</a>', "|Python, Machine learning|"],
    ['<span class="chip">Remote</span><span class="chip">Full time</span>', "|Remote, Full time|"],
    ['<span class="first">Ada</span> <span class="last">King</span>', "|Ada King|"],
    ['We ported <a href="/a">Debian</a> <a href="/b">Trixie</a> in week {n}.', "|We ported Debian Trixie in week 1.|"],
  ])("has commas between tags only: %s", async (rest, kept) => {
    expect(await text(`${HEADING}<p>${rest}</p>`)).toBe(kept);
  });
});

describe("the date of a coming event", () => {
  const page = cards(`<time datetime="2031-03-1{n}T20:00">1{n} March 2031, 8 pm</time>${HEADING}<p>Main hall</p>`);

  test("stays in the description, and its passing changes nothing", async () => {
    const { serve, home } = await watchedSite({ body: '<item css=".i"/>', attributes: 'changes="description"' });
    setClock("2031-03-01");
    await serve(page);
    const before = home.items();
    expect(before[0]?.description).toContain("11 March 2031, 8 pm");
    setClock("2031-03-20");
    await serve(`${page}<p>Thanks for coming</p>`);
    expect(home.items()).toEqual(before);
  });

  test("stays once it has passed, while others lie ahead", async () => {
    setClock("2031-03-12T10:00Z");
    expect((await run(page))[0]?.description).toContain("11 March 2031, 8 pm");
  });
});

describe("what a description leaves out", () => {
  const page = cards(`${HEADING}<p>by <a href="/author/{n}">Ann {n}</a> · {n}00 points</p>`);

  test.each(['<include regex="\\b200 points"/>', "<include>by Ann 2</include>"])("is seen by %s", async (rule) => {
    const items = await run(page, `<item css=".i"/>${rule}`);
    expect(items.map(({ title, description }) => [title, description])).toEqual([[TITLES[1], undefined]]);
  });

  test("is seen by from", async () => {
    const [item] = await run(page, '<item css=".i"><field name="n" from="description" regex="(\\d+) points"/></item>');
    expect(item?.n).toBe("100");
  });

  test("is seen by changes", async () => {
    const { serve, guids } = await watchedSite({ body: '<item css=".i"/>', attributes: 'changes="description"' });
    await serve(page);
    await serve(page.replace("200 points", "250 points"));
    expect(guids()).toHaveLength(4);
  });

  test('stays with <field name="description"/>, also over siblings', async () => {
    const definition = '<item css="h2" until="next"><field name="description"/></item>';
    const [item] = await run("<h2>2.0</h2><p>New</p><h2>1.0</h2><p>Old</p>", definition);
    expect(item).toMatchObject({ title: "2.0", description: "<h2>2.0</h2><p>New</p>" });
  });
});

describe("a cut", () => {
  const cut = async (body: string, css: string) =>
    (await run(cards(body), `<item css=".i"><cut css="${css}"/></item>`))[0];

  test("of the title leaves the title and its link", async () => {
    expect(await cut(`${HEADING}<p>Text {n}</p>`, "h2")).toEqual({
      title: TITLES[0],
      link: `${SITE}/p/1`,
      description: "<p>Text 1</p>",
    });
  });

  test("of a part of the title shortens it", async () => {
    expect((await cut("<h2>TITLE <u>hot {n}</u></h2><p>Text {n}</p>", "u"))?.title).toBe(TITLES[0]);
  });

  test("of an advert's heading gives the item's own", async () => {
    const advert = '<h1 class="title"><a href="/buy-our-fine-soap-{n}">Buy our fine soap, number {n}</a></h1>';
    expect(await cut(advert + HEADING, "h1")).toMatchObject({ title: TITLES[0], link: `${SITE}/p/1` });
  });
});

describe("a page's style sheet", () => {
  const BODY = `${HEADING}<p>Hall {n}</p><div class="x y" id="z"><p>Copy {n}</p></div>`;
  const HIDES = "<style>.x{display:none}</style>";

  test.each([
    HIDES,
    "<style>/* a */ @import 'b.css'; .w, #z { display: none !important }</style>",
    "<style>div{display:block} .y{display:flex} .x{display:none} .w:hover .v{display:block}</style>",
  ])("hides a part by %s", async (sheet) => {
    expect((await run(sheet + cards(BODY)))[0]?.description).toBe("<p>Hall 1</p>");
  });

  test.each([
    "<style>.x{display:none} .y{display:block}</style>",
    "<style>@media (min-width:40em){.y{display:block}} .x{display:none}</style>",
    "<style>.i:hover .x{display:block} .x{display:none}</style>",
    "<style>.x{display:none} .open>div{display:block}</style>",
    "<style>.js .x{display:none} p:not(.v,.x,.w){display:none}</style>",
    "<style>.x{visibility:hidden;opacity:0}</style>",
    '<style media="print">.x{display:none}</style>',
    `${HIDES}<noscript><style>.x{display:block}</style></noscript>`,
    `<!--[if IE]>${HIDES}<![endif]--><script>write("${HIDES}")</script>`,
  ])("keeps a part under %s", async (sheet) => {
    expect((await run(sheet + cards(BODY)))[0]?.description).toBe("<p>Hall 1</p><p>Copy 1</p>");
  });

  test.each(["opacity:0", "height:0;overflow:hidden", "max-height: 0px; overflow: hidden"])(
    "is taken to show what waits under %s",
    async (style) => {
      expect(await described(`${HEADING}<p style="${style}">Hall {n}</p>`)).toBe("<p>Hall 1</p>");
    },
  );

  test("costs no item, no named field and no word that a rule looks for", async () => {
    const items = await run(
      `<style>.i,.x{display:none}</style>${cards(BODY)}`,
      '<item css=".i"><field name="author" css=".x"/></item><exclude>Copy 3</exclude>',
    );
    expect(items).toMatchObject([1, 2].map((n) => ({ author: `Copy ${n}`, description: `<p>Hall ${n}</p>` })));
  });
});
