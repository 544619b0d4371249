import { describe, expect, test } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { forecast } from "../../src/refresh/forecast.ts";
import { readDocuments } from "../../src/sources/document.ts";
import { makeHome, setClock, workers } from "../support/home.ts";
import { runAll } from "../support/runs.ts";
import { daysLater, tracesOf, weekLater } from "../support/stored.ts";
import { answer, listOf, startSite } from "../support/web.ts";

/** Each letter is a post. */
const rows = (kind, letters) =>
  [...letters].map((letter) => `<li class="${kind}"><a href="/posts/${letter}">${letter}</a></li>`).join("");
const pageOf = (news, offers = "") => `<ul>${rows("news", news)}</ul><ul>${rows("offer", offers)}</ul>`;
const item = (css, inner = "") => `<item css="${css}">${inner}</item>`;

/** `step` changes the page and the table, refreshes, and gives the file's titles, having checked that they were forecast. */
async function edited(attributes = "") {
  const site = await startSite();
  const home = makeHome();
  const last = { items: [], remarks: [] };
  async function step(page, body, path = "/") {
    site.pages[path] = page;
    home.define(`<feed id="f" ${attributes}><web url="${site.url}${path}"/>${body}</feed>`);
    const [feed] = readTable(home).feeds;
    const [source] = feed.sources;
    const [document] = await readDocuments(source, home.data).catch(() => []);
    const told = document && (await forecast(feed, { ...workers, home }, { source, document, follows: true }));
    await home.refresh();
    if (told && told.failures.length === 0) {
      const kept = told.items.filter(({ dropped }) => !dropped);
      const toDay = (date) => new Date(date).toISOString().slice(0, 10);
      expect(kept.map(({ guid, date, fields }) => [guid, fields.title, toDay(date)]).sort()).toEqual(
        home
          .items()
          .map(({ guid, title, date }) => [guid, title, toDay(date)])
          .sort(),
      );
      Object.assign(last, told);
    }
    return home.titles().sort().join("");
  }
  return { site, home, step, last };
}

describe("a wrong list", () => {
  test.each(["BCD", "CDE"])(
    "loses the rows that the page still has, whether or not it has changed (%s), and no others",
    async (news) => {
      const { step, last, home } = await edited();
      await step(pageOf("BCD", "UVW"), item(".offer"));
      expect(await step(pageOf("BCD", "VWX"), item(".offer"))).toBe("UVWX");
      expect(await step(pageOf(news, "VWX"), item(".news"))).toBe(`${news}U`);
      expect(last.remarks).toEqual(["This edit withdraws 3 items of the feed."]);
      expect(home.titles("status")).toEqual(["f hides 3 items"]);
    },
  );

  test("is erased after seven more days of running", async () => {
    const { step, home } = await edited();
    await step(pageOf("AB", "X"), item("li"));
    await step(pageOf("AB", "X"), item(".news"));
    for (const days of [0, 1, 1, 1, 90, 1, 1]) await daysLater(home, days);
    expect(tracesOf(home, "/posts/X")).not.toEqual([]);
    await daysLater(home, 1);
    expect([home.titles(), tracesOf(home, "/posts/X")]).toEqual([["A", "B"], []]);
    expect(await step(pageOf("AB", "X"), item("li"))).toBe("ABX");
  });

  test.each([
    ["as it was, though the page has moved on", ".news", "EFG", "ABCDEFG"],
    ["in other words", "li.news", "BCDE", "ABCDE"],
  ])("that was a slip costs nothing once the right one is back: %s", async (_, css, news, titles) => {
    const { step, home } = await edited();
    await step(pageOf("ABC", "UVW"), item(".news"));
    await step(pageOf("BCD", "UVW"), item(".news"));
    const guids = home.items().map(({ guid }) => guid);
    expect(await step(pageOf("BCD", "UVW"), item(".offer"))).toBe("AUVW");
    expect(await step(pageOf(news, "UVW"), item(css))).toBe(titles);
    await weekLater(home);
    expect(home.items().map(({ guid }) => guid)).toEqual(expect.arrayContaining(guids));
  });

  test("that held the right one loses only its extra rows", async () => {
    const { step } = await edited();
    await step(pageOf("AB", "UVWXY"), item("li"));
    await step(pageOf("BC", "UVWXY"), item("li"));
    expect(await step(pageOf("CD", "UVWXY"), item(".news"))).toBe("ABCD");
  });

  test("is not one that a redesign has taken away, though an archive still links its items", async () => {
    const { step } = await edited();
    await step(pageOf("ABC"), item(".news"));
    const redesigned = `<p>${[..."ABC"].map((each) => `<a href="/posts/${each}">more</a>`)}</p>${rows("post", "DEF")}`;
    await step(answer(500), item(".news"));
    await step(redesigned, item(".psot"));
    expect(await step(redesigned, item(".post"))).toBe("ABCDEF");
  });

  test("is not one of which only a field is edited", async () => {
    const { step } = await edited();
    await step(pageOf("ABC"), item(".news"));
    expect(await step(pageOf("DEF", "ABC"), item(".news", '<field name="title" css="a"/>'))).toBe("ABCDEF");
  });
});

