import { describe, expect, test } from "vitest";
import { scrape } from "../../src/index.ts";

const run = (page, definition) => scrape({ page, url: "https://example.org/" }, { definition, timezone: "UTC" });
const titles = async (page, definition) => (await run(page, definition)).map(({ title }) => title);
const like = (example) => `<item><like><![CDATA[${example}]]></like></item>`;

describe("like", () => {
  test("ignores white space, case, quoting, order and whatever else is there", async () => {
    const page = `<DIV id=1 class='new video'>\n <span>Hot</span> <A title=x HREF=watch?v=a1>One &bogus; <b>two</b></A><IMG alt="" SRC='1.png'></DIV>
      <div class="video"><a href="watch?v=b2"><img src="icon.png"></a><a href="watch?v=b2">Three</a><br><img src="2.png"></div>
      <div class="audio"><a href="watch?v=c3">Not this</a><img src="3.png"></div>
      <div class="video"><a href="listen?v=d4">Nor this</a><img src="4.png"></div>`;
    expect(
      await run(page, like('<div class="video"><a href="watch?v=$code$">$title$</a><img src="$image$"/></div>')),
    ).toMatchObject([
      { code: "a1", title: "One &bogus; two", image: "https://example.org/1.png" },
      { code: "b2", title: "Three", image: "https://example.org/2.png" },
    ]);
  });

  test.each([
    [
      "<p>$a$ and $b$ are great</p>",
      "<p>Scala at   Scotland and\nC are all great are great</p>",
      { a: "Scala at Scotland", b: "C are all great" },
    ],
    ["$a$ and $b$ are great", "<div>Intro<p>Go and <i>Rust</i> are great!</p></div>", { a: "Go", b: "Rust" }],
    ["<p>$a$ - $b$</p>", "<p>well-known - fact</p>", { a: "well-known", b: "fact" }],
    ["<p>Price : $a$</p>", "<p>Price:12</p>", { a: "12" }],
    ["<p>$$$a$</p>", "<p>$12</p>", { a: "12" }],
    ['<a href="/$a$/$b$.html">x</a>', '<a href="/2024/a.b.html">x</a>', { a: "2024", b: "a.b" }],
    ["<li><b>$a$</b> by $b$</li>", "<li><b>T</b> <em>new</em> by <a>Ann</a> Lee<li>other", { a: "T", b: "Ann Lee" }],
    [
      "<tr><td>$a$</td><td/><td>$b$</td></tr>",
      "<table><tr><td><table><tr><td>1<td>2<td>3</table></table>",
      { a: "1", b: "3" },
    ],
    ["<dt>$a$</dt><dd>$b$</dd>", "<dl><dt>alone<dt>term<dd>meaning</dl>", { a: "term", b: "meaning" }],
    ["<b>Size:</b> $a$<br>", "<p><b>Name:</b> x<br><b>Size:</b> 5<br></p>", { a: "5" }],
  ])("%s", async (example, page, holes) => {
    expect(await run(page, like(example))).toMatchObject([holes]);
  });

  test("a description's hole keeps its tags", async () => {
    const [item] = await run("<div>Note: a <a href='b'>b</a> c.</div>", like("<div>Note: $description$.</div>"));
    expect(item.description).toBe('<p>a <a href="https://example.org/b">b</a> c</p>');
  });

  test("runs of two like rows do not overlap", async () => {
    const page = "<table><tr><td>a<tr><td>1<tr><td>b<tr><td>2</table>";
    expect(await run(page, like("<tr><td>$title$</td></tr><tr><td>$n$</td></tr>"))).toMatchObject([
      { title: "a", n: "1" },
      { title: "b", n: "2" },
    ]);
  });
});

