import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { toRss } from "../../src/publish/rss.ts";
import { withinSize } from "../../src/publish/size.ts";
import { shortenTimeouts } from "../support/commands.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { answer, startSite } from "../support/web.ts";

const COVER = "https://radio.test/cover.jpg";
const episode = (n, title) => `<item><title>${title}</title><guid>${n}</guid>
  <enclosure url="https://radio.test/${n}.mp3" length="900" type="audio/mpeg"/><i:title>Bare ${n}</i:title>
  <i:duration>1:02:03</i:duration><i:episode>${n}</i:episode><i:season>4</i:season><i:episodeType>bonus</i:episodeType>
  <i:explicit>yes</i:explicit><i:image href="https://radio.test/${n}.jpg"/><i:summary>Notes ${n}</i:summary>
  <podcast:transcript url="https://radio.test/a b.vtt" type="text/vtt" rel="captions"/>
  <podcast:transcript url="javascript:x()" type="text/html"/>
  <podcast:transcript url="https://radio.test/de.html" type="text/html" language="de"/>
  <podcast:chapters url="https://radio.test/c.json" type="application/json+chapters"/></item>`;
const SHOW = `<rss xmlns:i="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel><title>Tides</title><language>cy</language>
  <copyright>© Pier Radio</copyright><i:author>Pier &amp; Co</i:author><i:type>serial</i:type><i:explicit>clean</i:explicit>
  <i:owner><i:name>Ann</i:name><i:email>ann@radio.test</i:email></i:owner><i:image href="${COVER}"/>
  <i:category text="Science"><i:category text="Nature"/></i:category><i:category text="Kids &amp; Family"/>
  <i:new-feed-url>https://radio.test/new</i:new-feed-url>${episode(2, "Repeat")}${episode(1, "Crabs")}</channel></rss>`;
const EPISODE_TAGS =
  '<itunes:duration>3723</itunes:duration><itunes:image href="https://radio.test/1.jpg"/><itunes:title>Bare 1</itunes:title><itunes:episode>1</itunes:episode><itunes:season>4</itunes:season><itunes:explicit>true</itunes:explicit><itunes:episodeType>bonus</itunes:episodeType><podcast:transcript url="https://radio.test/a%20b.vtt" type="text/vtt" rel="captions"/><podcast:transcript url="https://radio.test/de.html" type="text/html" language="de"/><podcast:chapters url="https://radio.test/c.json" type="application/json+chapters"/>';

async function filtered(inside = "", beside = "") {
  const feed = `<feed id="f"><file path="show.rss"/>${inside}<exclude>repeat</exclude></feed>`;
  const home = makeHome(feed + beside, { "config/show.rss": SHOW });
  await home.refresh();
  return home;
}

describe("a filtered podcast", () => {
  test("keeps its tags, but for the one that leads away from it", async () => {
    const home = await filtered();
    const xml = home.read("feeds/f.xml");
    expect(home.items()).toMatchObject([{ title: "Crabs", description: expect.stringContaining("Notes 1") }]);
    expect(xml).toContain("<copyright><![CDATA[© Pier Radio]]></copyright>");
    expect(xml).toContain(
      `<itunes:image href="${COVER}"/><itunes:category text="Science"><itunes:category text="Nature"></itunes:category></itunes:category><itunes:category text="Kids &amp; Family"></itunes:category><itunes:explicit>false</itunes:explicit><itunes:author>Pier &amp; Co</itunes:author><itunes:type>serial</itunes:type><itunes:owner><itunes:name>Ann</itunes:name><itunes:email>ann@radio.test</itunes:email></itunes:owner>`,
    );
    expect(xml).toContain(EPISODE_TAGS);
    expect(xml).not.toContain("radio.test/new");
  });

  test.skipIf(lacks("feedparser"))("shows feedparser its duration and cover", async () => {
    const script = `import feedparser, sys
d = feedparser.parse(sys.stdin.buffer.read())
print(bool(d.bozo), d.feed.image.href, d.entries[0].itunes_duration, d.entries[0].enclosures[0].length)`;
    const input = (await filtered()).read("feeds/f.xml");
    expect(`${execFileSync("/usr/bin/python3", ["-c", script], { input })}`).toBe(`False ${COVER} 3723 900\n`);
  });

  test("does not override a title that a pattern has set", async () => {
    const home = await filtered('<field name="title" value="New: $title$"/>');
    expect(home.titles()).toEqual(["New: Crabs"]);
    expect(home.read("feeds/f.xml")).not.toContain("Bare 1");
  });

  test("keeps an episode's tags through a merge", async () => {
    const home = await filtered("", '<feed id="all"><merge/></feed>');
    await home.refresh();
    expect(home.read("feeds/all.xml")).toContain(EPISODE_TAGS);
    expect(home.read("feeds/all.xml")).toContain(`<itunes:image href="${COVER}"/>`);
    expect(home.read("feeds/all.xml")).toContain("<language><![CDATA[cy]]>");
  });
});