test("another address takes nothing away", async () => {
  const { step } = await edited();
  await step(pageOf("UVW"), item(".news"), "/wrong");
  expect(await step(answer(404), item(".news"), "/rihgt")).toBe("UVW");
  expect(await step(pageOf("ABC"), item(".news"), "/right")).toBe("ABCUVW");
  expect(await step(pageOf("BCD"), item(".news"), "/moved")).toBe("ABCDUVW");
});

test("a site's items are the same at its new host, and what it has gained there is new", async () => {
  const [old, mirror] = [await startSite({ "/": pageOf("CBA") }), await startSite({ "/": pageOf("DCBA") })];
  const home = makeHome();
  const guids = [];
  for (const { url } of [old, mirror]) {
    home.define(`<feed id="f"><web url="${url}/"/>${item(".news")}</feed>`);
    await home.refresh();
    guids.push(home.items().map(({ guid }) => guid));
  }
  expect(home.items().map(({ link }) => link)).toEqual([..."DCBA"].map((letter) => `${mirror.url}/posts/${letter}`));
  expect(guids[1].slice(1)).toEqual(guids[0]);
});

test.each([
  ["a wider pattern", "", "li", "AB", "ABXY"],
  ["a wider pattern, on a page that has changed", "", "li", "B", "ABXY"],
  ["a further page", 'pages="2"', ".news", "AB", "ABPQ"],
])("old rows that come by %s are not pushed, and the next new one is", async (_, attributes, css, news, titles) => {
  const first = (letters) => `${pageOf(letters, "XY")}<a rel="next" href="/2">Next</a>`;
  const site = await startSite({ "/": first("AB"), "/2": pageOf("PQ"), "/hook": "" });
  const notify = `<notify url="${site.url}/hook"/>`;
  const table = (more, body) =>
    `<feed id="f"><web url="${site.url}/" ${more}/>${body}${notify}</feed><feed id="m"><merge/>${notify}</feed>`;
  const pushed = () =>
    site.requests.flatMap(({ body }) => (body ? JSON.parse(body).items : [])).map(({ title }) => title);
  const home = makeHome(table("", item(".news")));
  await daysLater(home, 0);
  home.define(table(attributes, item(css)));
  site.pages["/"] = first(news);
  await daysLater(home, 1);
  expect([home.titles().sort().join(""), pushed()]).toEqual([titles, []]);
  site.pages["/"] = first(`C${news}`);
  await daysLater(home, 1);
  expect(pushed()).toEqual(["C", "C"]);
});

test.each([
  ["the same list", "DCBA", ["C", "D"]],
  ["the same list, further back", "BAZ", []],
  ["another list", "WVU", []],
])(
  "when a row of an <each> gets the address of %s, only what stands above the known rows is pushed",
  async (_, letters, pushed) => {
    const site = await startSite({ "/old": pageOf("BA"), "/new": pageOf(letters), "/hook": "" });
    const home = makeHome();
    for (const path of ["old", "new"]) {
      const each = `<each><with path="${path}"/><web url="${site.url}/$path$"/></each>`;
      home.define(`<feed id="f">${each}${item(".news")}<notify url="${site.url}/hook"/></feed>`);
      await home.refresh();
    }
    expect(site.requests.flatMap(({ body }) => (body ? JSON.parse(body).items[0].title : []))).toEqual(pushed);
  },
);

