/** Which rows of a changed page are new, from its HTML to the stored items. */

import { describe, expect, test } from "vitest";
import { setClock } from "../support/home.ts";
import { storedPage } from "../support/runs.ts";
import { watchedSite } from "../support/watched-site.ts";
import { listOf } from "../support/web.ts";

const OTHERS = ["Harbour dues", "Winter timetable", "Open day"].map((title, n) => ({
  title,
  link: `/news/${n}`,
  date: `2024-01-0${n + 1}`,
}));

/** The number of new items that each page after the first brings. */
async function news(...pages) {
  const { read, items } = storedPage();
  const counts = [];
  for (const page of pages) {
    const before = items().length;
    await read(listOf(page));
    counts.push(items().length - before);
  }
  return { counts: counts.slice(1), first: counts[0], items: items() };
}
const amongOthers = (...rows) => news(...rows.map((row) => [OTHERS[0], row, OTHERS[1], OTHERS[2]].flat()));

describe("a newcomer in the place of an item that has left", () => {
  const post = { title: "Seals return", link: "/2024/03/05/seals", date: "2024-03-05", text: "Forty were counted." };
  const undated = { ...post, date: undefined };

  test.each([
    ["with a mended slug", post, { ...post, link: "/2024/03/05/grey-seals" }],
    ["on another host", post, { ...post, link: "https://new.example/seals" }],
    ["with its date, and another text", post, { ...post, link: "/grey-seals", text: "A census." }],
  ])("%s is that item, and its link is updated", async (_, before, after) => {
    const { counts, items } = await amongOthers(before, after);
    expect(counts).toEqual([0]);
    expect(items.find(({ title }) => title === post.title).link).toContain(after.link);
  });

  test.each([
    ["with its text, and no date", undated, { ...undated, link: "/grey-seals" }],
    ["a day later", post, { ...post, link: "/2024/03/06/seals", date: "2024-03-06" }],
    ["a week later", post, { ...post, link: "/2024/03/12/seals", date: "2024-03-12" }],
    ["a month later", post, { ...post, link: "/2024/04/05/seals", date: "2024-04-05" }],
    ["some days later, under another slug", post, { ...post, link: "/seals-2", date: "2024-03-09" }],
    ["a day later, with another text", post, { ...post, link: "/b", date: "2024-03-06", text: "Fifty now." }],
    ["some days later, with a short text", post, { ...post, link: "/2024/03/09/seals", date: "2024-03-09" }],
    ["a day later, with the next number", { ...post, link: "/r/94" }, { ...post, link: "/r/95", date: "2024-03-06" }],
    [
      "on its day, with another number and text",
      { ...post, link: "/r/94" },
      { ...post, link: "/r/95", text: "In the north." },
    ],
    ["with the next file behind a short text", { ...undated, link: "/a1.pdf" }, { ...undated, link: "/a2.pdf" }],
    ["with only its title", { title: "Download", link: "/1.zip" }, { title: "Download", link: "/2.zip" }],
    ["with another title", post, { ...post, title: "Otters return", link: "/otters" }],
  ])("%s is new", async (_, before, after) => {
    expect((await amongOthers(before, after)).counts).toEqual([1]);
  });

  test("is new if it came in at the top as the other fell off the end", async () => {
    const advisory = (n, text) => ({ title: "Advisory", link: `/a/${n}`, date: "2024-03-05", text });
    expect(
      (await news([...OTHERS, advisory(1, "In the parser")], [advisory(2, "In the login"), ...OTHERS])).counts,
    ).toEqual([1]);
  });
});

