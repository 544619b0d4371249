import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { toRss } from "../../src/publish/rss.ts";
import { itemsOf, makeHome } from "../support/home.ts";
import { lacks } from "../support/tools.ts";

const NASTY = "a\u0000\u0008]]>\ud800 <b>&amp; ]]]]>>\uffff😀";
const CLEANED = "a]]> <b>&amp; ]]]]>>😀";
const URL = "https://example.org/a.mp3?x=1&y=2";
const fields = {
  title: NASTY,
  description: NASTY,
  author: NASTY,
  category: [NASTY],
  link: URL,
  enclosure: URL,
  image: URL,
};
const rss = () =>
  toRss({ title: NASTY, description: NASTY, link: URL, image: URL, self: URL }, [{ guid: "g", date: 1e12, fields }]);

test("whatever an item holds, the file is well-formed and says the same", () => {
  expect(itemsOf(rss())).toEqual([
    {
      title: CLEANED,
      description: CLEANED,
      author: CLEANED,
      categories: [CLEANED],
      link: URL,
      guid: "g",
      date: "2001-09-09T01:46:40.000Z",
      enclosure: { url: URL, length: "0", type: "audio/mpeg" },
    },
  ]);
});

test.skipIf(lacks("feedparser"))("feedparser reads it as RSS 2.0", () => {
  const script =
    "import sys, json, feedparser; f = feedparser.parse(sys.stdin.buffer.read()); e = f.entries[0]; print(json.dumps([bool(f.bozo), f.version, e.id, e.link, e.published_parsed[0]]))";
  expect(JSON.parse(execFileSync("/usr/bin/python3", ["-c", script], { input: rss() }).toString())).toEqual([
    false,
    "rss20",
    "g",
    URL,
    2001,
  ]);
});

describe("pages", () => {
  test("show a page's text as text, declare their feed, and list every feed with its health", async () => {
    const home = makeHome(
      '<feed id="f"><file path="p.html"/><item css="li"/></feed><feed id="broken"><file path="gone.html"/></feed>',
      {
        "config/p.html": '<title>"&lt;img src=x></title><li>&lt;script>alert(1)&lt;/script>',
      },
    );
    await home.cli("run");
    expect(home.read("feeds/f.html")).toContain("&lt;script&gt;alert(1)");
    expect(home.read("feeds/f.html")).toMatch(/<link rel="alternate" type="application\/rss\+xml"[^>]* href="f.xml">/);
    expect(home.read("feeds/index.html")).toMatch(/broken.*Failing.*there is no file.*&lt;img src=x&gt;/s);
    for (const name of ["f.html", "index.html", "index.opml"])
      expect(home.read(`feeds/${name}`)).not.toMatch(/<script|<img/);
  });
});

test("an enclosure keeps the type and length that its source states", () => {
  const stated = {
    enclosure: "https://example.org/play?id=1",
    "enclosure-type": "audio/mp4",
    "enclosure-length": "123",
  };
  const [item] = itemsOf(toRss({ title: "T", link: URL }, [{ guid: "g", date: 1, fields: stated }]));
  expect(item.enclosure).toMatchObject({ type: "audio/mp4", length: "123" });
});