const row = (n, more = `<audio src="/${n}.mp3"></audio>`) => `<li><h2><a href="/e/${n}">Talk ${n}</a></h2>${more}</li>`;
const pageOf = (...rows) => `<html><head><meta property="og:image" content="/og.png"></head><ul>${rows.join("")}</ul>`;
const ranged = answer(206, { "content-range": "bytes 0-0/4321", "content-type": "audio/mpeg" }, "x");

async function scraped(pages, { attributes = "", inside = "", beside = "" } = {}) {
  const site = await startSite(pages);
  const web = `<web url="${site.url}/"><header name="X-Key" value="k"/></web>`;
  const home = makeHome(`<feed id="f" ${attributes}>${web}<item css="li">${inside}</item></feed>${beside}`);
  const asked = () => site.requests.filter(({ path }) => path !== "/");
  return { site, home, asked, lengths: (id = "f") => home.items(id).map(({ enclosure }) => enclosure.length) };
}

describe("a scraped podcast", () => {
  test("gets a cover, a category, and lengths that are asked for once", async () => {
    const whole = answer(200, { "content-length": "3" }, "abc");
    const pages = { "/": pageOf(row(1), row(2)), "/1.mp3": answer(302, { location: "/cdn" }), "/cdn": ranged };
    const { site, home, asked, lengths } = await scraped({ ...pages, "/2.mp3": whole });
    await home.refresh();
    expect(lengths()).toEqual(["4321", "3"]);
    expect(home.read("feeds/f.xml")).toContain(
      `<itunes:image href="${site.url}/og.png"/><itunes:category text="Society &amp; Culture"></itunes:category><itunes:explicit>false<`,
    );
    site.pages["/"] = pageOf(row(1), row(2)).replace("Talk 1", "Talk one");
    await home.refresh();
    expect(lengths()).toEqual(["4321", "3"]);
    expect(asked().map(({ headers }) => `${headers.range} ${headers["x-key"]}`)).toEqual(Array(3).fill("bytes=0-0 k"));
  });

  test("takes what its definition says", async () => {
    const attributes = `image="${COVER}" category="News > Politics" explicit="true"`;
    const inside = '<field name="duration" value="1 h 5 min"/>';
    const { home } = await scraped({ "/": pageOf(row(1)), "*": ranged }, { attributes, inside });
    await home.refresh();
    expect(home.read("feeds/f.xml")).toMatch(
      /cover.jpg"\/><itunes:category text="News"><itunes:category text="Politics">.*explicit>true<.*duration>3900</,
    );
  });

  test("is published at once though a length fails, which is given up after three tries", async () => {
    const { home, asked, lengths } = await scraped({ "/": pageOf(row(1)), "/1.mp3": "<p>Log in" });
    expect(await home.refresh()).toMatch(/1 new.*length of 1 enclosure is not known/);
    expect(lengths()).toEqual(["0"]);
    for (let run = 0; run < 4; run++) await home.refresh();
    expect([asked().length, home.state().failures]).toEqual([3, 0]);
  });

  test("does not wait long for a silent server", async () => {
    const { home } = await scraped({ "/": pageOf(row(1)), "/1.mp3": () => {} });
    shortenTimeouts(100);
    expect(await home.refresh()).toMatch(/1 new.*did not answer in 5 s/);
  });

  test("passes a late length on to its parts and merges", async () => {
    const { site, home, lengths } = await scraped(
      { "/": pageOf(row(1)) },
      { attributes: 'split="title"', beside: '<feed id="all"><merge/></feed>' },
    );
    await home.refresh();
    await home.refresh();
    site.pages["/1.mp3"] = ranged;
    await home.refresh();
    await home.refresh();
    expect([lengths(), lengths("f/by/talk-1"), lengths("all")].flat()).toEqual(["4321", "4321", "4321"]);
  });

  test("learns the type of an address that does not show it", async () => {
    const { home } = await scraped({ "/": pageOf(row(1, '<audio src="/get?id=1"></audio>')), "/get": ranged });
    await home.refresh();
    expect(home.items()[0].enclosure).toMatchObject({ type: "audio/mpeg", length: "4321" });
  });

  test.each([
    ["", "en"],
    ['language="de"', "de"],
  ])("states a language, as its merge and the parts of that do, given %j", async (attributes, language) => {
    const beside = '<feed id="all" split="title"><merge/></feed>';
    const { home } = await scraped({ "/": pageOf(row(1)), "*": ranged }, { attributes, beside });
    await home.refresh();
    await home.refresh();
    for (const path of ["f", "all", "all/by/talk-1"])
      expect(home.read(`feeds/${path}.xml`)).toContain(`<language><![CDATA[${language}]]>`);
  });

  test("requests no recording for a preview", async () => {
    const { home, asked } = await scraped({ "/": pageOf(row(1)) });
    expect((await home.cli("preview f --rss")).stdout).toContain("<itunes:explicit>");
    expect(asked()).toEqual([]);
  });

  test.each([
    ["<p>5 March 2024 · 42 min</p>", "2520"],
    ["<p>Duration: 12:30</p>", "750"],
    ['<span class="episode-duration">12:30</span>', "750"],
    ['<meta itemprop="duration" content="PT1H2M3S">', "3723"],
    ["<p><span>0:00</span> / <span>31:02</span></p>", "1862"],
    ["<p>1 Std. 5 Min.</p>", "3900"],
    ["<p>5 March 2024 · 12:30</p>", undefined],
    ["<p>42 min ago</p>", undefined],
    ["<p>We baked it for 42 minutes</p>", undefined],
  ])("has the duration of %s", async (shown, seconds) => {
    const page = pageOf(row(1, `${shown}<audio src="/1.mp3"></audio>`));
    const [item] = await scrape({ page, url: "https://radio.test/" }, { definition: '<item css="li"/>' });
    expect(item.duration).toBe(seconds);
  });
});

