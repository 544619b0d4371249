import { describe, expect, test } from "vitest";
import { makeHome, setClock } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { listOf } from "../support/web.ts";

const post = { title: "Post", link: "https://a.example/p?n=1", date: "2024-03-05", text: "Text" };
const bare = { title: "Post" };
const linkless = { title: "Notice", link: "", text: "Posted 3 hours ago. Closed today." };

describe("an item seen again", () => {
  test.each([
    ["with another id", { ...post, id: 1 }, { ...post, id: 2 }, "new"],
    ["with its id, and all else changed", { ...post, id: 1 }, { title: "Other", id: 1 }, "updated"],
    ["with an id that it lacked", post, { ...post, id: 1 }, "updated"],
    ["with tracking parameters", post, { ...post, link: `${post.link}&utm_source=x&fbclid=1` }, "same"],
    ["with a session", post, { ...post, link: "https://a.example/p;jsessionid=A1?PHPSESSID=f00&n=1" }, "same"],
    ["with http for https", post, { ...post, link: "http://a.example/p?n=1" }, "same"],
    ["with a final slash", post, { ...post, link: "https://a.example/p/?n=1" }, "same"],
    ["with another parameter", { ...bare, link: "/p?n=1" }, { ...bare, link: "/p?n=2" }, "new"],
    ["with another short sid", { ...bare, link: "/p?sid=1" }, { ...bare, link: "/p?sid=2" }, "new"],
    ["with an edited title", post, { ...post, title: "Post, edited" }, "updated"],
    ["with a new comment count", post, { ...post, text: "Text, 3 comments" }, "updated"],
    ["with a later date", post, { ...post, date: "2024-03-06" }, "new"],
    ["with another title and another absolute date", post, { ...post, title: "Next", date: "2024-03-06" }, "new"],
    [
      "with another title and another relative date",
      { ...post, date: "3 hours ago" },
      { ...post, title: "Next", date: "2 days ago" },
      "updated",
    ],
    ["with another #anchor", { ...bare, link: "/p#1" }, { ...bare, link: "/p#2" }, "new"],
    ["without a link, and aged", linkless, { ...linkless, text: "Posted 2 days ago. Closed today." }, "same"],
    ["without a link, and with another text", linkless, { ...linkless, text: "Open again." }, "new"],
    [
      "linked to the page itself, with another text",
      { ...post, link: "/" },
      { ...post, link: "/", text: "More" },
      "new",
    ],
    [
      "without a link, and with another image",
      { ...linkless, text: '<img src="1.png">' },
      { ...linkless, text: '<img src="2.png">' },
      "new",
    ],
  ])("%s", async (_, before, after, verdict) => {
    const { home, show } = await watchedSite();
    await show(before, "Other post");
    const [original] = home.items().filter(({ title }) => title === before.title);
    await show(after, "Other post");
    const items = home.items().filter(({ title }) => title !== "Other post");
    const kept = items.find(({ guid }) => guid === original.guid);

    expect(items).toHaveLength(verdict === "new" ? 2 : 1);
    expect(kept.date).toBe(original.date);
    if (verdict === "updated") expect(kept.title).toBe(after.title);
    else expect(kept).toEqual(original);
  });

  test.each([
    ["Yesterday", "9 March 2024", "the same"],
    ["Yesterday at 17:00", "9 March 2024 at 17:00", "the same"],
    ["3 hours ago", "2024-03-10 08:40", "the same"],
    ["Yesterday at 17:00", "9 March 2024", "the same"],
    ["yesterday", "Saturday", "the same"],
    ["Mar 9", "Mar 9, 2024", "the same"],
    ['<time datetime="2024-03-09">Yesterday</time>', '<time datetime="2024-03-09">9 March</time>', "the same"],
    ['<time datetime="2024-03-09">On 1 May</time>', '<time datetime="2024-03-09">On 2 May</time>', "new"],
    ["Today", "11 March 2024", "new"],
    ["9:00", "10:00", "new"],
    ["9 March 2024, 17:00", "9 March 2024, 18:00", "new"],
    ["9 March 2024", "8 March 2024", "new"],
    ["8 March 2024", "9 March 2024", "new"],
  ])("without a link, and with %s turned into %s, is %s", async (before, after, verdict) => {
    const { serve, guids } = await watchedSite();
    const board = (date) =>
      `<ul><li><h2>Ferry</h2><p class="date">${date}</p><p>No service.</p></li><li>Other notice</li></ul>`;
    setClock("2024-03-10T12:00Z");
    await serve(board(before));
    const original = guids();
    setClock("2024-03-12T12:00Z");
    await serve(board(after));
    await serve(`${board(after)}<p>Changed</p>`);
    expect(guids().filter((guid) => !original.includes(guid))).toHaveLength(verdict === "new" ? 1 : 0);
  });
});

