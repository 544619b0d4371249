import { describe, expect, test } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { excerptOf } from "../../src/html/excerpt.ts";
import { queryProblem, wordsIn } from "../../src/html/query.ts";
import { spansOf } from "../../src/html/words.ts";
import { preview } from "../../src/refresh/preview.ts";
import { makeHome, workers } from "../support/home.ts";
import { runAll } from "../support/runs.ts";
import { found } from "../support/stored.ts";
import { watchedSite } from "../support/watched-site.ts";
import { listOf } from "../support/web.ts";

const feedOf = (id, more = "", attributes = "") =>
  `<feed id="${id}" ${attributes}><file path="${id}.html" url="https://${id}.example/"/><item css="li"/>${more}</feed>`;
const dated = (...titles) => titles.map((title, day) => ({ title, date: `2024-03-${28 - day}` }));

const TEXTS = {
  french: "Un CAFÉ à l’Œuvre",
  german: "Die Straße nach Łódź",
  greek: "Ο ΔΡΌΜΟΣ",
  russian: "Новая ёлка",
  japanese: "東京都でSQLite3のパンを売る",
  apart: "東京、京都 ハン",
  thai: "วันนี้อากาศดีมาก",
  korean: "서울에서 만나요",
  hindi: "नई किताब",
  arabic: "كَتَبَ الولد",
  english: "Vitamin C <b>val</b>ves &amp; hy&shy;phens, near or not 🚀 1962",
  other: "Cats of 19620, <span hidden>unseen</span>",
};

test("words are found in any script, whatever their case and accents, whatever stands around them", async () => {
  const posts = Object.entries(TEXTS).map(([title, text]) => ({ title, text }));
  const home = makeHome(feedOf("f"), { "config/f.html": listOf(posts) });
  await home.refresh();
  const cases = {
    french: ["cafe", "Café oeuvre", "cafe\u0301", "ＣＡＦＥ"],
    german: ["STRASSE lodz"],
    greek: ["δρομος"],
    russian: ["ЕЛКА"],
    japanese: ["東京都", "売", "る", "sqlite3", "ﾊﾟﾝ", "都でsqlite3"],
    apart: ["ハン"],
    thai: ["อากาศ", "ดี"],
    korean: ["서울"],
    hindi: ["किताब"],
    arabic: ["كتب"],
    english: ["c", "valve", "hyphens", "🚀", "1962", "NEAR(not OR", '"vitamin', "vitamin*", "^c: {c}"],
  };
  for (const [title, queries] of Object.entries(cases))
    for (const query of queries) expect(await found(home, query), query).toEqual([title]);
  for (const query of ["*", '"', "§", "§1", "¶", "\0", "amp", "href", "unseen", "อาศ", "कताब", "ca"])
    expect(await found(home, query), query).toEqual([]);
});

test("what never reached the file is found too, newest first over all feeds", async () => {
  const home = makeHome(feedOf("a", "", 'keep="1"') + feedOf("b"), {
    "config/a.html": listOf(dated("Tide one", "Other", "Tide three")),
    "config/b.html": listOf(dated("Else", "Tide two")),
  });
  expect(await home.refresh()).toContain("a: 1 new, 1 item");
  expect(await found(home, "tide")).toEqual(["Tide one", "Tide two", "Tide three"]);
  expect(await found(home, "", { feed: "a" })).toEqual(["Tide one", "Other", "Tide three"]);
});

test("it follows edits of the page, the rules, the patterns and a date", async () => {
  const { home, show, define } = await watchedSite({ attributes: 'keep="1"' });
  await show(dated("Ferry", "Bridge", "Tunnel"));
  expect(await found(home)).toEqual(["Ferry", "Bridge", "Tunnel"]);
  await show(
    dated("Ferry", "Bridge", "Tunnel").map((post) => ({ ...post, text: post.title === "Bridge" ? "shut" : "" })),
  );
  expect(await found(home, "shut")).toEqual(["Bridge"]);
  home.sql("UPDATE items SET date = -5000 WHERE fields ->> 'title' = 'Ferry'");
  expect(await found(home)).toEqual(["Bridge", "Tunnel", "Ferry"]);
  define('<item css="li"/><exclude>Tunnel</exclude>');
  await home.refresh();
  expect(await found(home, "tunnel")).toEqual([]);
  define('<item css="li:first-child"/>');
  await home.refresh();
  expect(await found(home)).toEqual(["Ferry"]);
});