describe("links that vary", () => {
  const TITLES = ["Anchor", "Buoy", "Chart", "Dinghy"];
  const rows = (linkOf, titles = TITLES) => titles.map((title, place) => ({ title, link: linkOf(title, place) }));

  test.each([
    ["per request, in the query", (time) => (title) => `/p/${title}?r=${time}`],
    ["per request, in the path", (time) => (title) => `/s/9f${time}c2e7/p/${title}`],
    ["by position", () => (title, place) => `/p/${title}?at=${place}`],
    ["by a signature", (time) => (title) => `/${title}.pdf?until=170000000${time}&sig=${btoa(time + title)}`],
  ])("%s are learnt, and an item that comes back is known", async (_, linksAt) => {
    const pages = [TITLES, ["Ensign", ...TITLES], ["Fender", "Ensign", "Anchor"], ["Dinghy", "Chart", "Fender"]];
    expect((await news(...pages.map((titles, time) => rows(linksAt(time), titles)))).counts).toEqual([1, 1, 0]);
  });

  test.each([
    ["that alone tells the rows apart", (time) => (_, place) => `/doc?id=${time * 10 + place}`],
    ["that is a version", (time) => (title) => `/1.${time}/${title}.zip?v=1.${time}`],
    ["that is a date", (time) => (title) => `/${title}?day=2024-03-0${time}`],
  ])("a part %s is no token", async (_, linksAt) => {
    expect((await news(rows(linksAt(1)), rows(linksAt(2)))).counts).toEqual([4]);
  });

  test("links that name only a place hide nothing", async () => {
    const pages = [TITLES, ["Ensign", "Anchor", "Buoy", "Chart"], ["Fender", "Galley", "Hull", "Jib"]];
    const { counts } = await news(...pages.map((titles) => rows((_, place) => `/show?n=${place}`, titles)));
    expect(counts[0]).toBe(1);
    expect(counts[1]).toBe(4);
  });

  test("an item that moves on to the second page is known there", async () => {
    const { site, serve, home } = await watchedSite({ web: 'pages="2"' });
    for (const [time, titles] of [TITLES, ["Ensign", "Fender", ...TITLES]].entries()) {
      const all = rows((title) => `/p/${title}?r=${time}`, titles);
      site.pages["/2"] = listOf(all.slice(2));
      await serve(`${listOf(all.slice(0, 2))}<a rel="next" href="/2">Next</a>`);
    }
    expect(home.titles()).toEqual(["Ensign", "Fender", ...TITLES]);
  });
});

describe.each([
  ["without a link", (text) => [{ title: "Pool", link: "", text }, ...OTHERS]],
  ["that is alone", (text) => [{ title: "Pool", link: "/pool", text }]],
])("an item %s", (_, pageWith) => {
  const TEXT = "The outdoor pool is open all week, and closes at 16.";
  const span = (html) => `${TEXT}<span>${html}</span>`;

  test.each([
    [span("9 views"), span("1,204 views")],
    [span("999 views · 3 likes"), span("1.2K views · 4 likes")],
    [span("No comments"), span("1 comment")],
    [span("Comments"), span("Comments (2)")],
    [span("Views: 12"), span("Views: 13")],
    [span("<b>12</b> Aufrufe"), span("<b>13</b> Aufrufe")],
    [span("5 points by ann"), span("6 points by ann")],
    [span("👍 1"), span("👍 2")],
    [span("阅读 12"), span("阅读 13")],
    [span('<i class="icon-heart"></i> 7'), span('<i class="icon-heart"></i> 8')],
    [`${TEXT}<b class="like-count">7</b>`, `${TEXT}<b class="like-count">8</b>`],
    [`${TEXT}<img src="/pool.jpg?v=1">`, `${TEXT}<img src="/pool.jpg?v=2">`],
    ['<img src="//a.example/412.png?t=1">', '<img src="//b.example/412.png?t=2">'],
    [TEXT.replace("The", "Teh"), TEXT],
    [TEXT.replace("outdoor", "outdor"), TEXT],
  ])("is the same when %s becomes %s", async (before, after) => {
    expect((await news(pageWith(before), pageWith(after), pageWith(`${after}<!-- -->`))).counts).toEqual([0, 0]);
  });

  test.each([
    [TEXT, TEXT.replace("16", "17")],
    [TEXT, TEXT.replace("open", "shut")],
    ["The outdoor pool is now open all week.", "The outdoor pool is not open all week."],
    ["The plan drew 12 comments from residents.", "The plan drew 13 comments from residents."],
    ["The motion passed with 12 votes.", "The motion passed with 13 votes."],
    ["The club goes to Ireland in May.", "The club goes to Iceland in May."],
    [span("Penalty: 3 points"), span("Penalty: 6 points")],
    [span("3 places left"), span("2 places left")],
    [span("-2 °C"), span("2 °C")],
    [`${TEXT}<b class="views-field price">7</b>`, `${TEXT}<b class="views-field price">8</b>`],
    [`${TEXT}<img src="/411.png">`, `${TEXT}<img src="/412.png">`],
    [`${TEXT}<img src="/strip.php?id=1">`, `${TEXT}<img src="/strip.php?id=2">`],
    ['<img src="/today.png?411">', '<img src="/today.png?412">'],
  ])("is new when %s becomes %s", async (before, after) => {
    expect((await news(pageWith(before), pageWith(after))).counts).toEqual([1]);
  });
});

test("a thread with a new reply is the same", async () => {
  const thread = (replies, name, day) => ({
    title: "Which valve?",
    link: "/t/1",
    date: `2024-03-0${day}`,
    text: `<b>${replies} replies</b> Last post by ${name}`,
  });
  expect((await amongOthers(thread(1, "Ann Lee", 1), thread(2, "bob42", 2))).counts).toEqual([0]);
});