test("differently titled items with one link are separate, and stay so", async () => {
  const { home, show } = await watchedSite();
  const [a, b, c] = ["A", "B", "C"].map((title) => ({ title, link: "/shared" }));
  await show(a, b, a);
  await show(c, "Other");
  await show(b, a, c);
  expect(home.titles().sort()).toEqual(["A", "B", "C", "Other"]);
});

test("the only item of a page that never had more is known by its content", async () => {
  const { home, show } = await watchedSite();
  for (const day of [1, 1, 2, 3, 2])
    await show({ title: "Today's strip", link: "/latest", text: `<img src="${day}.png">` });
  expect(home.items().map(({ description }) => /(\d)\.png/.exec(description)[1])).toEqual(["3", "2", "1"]);
});

test("the same text under two dates of one page is two items", async () => {
  const { home, serve } = await watchedSite({
    body: '<section css="h2" until="next"><field name="date" css="h2"/><item css="p"/></section>',
  });
  const day = (date) => `<h2>${date}</h2><p>Planned maintenance</p>`;
  await serve(day("2024-03-05") + day("2024-02-01"));
  await serve(day("2024-04-09") + day("2024-03-05"));
  expect(home.items().map(({ date }) => date.slice(0, 10))).toEqual(["2024-04-09", "2024-03-05", "2024-02-01"]);
});

test("an item that left the page and the file is the same when it comes back", async () => {
  const { home, show } = await watchedSite({ attributes: 'keep="2"' });
  await show("A", "B");
  await show("C", "D");
  expect(await show("A", "C")).toContain("0 new");
  expect(home.titles()).toEqual(["C", "D"]);
});

test("the same link in another source is the same, and ids count only within their source", async () => {
  const home = makeHome(`<feed id="f"><file path="a.html"/><file path="b.html"/>${ITEM}</feed>`, {
    "config/a.html": listOf({ ...post, id: 1 }, { title: "Only in a", id: 2 }),
    "config/b.html": listOf({ ...post, id: 7 }, { title: "Only in b", id: 2 }),
  });
  await home.refresh();
  expect(home.titles().sort()).toEqual(["Only in a", "Only in b", "Post"]);
});

test("GUIDs are ASCII, differ between feeds, and come out the same from an empty database", async () => {
  const make = () =>
    makeHome(["f", "g"].map((id) => `<feed id="${id}"><file path="a.html"/>${ITEM}</feed>`).join(""), {
      "config/a.html": listOf("Ä", "Ö"),
    });
  const [one, two] = [make(), make()];
  await one.refresh();
  await two.refresh();
  const guids = (home, id) => home.items(id).map(({ guid }) => guid);
  expect(guids(one, "f")).toEqual(guids(two, "f"));
  expect(new Set([...guids(one, "f"), ...guids(one, "g")]).size).toBe(4);
  expect(guids(one, "f").join("")).toMatch(/^[0-9a-f]+$/);
});

describe("mail", () => {
  async function afterMails(patterns, ...mails) {
    const home = makeHome(`<feed id="f"><file path="m.eml"/>${patterns}</feed>`);
    for (const mail of mails) {
      home.write("config/m.eml", mail);
      await home.refresh();
    }
    return home.items().length;
  }
  const story = (text, from?) => mailOf({ from, text: `* Story\n${text}\nhttps://a.example/story` });
  const STORIES = '<item start="^\\* (?<title>.*)"/>';
  const bare = (text) => mailOf({ "Message-ID": undefined, Date: undefined, text });

  test.each([
    ["a story's link, later from the same sender with the same text", STORIES, [story("Text"), story("Text")], 1],
    ["a story's link, later from the same sender with another text", STORIES, [story("Text"), story("More")], 2],
    ["a story's link, from another sender", STORIES, [story("Text"), story("Other words", "b@b.example")], 1],
    ["the same text under another Message-ID", "", [mailOf(), mailOf()], 2],
    ["no Message-ID, and the same content", "", [bare("a"), bare("b"), bare("a")], 2],
  ])("%s", async (_, patterns, mails, count) => {
    expect(await afterMails(patterns, ...mails)).toBe(count);
  });
});