test("a merge doubles no result, and can be searched by itself", async () => {
  const home = makeHome(`${feedOf("a")}<feed id="m"><merge/><include>north</include></feed>`, {
    "config/a.html": listOf(dated("Tide north", "Tide south")),
  });
  await runAll(home);
  expect(await found(home, "tide")).toEqual(["Tide north", "Tide south"]);
  expect(await found(home, "tide", { feed: "m" })).toEqual(["Tide north"]);
});

describe("the command", () => {
  test("gives every item once, though over a thousand have one date", async () => {
    const posts = Array.from({ length: 1200 }, (_, n) => ({ title: `Post ${n}`, date: "2024-03-01" }));
    const home = makeHome(feedOf("f"), { "config/f.html": listOf(posts) });
    await home.refresh();
    const all = JSON.parse((await home.cli("search post --json")).stdout);
    expect(all.map(({ title }) => title).sort()).toEqual(posts.map(({ title }) => title).sort());
    expect(all[0]).toMatchObject({ feed: "f", date: "2024-03-01T00:00:00.000Z", guid: expect.any(String) });
    const { stdout, stderr } = await home.cli("search post");
    expect([stdout.match(/^Post/gm).length, stderr]).toEqual([25, expect.stringContaining("--limit 0")]);
  });

  test("prints all the text of an item without a link, as text, and says what is wrong with a request", async () => {
    const text = `${"Words and more. ".repeat(40)}\u009b31m The end`;
    const home = makeHome(feedOf("news"), { "config/news.html": listOf({ title: "Notice", link: "", text }) });
    await home.refresh();
    for (const flag of [[], ["--json"]]) {
      const { stdout } = await home.cli(["search", "notice", ...flag]);
      expect([stdout.includes("The end"), stdout.includes("\u009b")]).toEqual([true, false]);
    }
    expect(await home.cli("search absent --json")).toMatchObject({ status: 0, stdout: "[]\n" });
    expect(await home.cli("search x --feed nevs")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"news"'),
    });
    expect(await home.cli(["search", "x".repeat(201)])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("200"),
    });
  });
});

const words = (count, prefix) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);

test.each([
  ["16 words", words(16, "a").join(" OR "), false],
  ["17 words", words(17, "a").join(" "), true],
  ["8 words and 8 left out", [...words(8, "a"), ...words(8, "-b")].join(" "), false],
  ["8 words and 9 left out", [...words(8, "a"), ...words(9, "-b")].join(" "), true],
  ["a word and a long phrase left out", `a -"${words(16, "b").join(" ")}"`, true],
])("the limit on a query's words counts %s", (_, query, isRefused) => {
  expect(queryProblem(query) !== undefined).toBe(isRefused);
});

test("an excerpt begins near the word, and marks stand on the text as it is written", () => {
  const excerpt = excerptOf(
    `<p>${"Filler words. ".repeat(200)}</p><p>At the Cafe\u0301s, Straße 東京都</p>`,
    wordsIn("café"),
  );
  expect(excerpt).toMatch(/^…(?:Filler|words).{30,60} Cafe\u0301s/);
  const marks = spansOf(wordsIn("cafe strasse 京都 a"), excerpt).map((span) => excerpt.slice(...span));
  expect(marks).toEqual(["Cafe\u0301s", "Straße", "京都"]);
});

test.each([
  ["the same title, date and text", {}, 1],
  ["another date", { date: "2024-03-02" }, 2],
  ["another text", { text: "The vote on fares was put off." }, 2],
])("a story under two addresses with %s is so many items in a merge and its preview", async (_, other, items) => {
  const story = { title: "Ferry fares", date: "2024-03-01", text: "The council has voted to raise fares." };
  const home = makeHome(`${feedOf("a")}${feedOf("b")}<feed id="m"><merge/></feed>`, {
    "config/a.html": listOf({ ...story, link: "/city/ferry" }),
    "config/b.html": listOf({ ...story, link: "/region/ferry", ...other }),
  });
  await runAll(home);
  expect(await found(home, "ferry", { feed: "m" })).toHaveLength(items);
  expect((await preview(readTable(home).feeds[2], { ...workers, home })).items).toHaveLength(items);
});
