import { describe, expect, test } from "vitest";
import { contentMasker, messageMasker, SAME_LENGTH } from "../../src/secrets/mask.ts";
import { isTokenLike } from "../../src/secrets/token-like.ts";
import { makeHome } from "../support/home.ts";
import { answer, listOf, startSite } from "../support/web.ts";

const HOST = "https://example.org";
const TOKEN = "4e1c9b7a02d6f358";
const WEB = `<web url="\${URL}"/>`;

test.each([
  ...["season2026", "2026-archive", "release-notes-v2", "how-we-moved-our-10-databases-to-postgres-16", "2026q1"],
  ...["announcements", "benchmarks", "transport", "pressemitteilungen", "новости", "ReleaseNotes", "Main_Page"],
  ...["rss.xml", "html5", "v1.2.3", "en-US", "php-css-tips", "20260301", "123456", "@alice"],
])("%s is no token", (text) => expect(isTokenLike(text)).toBe(false));

test.each([
  ...[TOKEN, `feed-${TOKEN}.xml`, "3f2b8c1e-7d4a-4b6f-9e0c-5a1d2c3b4e5f", "aB3xZ9", "k3y9z", "deadbeefcafe"],
  ...["qzjxkvbwpmtr", "HgTbWqLpZxRt", "ab12-cd34-ef56", "83920174655", "correcthorsebatterystaple", "dG9rZW4x=="],
])("%s is a token", (text) => expect(isTokenLike(text)).toBe(true));

describe("in an item", () => {
  test.each([
    [`/season2026/news?key=${TOKEN}`, "/season2026/news/story-1"],
    [`/list?category=announcements&page=2&key=${TOKEN}`, "/announcements/list?category=announcements&page=2&id=5"],
    [`/list?rubrik=wirtschaft&key=${TOKEN}`, "/list?rubrik=wirtschaft&id=5"],
    ["/list?category=announcements&page=2", "/list?category=announcements&page=2#story-1"],
    ["/list?zugang=sonnenblume", "/garten/sonnenblume"],
    ["/list?pin=4711", "/story?id=4711"],
    ["/members/release-notes-v2", "/members/release-notes-v2#june"],
    ["/members/release-notes-v2", "/members/release-notes-v2"],
    ["/s/aB3xZ9/news", "/news/story-1"],
  ])("%s leaves the link %s whole", (address, link) => {
    for (const URL of [HOST + address, address]) expect(contentMasker({ URL })(HOST + link)).toBe(HOST + link);
  });

  test.each([
    [`/news?key=${TOKEN}&page=2`, "/news?key=***&page=2"],
    [`/news?x=${TOKEN}`, "/news?x=***"],
    [`/news?${TOKEN}`, "/news?***"],
    ["/news?password=sunshine", "/news?password=***"],
    ["/news?pin=4711", "/news?pin=***"],
    ["/news?zugang=sonnenblume&page=2", "/news?zugang=***&page=2"],
    ["/news?key=a%2Fb%2Bc%3D12345", "/news?key=***"],
    [`/feeds/${TOKEN}/news`, "/feeds/***/news"],
    ["/s/aB3xZ9/news", "/s/***/news"],
    ["/token/sunshine/news", "/token/***/news"],
    [`/news;jsessionid=${TOKEN}`, "/news;jsessionid=***"],
  ])("%s is echoed as %s, also inside another link", (address, shown) => {
    const URL = HOST + address;
    const mask = contentMasker({ URL });
    expect(mask(`${URL}#top`)).toBe(`${HOST}${shown}#top`);
    expect(mask(`/share?u=${encodeURIComponent(URL)}`)).toBe(`/share?u=${encodeURIComponent(HOST + shown)}`);
    expect(contentMasker({ URL }, SAME_LENGTH)(URL)).toHaveLength(URL.length);
  });

  test("a login is masked however it is echoed, and its user's name is not", () => {
    const mask = contentMasker({ URL: "https://annemarie:open%20sesame@example.org/season2026" });
    expect(mask(`open sesame, Basic ${btoa("annemarie:open sesame")}, /season2026/annemarie`)).toBe(
      "***, Basic ***, /season2026/annemarie",
    );
  });

  test.each(["season2026", "/sunshine", "/Ab/sunshine+x", "theme=dark; id=season2026"])(
    "%s is no address, and is masked whole",
    (value) => expect(contentMasker({ value })(`a ${value} b`)).toBe("a *** b"),
  );
});

test("a message shows of a private address only its host, and keeps the words of its path elsewhere", () => {
  const mask = messageMasker({ A: `${HOST}/season2026/news?key=${TOKEN}`, B: `${HOST}/news` });
  expect(mask(`season2026: ${HOST}/season2026/news?key=${TOKEN} and ${HOST}/news, but ${HOST}/news/1 (${TOKEN})`)).toBe(
    `season2026: ${HOST}/*** and ${HOST}/***, but ${HOST}/news/1 (***)`,
  );
  expect(mask("news: config/news.xml:3")).toBe("news: config/news.xml:3");
});

test("links work, and are followed, while a token that they inherit is published nowhere", async () => {
  const folder = `/season2026/${TOKEN}`;
  const site = await startSite({
    [`${folder}/news`]: listOf(
      { title: "Open", link: "/season2026/news/open" },
      { title: "Relative", link: "story", text: '<img src="picture.png">' },
    ),
    [`${folder}/story`]: '<p class="by">Ann</p>',
    "*": answer(404),
  });
  const home = makeHome(
    `<feed id="f">${WEB}<item css="li"/></feed>
     <feed id="deep">${WEB}<item css="li:last-child"><follow><field name="author" css=".by"/></follow></item></feed>`,
    { "config/.env": `URL=${site.url.replace("//", "//ann:hunter2hunter@")}${folder}/news?category=announcements` },
  );
  const log = await home.refresh();
  expect(home.items().map(({ link }) => link)).toEqual([
    `${site.url}/season2026/news/open`,
    `${site.url}/season2026/***/story`,
  ]);
  expect(home.items("deep")).toMatchObject([{ author: "Ann" }]);
  expect(log + home.published()).not.toMatch(new RegExp(`${TOKEN}|hunter2`));
});

test("an address with no secret part is still not the feed's own link", async () => {
  const site = await startSite({ "/members/news": listOf("A") });
  const home = makeHome(`<feed id="f">${WEB}<item css="li"/></feed>`, {
    "config/.env": `URL=${site.url}/members/news`,
  });
  await home.refresh();
  expect(home.titles()).toEqual(["A"]);
  expect(home.published()).not.toContain("members");
});