describe("a corrected date", () => {
  const page = (more = "") =>
    `<li><a href="/a">A</a> <i>2021-01-05</i> <b>2020-03-04</b> <u>5 days ago</u> <s>1 hour ago</s></li>${more}`;
  const dated = (css, more = "") => item("li", `<field name="date" css="${css}"/>${more}`);

  test.each([
    ["i", "b", "2020-03-04"],
    ["i", "u", "2030-01-05"],
    ["s", "u", "2030-01-05"],
    ["a", "b", "2020-03-04"],
    ["b", "a", "2030-01-10"],
  ])("reaches pubDate: from <%s> to <%s>", async (wrong, right, day) => {
    setClock("2030-01-10T12:00Z");
    const { step, home } = await edited();
    await step(page(), dated(wrong));
    const [{ guid }] = home.items();
    await step(page(), dated(right));
    expect(home.items()).toMatchObject([{ guid, date: expect.stringContaining(day) }]);
  });

  test("reaches a merge", async () => {
    const site = await startSite({ "/": page() });
    const home = makeHome();
    for (const css of ["i", "b"]) {
      home.define(`<feed id="f"><web url="${site.url}/"/>${dated(css)}</feed><feed id="all"><merge/></feed>`);
      await runAll(home);
    }
    expect(home.items("all")[0].date).toContain("2020-03-04");
  });

  test("may come from the item's link", async () => {
    const { step, home, site } = await edited();
    site.pages["/a"] = "<h1>A</h1><em>2019-07-08</em>";
    await step(page(), dated("i"));
    await step(page(), dated("i", '<follow><field name="date" css="em"/></follow>'));
    expect(home.items()[0].date).toContain("2019-07-08");
  });

  test("is not what another edit makes of a date that is vague", async () => {
    setClock("2030-01-10T12:00Z");
    const { step, home } = await edited();
    await step(page(), dated("u"));
    setClock("2030-01-11T09:00Z");
    await step(page(), dated("u", '<field name="author" value="Me"/>'));
    expect(home.items()).toMatchObject([{ author: "Me", date: expect.stringContaining("2030-01-05") }]);
  });
});

describe("a forecast", () => {
  test("marks what keep leaves out, and the items that have left the page", async () => {
    const { step, last } = await edited('keep="2"');
    await step(listOf("A", "B", "C"), item("li"));
    expect(last.items.map(({ dropped }) => dropped?.reason)).toEqual([undefined, undefined, 'keep="2" leaves it out']);
    expect(await step(listOf("D", "E"), `${item("li")}<exclude>E</exclude>`)).toBe("AD");
    expect(last.items.map(({ fields, isEarlier }) => [fields.title, isEarlier])).toEqual([
      ["D", undefined],
      ["E", undefined],
      ["A", true],
      ["B", true],
    ]);
  });

  test("names the rule that drops an earlier item, and has it again once that is gone", async () => {
    const { step, last } = await edited();
    await step(listOf("Apples"), item("li"));
    await step(listOf("Beans"), `${item("li")}<exclude>apples</exclude>`);
    expect(last.items[1]).toMatchObject({ isEarlier: true, dropped: { reason: expect.stringContaining("apples") } });
    expect(await step(listOf("Beans"), item("li"))).toBe("ApplesBeans");
  });

  test("knows of a repair", async () => {
    const { step, last } = await edited();
    const posts = ["Spring fair opens", "Bridge is closed", "Council meets again", "Library hours change"];
    await step(listOf(posts), item("li"));
    const redesigned = listOf(posts).replaceAll("li>", "article>");
    await step(redesigned, item("li"));
    last.items = [];
    await step(redesigned, `${item("li")}<keyword>fair</keyword>`);
    expect(last.items).toHaveLength(4);
  });
});