describe("css and xpath", () => {
  const page =
    "<!doctype html><table id=t><tr><td><a href=a>Apples</a><tr><td>about A<tr><td><a href=b>Beans</a><tr><td>about B</table><p>after";

  test.each(['css="#t > tbody > tr:has(a)"', 'xpath="/html/body/table/tbody/tr[.//a]"'])(
    "%s sees the page as a browser does, and takes siblings",
    async (matcher) => {
      const items = await run(page, `<item ${matcher} until="next"><field name="more" xpath="tr[2]"/></item>`);
      expect(items).toMatchObject([
        { title: "Apples", more: "about A" },
        { title: "Beans", more: "about B" },
      ]);
    },
  );

  test.each([
    ['css="td"', "Apples"],
    ['css="tr"', "Apples"],
    ['css=":scope > td > a"', "Apples"],
    ['css="> td"', "Apples"],
    ['css="> a"', undefined],
    ['css="p, > td"', "Apples"],
    ['css="td:has(> p, > a)"', "Apples"],
    ['css="p"', undefined],
    ['xpath="td/a/@href"', "a"],
    ['xpath="//a/text()"', "Apples"],
    ['xpath="//p"', undefined],
    [`xpath="concat(., '!')"`, "Apples!"],
  ])("a field with %s stays in its item", async (matcher, expected) => {
    const [item] = await run(page, `<item css="tr:has(a)"><field name="x" ${matcher}/></item>`);
    expect(item.x).toBe(expected);
  });

  test("a regex sees the source as written", async () => {
    const [item] = await run(
      "<LI CLASS=a>x&amp;y</LI>",
      '<item css="li"><field name="title" regex="CLASS=a>(x&amp;amp;y)" flags="-i"/></item>',
    );
    expect(item.title).toBe("x&y");
  });

  test("css in a slice knows the ancestors outside it", async () => {
    expect(await titles(page, '<section start="about A" end="about B"><item css="#t a"/></section>')).toEqual([
      "Beans",
    ]);
  });

  test("css finds HTML that a regex found in a script", async () => {
    expect(
      await titles(
        "<script>w('<li>a</li><li>b</li>')</script>",
        `<section regex="w\\('.*'\\)"><item css="li"/></section>`,
      ),
    ).toEqual(["a", "b"]);
  });
});

describe("every matcher works inside every other", () => {
  const data = (name) => `<P class=x>${name}</P><SCRIPT type=application/json>{"name": "${name}"}</SCRIPT>`;
  const page = `${data("before")}<table><tr><td><DIV id=in>${data("inside")}</DIV><td>${data("after")}</table>`;
  const outer = {
    range: '<section start="<div" end="</div>">',
    regex: '<section regex="<div.*</div>">',
    like: '<section><like><div id="in"/></like>',
    css: '<section css="#in">',
    xpath: '<section xpath="//div">',
    json: '<section json="$.html">',
  };
  const inner = {
    range: '<item start="class=x>" end="</p>" bounds="none"/>',
    regex: '<item regex="class=x>(?<title>\\w+)"/>',
    like: '<item><like><p class="x">$title$</p></like></item>',
    css: '<item css=".x"/>',
    xpath: '<item xpath="//p"/>',
    json: '<section css="script"><item json="$"/></section>',
  };
  test.each(Object.keys(outer).flatMap((a) => Object.keys(inner).map((b) => [b, a])))("%s in %s", async (b, a) => {
    const input = a === "json" ? JSON.stringify({ html: data("inside"), other: data("after") }) : page;
    expect(await titles(input, `${outer[a]}${inner[b]}</section>`)).toEqual(["inside"]);
  });
});

describe("json", () => {
  const api = `{"meta": [1], "data": {"posts": [
    {"id": 12345678901234567891, "title": "A < B", "url": "/a", "created_at": 1700000000, "body": "x\\n\\ny", "tags": ["p", "q"]},
    {"id": 12345678901234567892, "title": {"rendered": "C &amp; D"}, "url": "/c", "body": "<p>z</p>", "tags": []}]}}`;

  test.each(["", '<item json="$.data.posts"/>', '<item json="$..posts[*]"/>'])(
    "keys name the fields, with %j",
    async (definition) => {
      expect(await run(api, definition)).toEqual([
        {
          title: "A < B",
          link: "https://example.org/a",
          date: "2023-11-14T22:13:20.000Z",
          description: "<p>x</p><p>y</p>",
        },
        { title: "C & D", link: "https://example.org/c", description: "<p>z</p>" },
      ]);
    },
  );

  test("long ids stay exact, and an array gives categories", async () => {
    const items = await run(
      api,
      '<item json="$.data.posts"><field name="id" json="$.id"/><field name="category" json="$.tags"/></item>',
    );
    expect(items.map(({ id, category }) => [id, category])).toEqual([
      ["12345678901234567891", ["p", "q"]],
      ["12345678901234567892", undefined],
    ]);
  });

  test.each([
    ['<script>window.state = {"list": [{"title": "a"}]};</script>', 'css="script"'],
    ['<div data-state="{&quot;list&quot;: [{&quot;title&quot;: &quot;a&quot;}]}"></div>', `regex='data-state=".*?"'`],
    [`<div data-state='{"list": [{"title": "a"}]}'></div>`, 'xpath="//@data-state"'],
  ])("is found in %s", async (page, matcher) => {
    expect(await titles(page, `<section ${matcher}><item json="$.list[*]"/></section>`)).toEqual(["a"]);
  });
});

