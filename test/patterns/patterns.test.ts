import { describe, expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { mailOf } from "../support/mail.ts";

const url = "https://example.org/news/today";
const run = (page, definition) => scrape({ page, url }, { definition, timezone: "UTC" });
const values = async (name, page, definition) => (await run(page, definition)).map((item) => item[name]);
const parts = (page, attributes) => values("all", page, `<item ${attributes}><field name="all"/></item>`);

describe("start and end", () => {
  test.each([
    ['start="A" end="Z"', ["A 1 Z", "A 2 Z"]],
    ['start="A" end="Z" bounds="none"', ["1", "2"]],
    ['start="A" end="Z" bounds="start"', ["A 1", "A 2"]],
    ['start="A" end="Z" bounds="end"', ["1 Z", "2 Z"]],
    ['start="A"', ["A 1 Z x", "A 2 Z y"]],
    ['start="A" lead="true"', ["0", "A 1 Z x", "A 2 Z y"]],
    ['end="Z" bounds="none"', ["0 A 1", "x A 2", "y"]],
    ['start="A" end="MISSING"', ["A 1 Z x", "A 2 Z y"]],
  ])("%s", async (attributes, expected) => {
    expect(await parts("0 A 1 Z x A 2 Z y", attributes)).toEqual(expected);
  });

  test("an end may be the next item's start", async () => {
    expect(await parts("--\na\n--\nb\n--\nc", 'start="^--" end="^--" bounds="none"')).toEqual(["a", "b", "c"]);
  });

  test("a cut or a field whose end is missing does not match", async () => {
    const [item] = await run(
      "keep AD this",
      '<item regex=".+"><cut start="AD" end="DA"/><field name="x" start="keep" end="DA"/></item>',
    );
    expect(item).toEqual({ title: "keep AD this", description: "<p>keep AD this</p>" });
  });

  test("a cut between two equal rules leaves what lies between two such cuts", async () => {
    expect(await values("title", "a | x | b | y | c", '<cut start="\\|" end="\\|"/><item regex="\\w"/>')).toEqual([
      "a",
      "b",
      "c",
    ]);
  });
});

describe("regexes", () => {
  test("case and line breaks mean nothing in HTML, and do in text", async () => {
    expect(await values("title", "<P>a\r\nb</P>", '<item regex="<p>(?<title>.*?)</p>"/>')).toEqual(["a b"]);
    expect(await values("title", "x one\nX two", '<item regex="^x (?<title>.*)"/>')).toEqual(["one"]);
    expect(await values("title", "x one\nX two", '<item regex="^x (?<title>.*)" flags="i"/>')).toEqual(["one", "two"]);
    expect(await values("title", "<p>a</p><P>b</P>", '<item regex="<p>(?<title>.*?)</" flags="-i"/>')).toEqual(["a"]);
  });

  test("\\p{…} works beside needless escapes", async () => {
    expect(await values("title", "Ёж-1 x-2", '<item regex="(?<title>\\p{Lu}\\p{L}+)\\-\\d"/>')).toEqual(["Ёж"]);
  });

  test("fields are text, with entities decoded, tags gone and spaces folded", async () => {
    const page = "<li>A&nbsp;<b>b</b>\n &amp; &lt;c&gt;<script>x()</script></li>";
    expect(await values("title", page, '<item regex="<li>(?<title>.*)</li>"/>')).toEqual(["A b & <c>"]);
  });

  test("a slice that crosses cells keeps their texts apart", async () => {
    expect(
      await values(
        "title",
        "<table><tr><td>x one</td><td>two</td></tr></table>",
        '<item regex="x (?<title>.*?)</tr>"/>',
      ),
    ).toEqual(["one two"]);
  });

  test("title and link are inferred, also from a slice that begins inside a tag", async () => {
    const page = '<p><a class="k" href="a">First post</a></p><p><a class="k" href="b">Second post</a></p>';
    expect(await run(page, `<item start='class="k"' end="</p>"/>`)).toMatchObject([
      { title: "First post", link: "https://example.org/news/a" },
      { title: "Second post", link: "https://example.org/news/b" },
    ]);
  });
});

test.each([
  ["", "../a?x=1&amp;y=2", "https://example.org/a?x=1&y=2"],
  ["", "?x=1&copy=2", "https://example.org/news/today?x=1&copy=2"],
  ["", " //other.example/a b\n", "https://other.example/a%20b"],
  ['<base href="/base/">', "a", "https://example.org/base/a"],
  ["", "javascript:go()", undefined],
])("with %j the link %j is %s", async (head, href, link) => {
  const page = `${head}<a href="${href}">Title</a>`;
  expect(await values("link", page, `<item regex='<a href="(?<link>.*?)">(?<title>.*?)</a>'/>`)).toEqual([link]);
  expect(await values("link", page, '<item css="a"><field name="link" css="a"/></item>')).toEqual([link]);
});

describe("nesting", () => {
  const text = "== A by Ann ==\n* one\n* two by Bob\n== B by Cy ==\nno stories\n";
  const definition = `<item start="^== (?<category>\\w) by (?<author>\\w+)"><field name="id" value="$category$"/>
    <item start="^\\* (?<title>\\w+)(?: by (?<author>\\w+))?"><field name="category" value="story"/></item></item>`;

  test("the innermost value wins, categories add up, and id is not inherited", async () => {
    const items = (await run(text, definition)).map(({ title, author, category, id }) => [title, author, category, id]);
    expect(items).toEqual([
      ["one", "Ann", ["A", "story"], undefined],
      ["two", "Bob", ["A", "story"], undefined],
      ["B by Cy", "Cy", ["B"], "B"],
    ]);
  });

  test("siblings are separate passes, and a cut holds for the later ones", async () => {
    expect(await values("title", "a1 b1 a2 b2", '<item regex="b\\d"/><cut regex="a1"/><item regex="a\\d"/>')).toEqual([
      "b1",
      "b2",
      "a2",
    ]);
  });

  test("a section inside an item gives it its fields, and its cuts", async () => {
    const page = '<li><h2>Title</h2><p class="by"><i>Ann</i> <u>Share</u></p><i>not Ann</i></li>';
    const [item] = await run(
      page,
      '<item css="li"><section css=".by"><field name="author" css="i"/><cut css="u"/></section></item>',
    );
    expect(item).toMatchObject({ author: "Ann", description: "<p><i>not Ann</i></p>" });
  });

  test("choose takes the first child that finds anything", async () => {
    expect(
      await values("title", "b c", '<choose><item regex="a"/><item regex="b"/><item regex="c"/></choose>'),
    ).toEqual(["b"]);
  });

  test("a section alone narrows where the list is detected", async () => {
    const list = (name) =>
      `<ul id="${name}">${[1, 2, 3, 4].map((n) => `<li><h2><a href="/${name}/${n}">A story of ${name}, number ${n}</a></h2></li>`).join("")}</ul>`;
    expect(await values("link", list("one") + list("two"), '<section css="#two"/>')).toEqual(
      [1, 2, 3, 4].map((n) => `https://example.org/two/${n}`),
    );
  });
});

describe("fields", () => {
  const page =
    '<li data-id="7"><a href="/a">Lamp (12 €)</a><i>x</i><i>y</i><time datetime="2024-03-05">Tuesday</time><u>05.03.24</u><img src="p.png"></li>';
  const field = async (name, fields) => (await values(name, page, `<item css="li">${fields}</item>`))[0];

  test.each([
    ["x", '<field name="x" css="b"/><field name="x" css="i"/><field name="x" css="a"/>', "x"],
    ["category", '<field name="category" css="i"/>', ["x", "y"]],
    ["id", '<field name="id" attribute="data-id"/>', "7"],
    ["x", '<field name="x" css="img" attribute="src"/>', "p.png"],
    ["x", '<field name="x" css="a" regex="(\\d+) €"/>', "12"],
    ["x", '<field name="x" from="title" regex="^\\w+"/>', "Lamp"],
    ["title", '<field name="title" css="a"/><field name="title" from="title" regex="^\\w+"/>', "Lamp"],
    [
      "link",
      '<field name="n" attribute="data-id"/><field name="link" value="view?id=$n$"/>',
      "https://example.org/news/view?id=7",
    ],
    ["x", '<field name="x" value="$$5 at $url$"/>', `$5 at ${url}`],
    ["x", '<field name="x" value="$today$"/>', new Date().toISOString().slice(0, 10)],
    ["x", '<field name="x" value="$unset$"/><field name="x" value="else"/>', "else"],
    ["link", '<field name="link" value=""/>', undefined],
    [
      "x",
      '<field name="description" value="<b>a</b>"/><field name="x" value="#"><replace regex="#" with="$description$"/></field>',
      "a",
    ],
    ["image", '<field name="image" css="img"/>', "https://example.org/news/p.png"],
    ["date", '<field name="date" css="time"/>', "2024-03-05T00:00:00.000Z"],
    ["date", '<field name="date" css="u" format="MM.dd.yy"/>', "2024-05-03T00:00:00.000Z"],
    [
      "description",
      '<field name="image" value=""/><field name="x" value="&lt;i>"/><field name="description" value="<b>$x$</b>"/>',
      "<p><b>&lt;i&gt;</b></p>",
    ],
  ])("%s from %s", async (name, fields, expected) => {
    expect(await field(name, fields)).toEqual(expected);
  });
});

describe("in a mail", () => {
  const mail = mailOf({
    subject: "Issue 5",
    Date: "Mon, 04 Mar 2024 08:00:00 +0000",
    text: "* One <b> [1]\nOn 1 May 2020.\n\n* Two\n\n[1] https://example.org/one",
  });

  test("stories take its date and sender, and their text is escaped and linked", async () => {
    const [story] = await scrape(
      { mail },
      { definition: '<item start="^\\* (?<title>\\w+)"><field name="category" value="$subject$ from $from$"/></item>' },
    );
    expect(story).toMatchObject({
      title: "One",
      link: "https://example.org/one",
      date: "2024-03-04T08:00:00.000Z",
      author: "Weekly",
      category: ["Issue 5 from Weekly"],
    });
    expect(story.description).toContain("&lt;b&gt;");
  });

  test("a cut alone leaves one item without it", async () => {
    const [item, second] = await scrape({ mail }, { definition: '<cut regex="On 1 May.*"/>' });
    expect([item.title, second]).toEqual(["Issue 5", undefined]);
    expect(item.description).toMatch(/One.*Two/);
    expect(item.description).not.toContain("May");
  });
});

test("more than 10,000 items are refused", async () => {
  await expect(run("x ".repeat(10_001), '<item regex="x"/>')).rejects.toThrow("limit of 10,000 items");
});

test.each(["<div>", "<b>", "<table><tr><td>", "<ul><li>"])("5,000 nested %s are flattened", async (tags) => {
  const page = `${tags.repeat(5000)}<h2><a href="/a">Deep</a></h2>`;
  expect(await values("title", page, '<item css="h2"/>')).toEqual(["Deep"]);
});

test.each([
  ['{"posts": [\n{"title": "A"},\n]}', "", /JSON is malformed at line 3, column 1 \(value expected\)/],
  ['{"posts": [{"title": "A" "url": "/a"}]}', '<item json="$.posts"/>', /malformed at line 1, column 26/],
  ['{"posts": [{"title": "A"}, {"ti', "", /line 1, column 29 \(unexpected end of string\)/],
  ['{"version": "https://jsonfeed.org/version/1"\n"items": []}', "", /malformed at line 2, column 1/],
  ['{"count": 0}', "", /No items are found in its JSON.*<item json/],
  ["<html><h1>Welcome</h1><p>Our new site</p>", '<item json="$.posts"/>', /web page, where the patterns expect JSON/],
  ['<?xml version="1.0"?><stock><n>1</n></stock>', "", /XML, but no feed/],
  ["<html><title>Making sure you’re not a bot!</title><p>Loading", '<item css="li"/>', /bot check/],
  ["<html><div>Enable JavaScript and cookies to continue</div>", '<item json="$.posts"/>', /bot check/],
  ['<html><script src="https://example.org/captcha/c.js"></script>', "", /bot check/],
  ['<html><meta http-equiv="refresh" content="30; url=/news"><p>We have moved', "", /only waits, and then loads/],
  ['<html><script src="/captcha.js"></script><script src="/app.js"></script>', "", /empty until its scripts run/],
])("%s fails for its real cause", async (page, definition, message) => {
  await expect(scrape({ page }, { definition })).rejects.toThrow(message);
});

test("too many items name no pattern where none was written", async () => {
  const page = JSON.stringify(Array.from({ length: 10_001 }, (_, title) => ({ title })));
  await expect(scrape({ page }, { definition: "" })).rejects.toThrow(
    /it has more than the limit of 10,000 items\. Use/,
  );
});

describe('the name "constructor", which every object inherits', () => {
  test.each([
    ['css="b"', "Lotus"],
    ['regex="Lo\\w+"', "Lotus"],
    ['regex="(?&lt;constructor>L\\w+) team"', "Lotus"],
    ['css="b" regex="L\\w"', "Lo"],
  ])("may be that of a field with %s", async (matcher, title) => {
    const fields = `<field name="constructor" ${matcher}/><field name="title" value="$constructor$"/>`;
    expect(
      await values("title", "<li>Won by the <b>Lotus</b> Lotus team</li>", `<item css="li">${fields}</item>`),
    ).toEqual([title]);
  });

  test("fills no hole where no such field is found", async () => {
    const fields = '<field name="constructor" css="i"/><field name="title" value="$constructor$"/>';
    expect(await values("title", "<li>No race</li>", `<item css="li">${fields}</item>`)).toEqual(["No race"]);
  });

  test("may be the title of a <not>", async () => {
    const titles = ["constructor", ...[1, 2, 3, 4, 5].map((n) => `How the compiler treats case ${n}`)];
    const rows = titles.map(
      (title, n) => `<article><h2><a href="/docs/${n}">${title}</a></h2><p>On part ${n}.</p></article>`,
    );
    expect(await values("title", `<main>${rows.join("")}</main>`, "<item><not>constructor</not></item>")).toEqual(
      titles.slice(1),
    );
  });
});