test("a blog with one recording is no podcast", async () => {
  const { home } = await scraped({ "/": pageOf(row(1), row(2, ""), row(3, "")), "*": ranged });
  await home.refresh();
  expect(
    home
      .items()
      .map(({ enclosure }) => enclosure !== undefined)
      .sort(),
  ).toEqual([false, false, true]);
  expect(home.read("feeds/f.xml")).not.toMatch(/itunes|<language>/);
});

test("a mail's attachment knows its length", async () => {
  const text = `--b\nContent-Type: text/plain\n\nListen\n--b\nContent-Type: audio/mpeg; name="a.mp3"\nContent-Transfer-Encoding: base64\n\n${btoa("12345")}\n--b--`;
  const mail = mailOf({ text, "Content-Type": "multipart/mixed; boundary=b" });
  const home = makeHome('<feed id="f"><file path="m.eml"/></feed>', { "config/m.eml": mail });
  await home.refresh();
  const [{ file }] = home.sql("SELECT file FROM attachments");
  home.define(`<feed id="f"><file path="m.eml"/><field name="enclosure" value="cid:${file}"/></feed>`);
  await home.refresh();
  expect(home.items()[0].enclosure).toMatchObject({ length: "5", type: "audio/mpeg" });
});

test("an episode keeps its file in a feed that is too large", () => {
  const fields = { title: "A", enclosure: "https://radio.test/a.mp3", duration: "60" };
  const [entry] = withinSize([{ guid: "a", date: 0, fields: { ...fields, description: "x".repeat(6e6) } }]);
  expect(entry.fields).toEqual(fields);
});

test.each(["word ", "語", "😀", "&amp;"])(
  "long notes of %j are cut to Apple's limit, and kept whole beside it",
  (word) => {
    const description = `<p>${word.repeat(2000)}</p>`;
    const fields = { title: "A", enclosure: "https://radio.test/a.m4a", description };
    const xml = toRss({ title: "T", link: COVER, description: "é".repeat(3000) }, [{ guid: "a", date: 0, fields }]);
    const [show, notes] = Array.from(xml.matchAll(/<description><!\[CDATA\[(.*?)\]\]>/g), ([, text]) => text);
    for (const text of [show, notes]) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(4000);
    expect(notes).toMatch(new RegExp(`^(?:${word.trim()} ?){700,}…$`, "u"));
    expect(xml).toContain(`<content:encoded><![CDATA[${description}]]>`);
    expect(xml).toContain('type="audio/x-m4a"');
  },
);