describe("changes", () => {
  const body = '<item css="li"><field name="price" css="p" regex="\\d+"/></item>';

  test.each([
    ["by its link", "/lamp"],
    ["by its title", ""],
  ])("an item known %s is published anew whenever the field differs from its last value", async (_, link) => {
    const { home, show, guids } = await watchedSite({ body, attributes: 'changes="price"' });
    for (const text of ["10", "10, few left", "12", "10", "10"])
      await show({ title: "Lamp", link, text }, { title: "Desk", text: "99" });
    expect(home.titles()).toEqual(["Lamp: 12 → 10", "Lamp: 10 → 12", "Lamp", "Desk"]);
    expect(new Set(guids()).size).toBe(4);
  });

  test("a date that stands in a heading is watched too", async () => {
    const { home, serve } = await watchedSite({
      body: '<section css="h3" until="next"><field name="date" css="h3"/><item css="p"/></section>',
      attributes: 'changes="date"',
    });
    const others = ["A", "B", "C"].map((title) => `<p><a href="/${title}">${title}</a></p>`).join("");
    for (const day of [5, 6])
      await serve(`<h3>2024-03-0${day}</h3><p><a href="/vote">Vote</a></p><h3>2024-01-01</h3>${others}`);
    expect(home.titles().sort()).toEqual(["A", "B", "C", "Vote", "Vote: date: 2024-03-05 → 2024-03-06"]);
  });

  test("a page's one item may have the watched value as its title", async () => {
    const { home, show } = await watchedSite({ attributes: 'changes="title"' });
    for (const title of ["10", "12", "10"]) await show({ title, link: "" });
    expect(home.titles()).toEqual(["10", "12", "10"]);
  });
});

describe("among items that stay as they are", () => {
  const OLD = ["A", "B", "C", "D"].map((title, index) => ({ title, date: `${20 + index}/03/2024` }));

  test("a second item with one's link is separate, and a copy of one is not", async () => {
    const { home, show } = await watchedSite();
    await show(OLD);
    await show({ title: "E", link: "/posts/A" }, OLD);
    await show({ ...OLD[1], text: "Pinned", date: undefined }, OLD);
    expect(home.titles().sort().join("")).toBe("ABCDE");
  });

  test("a new date is still read in the page's order of day and month", async () => {
    const { home, show } = await watchedSite();
    await show(OLD);
    await show({ title: "E", date: "02/04/2024" }, OLD);
    expect(home.items()[0].date).toBe("2024-04-02T00:00:00.000Z");
  });

  test("an edit is seen, also one that is undone", async () => {
    const { home, show } = await watchedSite();
    for (const text of ["first", "second", "first"]) {
      await show({ title: "E", text }, "A", "B", "C");
      expect(home.items()[0].description).toContain(text);
    }
  });
});

test("an event that a page shows on several days is an item for each", async () => {
  const { home, show } = await watchedSite();
  const on = (...days) => days.map((day) => ({ title: "Yoga", date: `2024-03-0${day}` }));
  await show(on(1, 2, 3));
  await show("Yoga", on(2, 3, 4));
  expect(home.items().map(({ date }) => date[9])).toEqual(["4", "3", "2", "1"]);
});

test("a link that was ever shared keeps later items apart", async () => {
  const { home, show } = await watchedSite();
  for (const titles of ["AB", "C", "D"]) await show([...titles].map((title) => ({ title, link: "/downloads" })));
  expect(home.titles().join("")).toBe("DCAB");
});

test("an id that different items share is ignored", async () => {
  const { home, show } = await watchedSite();
  await show([..."ABC"].map((title) => ({ title, id: "Town" })));
  expect(home.titles().join("")).toBe("ABC");
});

test.each(["2024-03-05", undefined])("items dated %s are the same when all their addresses change", async (date) => {
  const { home, show } = await watchedSite();
  for (const folder of ["old", "new"])
    await show([..."ABC"].map((title) => ({ title, date, link: `/${folder}/${title}` })));
  expect(home.items().map(({ link }) => link)).toEqual(Array(3).fill(expect.stringContaining("/new/")));
});

test("what earlier patterns found does not keep a page from being a comic", async () => {
  const { home, serve, define } = await watchedSite({ body: '<item css="a"/>' });
  const page = (day) => `<a href="/about">About</a><a id="strip" href="/latest"><img src="${day}.png" alt="Strip"></a>`;
  await serve(page(1));
  define('<item css="#strip"/>');
  for (const day of [1, 2, 3]) await serve(page(day));
  expect(home.items().map(({ description }) => /(\d)\.png/.exec(description)[1])).toEqual(["3", "2", "1"]);
});
