import { describe, expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { toDocument } from "../../src/sources/decode.ts";
import { makeHome } from "../support/home.ts";

const SITE = "https://town.test";
const run = (page, definition = "") => scrape({ page, url: `${SITE}/feed` }, { definition, timezone: "UTC" });
const first = async (page, definition = "") => (await run(page, definition))[0];
const titles = async (page, definition = "") => (await run(page, definition)).map(({ title }) => title);

const rss = (...items) =>
  `<rss version="2.0"><channel><title>Town</title>${items.map((item) => `<item>${item}</item>`).join("")}</channel></rss>`;
const atom = (entry, root = "", head = "") =>
  `<feed xmlns="http://www.w3.org/2005/Atom" ${root}><title>Town</title>${head}<entry><id>1</id>${entry}</entry></feed>`;
const [A, B] = ["A", "B"].map((title) => `<item><title>${title}</title></item>`);
const RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"';
const WARNING = "<br />\n<b>Notice</b>: Undefined index in <b>/www/rss.php</b> on line <b>3</b><br />\n";

describe("both entries are found in", () => {
  const both = rss("<title>A</title>", "<title>B</title>");
  test.each(
    Object.entries({
      "prefixed Atom": `<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:entry><a:title>A</a:title></a:entry><a:entry><a:title>B</a:title></a:entry></a:feed>`,
      "prefixed RSS 1.0": `<rdf:RDF ${RDF} xmlns:r="http://purl.org/rss/1.0/"><r:channel><r:title>T</r:title></r:channel>${(A + B).replace(/<\/?/g, "$&r:")}</rdf:RDF>`,
      "RSS 1.0 whose contents omit one": `<rdf:RDF ${RDF} xmlns="http://purl.org/rss/1.0/"><channel><items><rdf:Seq><rdf:li rdf:resource="a"/></rdf:Seq></items></channel><item rdf:about="a"><title>A</title></item>${B}</rdf:RDF>`,
      "RSS after a warning": `${WARNING}<?xml version="1.0"?>\n${both}`,
      "RSS between warnings": `${WARNING}${both}${WARNING}`,
      "RSS after a long comment": `<!-- <feed> ${"licence ".repeat(900)}-->${both}`,
      "RSS with a doctype": `<!DOCTYPE rss [<!ENTITY a "b">]>${both}`,
      "RSS without a channel": `<rss>${A}${B}</rss>`,
      "RSS with an item beside its channel": `<rss><channel>${A}</channel>${B}</rss>`,
      "RSS with two channels": `<rss><channel>${A}</channel><channel>${B}</channel></rss>`,
      "RSS in Atom's namespace": `<rss xmlns="http://www.w3.org/2005/Atom"><channel>${A}${B}</channel></rss>`,
      "RSS that is never closed": `<rss><channel>${A}${B}`,
      "RSS with a commented item": `<rss><channel>${A}<!-- <item><title>C</title></item> -->${B}</channel></rss>`,
      "Atom in capitals": "<feed><Entry><Title>A</Title></Entry><Entry><Title>B</Title></Entry></feed>",
      "Atom with a prefix only on its entries": `<feed xmlns:a="http://www.w3.org/2005/Atom"><a:entry><a:title>A</a:title></a:entry><a:entry><a:title>B</a:title></a:entry></feed>`,
      "Atom with items": `<feed>${A}${B}</feed>`,
    }),
  )("%s", async (_, feed) => expect(await titles(feed)).toEqual(["A", "B"]));
});

test("a page that quotes a feed is a page", () => {
  const page = Buffer.from(`<html><body><h2>How to</h2><xmp>${rss("<title>A</title>")}`);
  expect(toDocument(page, {}).kind).toBe("html");
});

test.each([
  ["Box&lt;T&gt; &amp;amp; Rc&lt;T&gt;", "Box<T> & Rc<T>"],
  ["<![CDATA[It&#8217;s the <dialog> element]]>", "It’s the <dialog> element"],
  ["When &lt;br&gt; will do", "When <br> will do"],
  ["One&lt;br&gt;two", "One two"],
  ["&lt;em&gt;New&lt;/em&gt; in List&lt;T&gt;", "New in List<T>"],
  ["<b>Raw</b> 1 &lt; 2", "Raw 1 < 2"],
  ["Why &lt;/div&gt; matters", "Why </div> matters"],
  ["<![CDATA[The </script> problem]]>", "The </script> problem"],
  ["<![CDATA[No </b> before <b>, <I>ever</i>]]>", "No </b> before <b>, ever"],
  ["Q&A at R&D", "Q&A at R&D"],
])("the RSS title %s", async (written, title) =>
  expect(await titles(rss(`<title>${written}</title>`))).toEqual([title]),
);

test.each([
  ["<title>Write &lt;i&gt;so&lt;/i&gt;</title>", { title: "Write <i>so</i>" }],
  ['<title type="xhtml"><div>A <b>b</b> &lt;c&gt;</div></title>', { title: "A b <c>" }],
  [
    '<content type="xhtml"><div><p>One</p><script src="a.js"/><p>Two</p></div></content>',
    { description: "<p>One</p><p>Two</p>" },
  ],
  [
    '<content type="xhtml" xmlns:x="http://www.w3.org/1999/xhtml"><x:div><x:p>A <x:em>b</x:em></x:p></x:div></content>',
    { description: "<p>A <em>b</em></p>" },
  ],
  ['<content type="xhtml"><div><![CDATA[<p>Raw</p>]]></div></content>', { description: "<p>Raw</p>" }],
  [`<content type="text/html" mode="base64">${btoa("<p>Coded</p>")}</content>`, { description: "<p>Coded</p>" }],
  [`<title type="application/octet-stream">${btoa("Coded")}</title>`, { title: "Coded" }],
  [
    `<content type="application/octet-stream">${btoa("a\0b")}</content><summary>A file</summary>`,
    { description: "<p>A file</p>" },
  ],
  ['<title type="html">Why &lt;/div> matters</title>', { title: "Why </div> matters" }],
  ['<content type="image/png">iVBORw0K</content><summary>A map</summary>', { description: "<p>A map</p>" }],
  ['<content type="text">&lt;b&gt;x&lt;/b&gt;</content>', { description: "<p>&lt;b&gt;x&lt;/b&gt;</p>" }],
  [
    "<title>A</title><modified>2004-02-02T00:00:00Z</modified><issued>2004-01-01T00:00:00Z</issued>",
    { date: "2004-01-01T00:00:00.000Z" },
  ],
  [
    '<pubDate>2024-01-01</pubDate><author><name>Ann</name></author><category>c</category><description>Text</description><enclosure url="/a.mp3"/>',
    { date: "2024-01-01T00:00:00.000Z", author: "Ann", category: ["c"], title: "Text", enclosure: `${SITE}/a.mp3` },
  ],
])("the Atom entry %s", async (entry, fields) => expect(await first(atom(entry))).toMatchObject(fields));

test("an Atom feed's base and author are its entries'", async () => {
  const entry = '<link href="https://other.test/1"/><content type="html">&lt;a href="x">X&lt;/a></content>';
  expect(await first(atom(entry, 'xml:base="/files/"', "<author><name>Ann</name></author>"))).toMatchObject({
    author: "Ann",
    description: expect.stringContaining(`href="${SITE}/files/x"`),
  });
});

test.each([
  [
    '<d:title xmlns:d="http://purl.org/dc/elements/1.1/">T</d:title><d:creator>Ann</d:creator><d:description>Text</d:description>',
    { title: "T", author: "Ann", description: "<p>Text</p>" },
  ],
  ["<title>A</title><dcterms:issued>2024-01-01</dcterms:issued>", { date: "2024-01-01T00:00:00.000Z" }],
  ["<description><p>1 &lt;b&gt; 2<br>3</p></description>", { description: "<p>1 &lt;b&gt; 2<br>3</p>" }],
  [
    "<link>/a</link><description>Lead</description><fullitem>All &lt;b>of&lt;/b> it</fullitem>",
    { description: "<p>All <b>of</b> it</p>" },
  ],
  ['<body xmlns="http://www.w3.org/1999/xhtml"><p>One</p><p>Two</p></body>', { description: "<p>One</p><p>Two</p>" }],
  ["<xhtml:body><p>One</p></xhtml:body><link>/a</link>", { description: "<p>One</p>", link: `${SITE}/a` }],
  ["<body>Old</body><content:encoded>New</content:encoded>", { description: "<p>New</p>" }],
  ["<title>A</title><guid><![CDATA[a&amp;b]]></guid>", { id: "a&b" }],
  ["<title>A</title><link/><link>/a?b=1&copy=2</link>", { link: `${SITE}/a?b=1&copy=2` }],
  ["<title>A</title><author>ann@town.test (Ann)</author>", { author: "ann@town.test (Ann)" }],
  [
    '<id>7</id><link href="/a"/><updated>2024-01-01</updated><category term="c"/><summary>Text</summary>',
    { id: "7", link: `${SITE}/a`, date: "2024-01-01T00:00:00.000Z", category: ["c"], description: "<p>Text</p>" },
  ],
  ['<title>A</title><media:content url="/a.jpg"/>', { image: `${SITE}/a.jpg` }],
  [
    '<media:group><media:title>Film</media:title><media:content url="/s.mp4"/><media:content url="/l.mp4" isDefault="true" fileSize="9" duration="60"/></media:group>',
    { title: "Film", enclosure: `${SITE}/l.mp4`, "enclosure-length": "9", duration: "60" },
  ],
  [
    '<description>Notes</description><enclosure url="/the%20%3Cb%3E.pdf"/><enclosure url="/a.mp3"/>',
    {
      enclosure: `${SITE}/a.mp3`,
      description: `<p>Notes</p><ul><li><a href="${SITE}/the%20%3Cb%3E.pdf">the &lt;b&gt;.pdf</a></li></ul>`,
    },
  ],
])("the RSS item %s", async (item, fields) => expect(await first(rss(item))).toMatchObject(fields));

test("a player is no enclosure", async () => {
  const item = '<title>A</title><media:content url="/v/1" type="application/x-shockwave-flash"/>';
  expect(await first(rss(item))).toEqual({ title: "A" });
});

test("patterns see the comments in an entry", async () => {
  const feed = rss("<description><![CDATA[<p>Lead</p><!--more--><p>Rest</p>]]></description>");
  expect((await first(feed, '<cut regex="&lt;!--more-->.*"/>')).description).toBe("<p>Lead</p>");
});

test.each([
  ["09:00:00 ACST", "2024-03-04T23:30"],
  ["09:00:00 SAST", "2024-03-05T07:00"],
  ["09:00 ART class", "2024-03-05T09:00"],
])("the time %s", async (time, instant) => {
  const { date } = await first(rss(`<title>A</title><pubDate>Tue, 05 Mar 2024 ${time}</pubDate>`));
  expect(date).toBe(`${instant}:00.000Z`);
});

test("a broken feed's error has its place, and a cure that works", async () => {
  const broken = `${WARNING}<rss><channel>\n${A}\n<item><title>B</item>\n</channel></rss>`;
  await expect(run(broken)).rejects.toThrow(/broken at line 5, column \d+ .*title.*<item regex=/);
  expect(await titles(broken, '<item regex="<title>(?<title>[^<]+)"/>')).toEqual(["A", "B"]);
});

test.each(["<rss><channel/></rss>", '<feed xmlns="http://www.w3.org/2005/Atom"/>'])(
  "%s is empty, not broken",
  async (feed) => {
    const home = makeHome('<feed id="f" empty="ok"><file path="f.txt"/></feed>', {
      "config/f.txt": feed,
    });
    expect(await home.refresh()).toContain("0 new");
  },
);

describe("a JSON Feed", () => {
  const item = {
    id: 7,
    url: "/7",
    title: "Set<T>",
    content_text: "a <b>c</b>",
    date_modified: "2024-01-01T00:00:00Z",
    tags: ["x", "y"],
    attachments: [{ url: "/7.mp3", mime_type: "audio/mpeg", size_in_bytes: 5, duration_in_seconds: 61 }],
    _own: { rank: "first" },
  };
  const authors = [{ name: "Ann" }, { name: "Bo" }];
  const feed = JSON.stringify({ version: "https://jsonfeed.org/version/1.1", authors, items: [item] });

  test("is read by its standard", async () => {
    expect(await run(feed)).toEqual([
      {
        id: "7",
        title: "Set<T>",
        link: `${SITE}/7`,
        description: "<p>a &lt;b&gt;c&lt;/b&gt;</p>",
        date: "2024-01-01T00:00:00.000Z",
        author: "Ann",
        category: ["x", "y"],
        enclosure: `${SITE}/7.mp3`,
        "enclosure-type": "audio/mpeg",
        "enclosure-length": "5",
        duration: "61",
      },
    ]);
  });

  test.each([
    '<field name="title" json="$._own.rank"/>',
    '<item json="$.items"><field name="title" json="$._own.rank"/></item>',
  ])("is still JSON to %s", async (definition) => expect(await titles(feed, definition)).toEqual(["first"]));

  test.each(["1.1", 1, undefined])("is known with the version %s", async (version) => {
    const items = [{ ...item, title: "<b> and </b>" }];
    expect(await titles(JSON.stringify({ version, title: "Town", authors, items }))).toEqual(["<b> and </b>"]);
  });

  test("repeats nothing that was stored as plain JSON", async () => {
    const home = makeHome('<feed id="f"><file path="f.json" url="https://town.test/feed"/></feed>');
    const items = [1, 2, 3].map((n) => ({ ...item, id: n, url: `/${n}`, title: `Post ${n}` }));
    home.write("config/f.json", JSON.stringify({ items: items.slice(0, 2) }));
    await home.refresh();
    home.write("config/f.json", JSON.stringify({ version: "https://jsonfeed.org/version/1", items }));
    expect(await home.refresh()).toContain("1 new, 3 items");
  });
});

test.each([
  ["a body", "<title>Post #</title>", "<body><p>The whole text of post #</p></body>"],
  ["a summary", '<title>Post #</title><enclosure url="/#.mp3" length="1"/>', "<itunes:summary>Notes</itunes:summary>"],
  [
    "a zone and a summary",
    "<title>Post #</title><guid>#</guid><dc:date>2024-03-0#T10:00:00</dc:date>",
    "<pubDate>0# Mar 2024 10:00:00 SAST</pubDate><itunes:summary>Notes</itunes:summary>",
  ],
])("entries in which an earlier release did not read %s are not repeated", async (_, read, unread) => {
  const feedOf = (item, numbers) => rss(...numbers.map((n) => item.replaceAll("#", n)));
  const home = makeHome(`<feed id="f"><file path="f.rss" url="${SITE}/feed"/></feed>`);
  home.write("config/f.rss", feedOf(read, [2, 1]));
  await home.refresh();
  home.sql("UPDATE documents SET release = 'earlier'");
  home.write("config/f.rss", feedOf(read + unread, [3, 2, 1]));
  expect(await home.refresh()).toContain("1 new, 3 items");
});

test("a title that a tracking pixel has pushed out of the head names the feed", async () => {
  const page = '<html><head><noscript><img src="p.gif"></noscript><title>Town</title></head><body><h2>A</h2>';
  for (const matcher of ['css="h2"', 'regex="&lt;h2>.*"']) {
    const home = makeHome(`<feed id="f"><file path="p.html"/><item ${matcher}/></feed>`, { "config/p.html": page });
    await home.refresh();
    expect(home.state().title).toBe("Town");
  }
});