describe("a feed as a source", () => {
  test("RSS 2.0", async () => {
    const rss = `<?xml version="1.0"?><!-- a --><rss version="2.0"><channel><title>T</title><item><title>007 &amp; &lt;Q&gt;</title>
      <link>https://a.example/1?x=1&amp;y=2</link><guid isPermaLink="false">007</guid><pubDate>Tue, 05 Mar 2024 10:00:00 +0100</pubDate><dc:creator><![CDATA[Ann]]></dc:creator>
      <category>One</category><category>Two</category><description>short</description><content:encoded><![CDATA[<p>Long &amp; <a href="more">more</a></p>]]></content:encoded>
      <enclosure url="https://a.example/1.mp3" type="audio/mpeg"/></item>
      <item><guid>https://a.example/2</guid><description>&lt;b&gt;Bold&lt;/b&gt;</description></item></channel></rss>`;
    expect(await run(rss, "")).toEqual([
      {
        id: "007",
        title: "007 & <Q>",
        link: "https://a.example/1?x=1&y=2",
        date: "2024-03-05T09:00:00.000Z",
        author: "Ann",
        category: ["One", "Two"],
        enclosure: "https://a.example/1.mp3",
        "enclosure-type": "audio/mpeg",
        description: '<p>Long &amp; <a href="https://a.example/more">more</a></p>',
      },
      { id: "https://a.example/2", title: "Bold", link: "https://a.example/2", description: "<p><b>Bold</b></p>" },
    ]);
  });

  test("Atom, with patterns on each entry", async () => {
    const atom = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://a.example/b/"><entry><id>tag:1</id><title type="html">A &lt;em>b&lt;/em></title>
      <link rel="replies" href="no"/><link href="yes"/><updated>2024-03-05T10:00:00Z</updated><author><name>Ann</name></author><category term="t"/>
      <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Text &lt;i></p><p class="ad">Ad</p></div></content></entry></feed>`;
    expect(await run(atom, '<cut css=".ad"/>')).toEqual([
      {
        id: "tag:1",
        title: "A b",
        link: "https://a.example/b/yes",
        date: "2024-03-05T10:00:00.000Z",
        author: "Ann",
        category: ["t"],
        description: "<p>Text &lt;i&gt;</p>",
      },
    ]);
  });

  test("RSS 1.0", async () => {
    expect(
      await titles(
        '<rdf:RDF><channel><title>T</title></channel><item rdf:about="x"><title>A</title><link>https://a.example/</link></item></rdf:RDF>',
        "",
      ),
    ).toEqual(["A"]);
  });
});

test.each(["[title='a, +b']", "[title$=', +b']", "[title='a, +b'], > p", "[title=a\\,\\ \\+b]", ":contains(1, +2)"])(
  "the comma in p%s parts no selectors",
  async (rest) => expect(await titles('<p title="a, +b">1, +2</p>', `<item css="p${rest}"/>`)).toEqual(["1, +2"]),
);

test("$ is a number, a boolean or a string, unless that holds JSON", async () => {
  const definition = '<item json="$.all[*]"><field name="n" json="$"/><field name="title" value="No. $n$"/></item>';
  const page = JSON.stringify({ all: [101, 0, false, "a", "b [1]", "[2]"] });
  expect(await titles(page, definition)).toEqual(["101", "0", "false", "a", "b [1]", "2"].map((n) => `No. ${n}`));
});