describe("nothing is swallowed", () => {
  test.each([
    ["in their titles", (n) => ({ title: `Lecture ${n}`, link: "" })],
    ["in their text", (n) => ({ title: "Algebra", link: "", text: `Lecture ${n}` })],
  ])("rows whose numbers look like counters %s", async (_, lecture) => {
    const pages = [
      [3, 2, 1],
      [4, 3, 2],
    ].map((numbers) => numbers.map(lecture));
    expect(await news(...pages)).toMatchObject({ first: 3, counts: [1] });
  });

  test("rows that share title and link are separate by their text, now and later", async () => {
    const posts = (...towns) => towns.map((text) => ({ title: "Cook", link: "/apply", text }));
    const { first, counts } = await amongOthers(
      posts("Bergen", "Oslo"),
      posts("Oslo"),
      posts("Tromsø"),
      posts("Bergen"),
    );
    expect([first, ...counts]).toEqual([5, 0, 1, 0]);
  });

  test("or by their time", async () => {
    const at = (time) => ({ title: "Delays", link: "/line", date: `2024-03-05 ${time}` });
    expect((await amongOthers([at("17:00"), at("08:00")])).first).toBe(5);
  });

  test("or by a parameter that only looks like a session", async () => {
    const talks = [1, 2, 3].map((n) => ({ title: "Workshop", link: `/plan?session_id=${n}` }));
    expect(await news(talks, [...talks, "Other"])).toMatchObject({ first: 3, counts: [1] });
  });

  test.each([
    ["a new date and text", (n) => ({ date: `2024-03-0${n}`, text: `Number ${n + 40}` })],
    ["a date a week on", (n) => ({ date: `2024-03-${10 + 7 * n}`, text: "Bring a mat." })],
    ["a later date that lies ahead", (n) => ({ date: `2024-05-0${n}`, text: "Bring a mat." })],
  ])("one title and link with %s is new", async (_, more) => {
    setClock("2024-04-01");
    const editions = [1, 2, 1].map((n) => ({ title: "Bulletin", link: "/b.pdf", ...more(n) }));
    expect((await amongOthers(...editions)).counts).toEqual([1, 0]);
  });

  test("hundreds of rows with one title and link repeat nothing", async () => {
    const meetings = (from) =>
      Array.from({ length: 300 }, (_, n) => ({
        title: "Council",
        link: "/c",
        date: new Date((from - n) * 6048e5).toISOString().slice(0, 10),
      }));
    expect((await news(meetings(2000), meetings(2001), meetings(2000))).counts).toEqual([1, 0]);
  });
});

describe("a source feed's guid", () => {
  const rss = (...entries) => {
    const items = entries.map(
      ([guid, title, day, text]) =>
        `<item><guid>${guid}</guid><title>${title}</title><link>https://a.example/</link><pubDate>0${day} Mar 2024 10:00:00 GMT</pubDate><description>${text}</description></item>`,
    );
    return `<rss version="2.0"><channel><title>A</title>${items.join("")}</channel></rss>`;
  };
  const old = ["x", "Old", 1, "Stays"];

  test.each([
    [
      "shared by entries that differ",
      [
        ["a", "One", 2, "Text"],
        ["a", "Two", 3, "Other"],
      ],
      1,
    ],
    ["kept through an edit", [["a", "One, mended", 2, "More text"]], 0],
    ["kept for a new date and text", [["a", "One", 3, "Other"]], 1],
    ["changed, with all else the same", [["b", "One", 2, "Text"]], 0],
    ["changed, with the title", [["b", "Two", 2, "Text"]], 1],
  ])("%s", async (_, entries, count) => {
    const { serve, home } = await watchedSite({ body: "" });
    await serve(rss(["a", "One", 2, "Text"], old));
    await serve(rss(...entries, old));
    expect(home.items()).toHaveLength(2 + count);
  });
});

test.each([
  ["counters tick", (n, time) => ({ link: "", text: `Notice. <b>${time + n} views</b>` })],
  ["figures that are not known as counters tick", (n, time) => ({ text: `${time + n} in stock` })],
  ["links vary", (n, time) => ({ link: `/p/${n}?r=${time}` })],
])("the database does not grow while %s", async (_, more) => {
  const { show, home } = await watchedSite();
  const sizes = [];
  for (let time = 0; time < 6; time++) {
    await show(Array.from({ length: 50 }, (_, n) => ({ title: `Post ${n}`, ...more(n, time) })));
    sizes.push(home.sql("SELECT (SELECT count(*) FROM keys) AS keys, count(*) AS items FROM items")[0]);
  }
  expect(sizes.at(-1)).toEqual({ keys: sizes[1].keys, items: 50 });
});
