import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { setClock } from "../support/home.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";

describe("what the file holds", () => {
  test("of a first import, the newest by date, else the topmost", async () => {
    const dated = await watchedSite({ attributes: 'keep="2"' });
    await dated.show([2001, 2003, 2002].map((year) => ({ title: `Y${year}`, date: `${year}-01-01` })));
    expect(dated.home.titles()).toEqual(["Y2003", "Y2002"]);

    const undated = await watchedSite({ attributes: 'keep="2"' });
    await undated.show("A", "B", "C");
    expect(undated.home.titles()).toEqual(["A", "B"]);
  });

  test("a burst stays whole for two days, and a late arrival counts however old its date", async () => {
    setClock("2030-01-01");
    const { home, show } = await watchedSite({ attributes: 'keep="2"' });
    await show("A", "B");
    const burst = ["C", "D", { title: "E", date: "2001-01-01" }];
    await show(burst);
    expect(home.titles()).toEqual(["C", "D", "E"]);
    setClock("2030-01-04");
    await show(burst);
    expect(home.titles()).toEqual(["C", "D"]);
  });

  test("dropped items make room for older ones", async () => {
    const { home, show } = await watchedSite({ attributes: 'keep="2"', body: `${ITEM}<exclude>ad</exclude>` });
    await show("Ad 1", "Ad 2", "Ad 3", "X", "Ad 4", "Y", "Z");
    expect(home.titles()).toEqual(["X", "Y"]);
  });

  test("past 5 MB the oldest keep only title and link", async () => {
    const { home, show } = await watchedSite();
    await show([..."ABCDEFGH"].map((title) => ({ title, text: "word ".repeat(200_000) })));
    expect(home.items().map(({ link, description }) => Boolean(link) && Boolean(description))).toEqual([
      true,
      true,
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
    expect(home.read("feeds/f.xml").length).toBeLessThan(5 * 2 ** 20);
  });
});

test("pubDate is the date shown, unless that lies ahead; else when it was first seen, in page order", async () => {
  setClock("2030-01-01T12:00:00Z");
  const { home, show } = await watchedSite();
  await show({ title: "Ahead", date: "2031-01-01" }, "Undated", { title: "Past", date: "2029-05-06" });
  expect(home.items().map(({ date }) => date)).toEqual([
    "2030-01-01T12:00:00.000Z",
    "2030-01-01T11:59:59.000Z",
    "2029-05-06T00:00:00.000Z",
  ]);
});

test.each([
  ["ahead", "2031-01-01", "2030-01-03"],
  ["behind", "2020-01-01", "2020-01-01"],
])("one run under a clock that is %s leaves no date in the future, and spoils no other", async (_, wrong, expected) => {
  const { home, show } = await watchedSite();
  for (const [day, titles] of [
    ["2030-01-01", "AB"],
    [wrong, "CAB"],
    ["2030-01-03", "CAB"],
    ["2030-01-04", "DCAB"],
  ]) {
    setClock(`${day}T12:00Z`);
    await show([...titles]);
  }
  expect(home.items().map(({ date }) => date.slice(0, 10))).toEqual([
    "2030-01-04",
    expected,
    "2030-01-01",
    "2030-01-01",
  ]);
});

test("a file whose content is unchanged is not touched, and a deleted one comes back the same", async () => {
  setClock("2030-01-01");
  const { home, show, serve, site } = await watchedSite();
  await show("A", "B");
  const file = join(home.feeds, "f.xml");
  const [{ ino, mtimeMs }, bytes] = [statSync(file), home.read("feeds/f.xml")];
  setClock("2030-01-02");
  await serve(`${site.pages["/"]}<!-- built anew -->`);
  expect(statSync(file)).toMatchObject({ ino, mtimeMs });

  rmSync(home.feeds, { recursive: true });
  site.close();
  await home.refresh();
  expect(home.read("feeds/f.xml")).toBe(bytes);
});

test("an edited rule changes the file, and undoing it undoes that", async () => {
  const { home, show, define } = await watchedSite();
  await show("A", "B");
  await show("C", "D");
  const before = home.read("feeds/f.xml");
  define(`${ITEM}<exclude>A</exclude><keyword flag="!">B</keyword>`);
  await home.refresh();
  expect(home.titles()).toEqual(["C", "D", "! B"]);
  define(ITEM);
  expect(await home.refresh()).toContain("0 new");
  expect(home.read("feeds/f.xml")).toBe(before);
});

describe("after a pattern is edited", () => {
  const page =
    '<a href="/menu">Menu</a><li><a href="/a">A</a> <b>Title A</b> <a href="/a2">2</a><li><a href="/b">B</a> <b>Title B</b> <a href="/b2">2</a>';

  test("what the page now gives replaces what it gave, keeping GUIDs where the link agrees", async () => {
    const { home, serve, define, guids } = await watchedSite({ body: '<item css="a:first-child"/>' });
    await serve(page);
    const before = guids();
    define('<item css="li"><field name="title" css="b"/><field name="link" css="a"/></item>');
    await home.refresh();
    expect(home.titles()).toEqual(["Title A", "Title B"]);
    expect(guids()).toEqual(before.slice(1));

    define('<item css="a:first-child"/>');
    await home.refresh();
    expect(guids()).toEqual(before);
  });

  test("or where the title agrees", async () => {
    const item = (link) => `<item css="li"><field name="title" css="b"/><field name="link" css="${link}"/></item>`;
    const { home, serve, define, guids } = await watchedSite({ body: item("a") });
    await serve(page);
    const before = guids();
    define(item("b + a"));
    await home.refresh();
    expect(home.items().map(({ link }) => link.slice(-2))).toEqual(["a2", "b2"]);
    expect(guids()).toEqual(before);
  });

  test("unless it now gives nothing", async () => {
    const { home, show, define } = await watchedSite();
    await show("A", "B");
    define('<item css="article"/>');
    expect(await home.refresh()).toContain("The patterns find nothing");
    expect(home.titles()).toEqual(["A", "B"]);
  });

  test("items that left a page which changed as well are kept", async () => {
    const { home, show, define } = await watchedSite();
    await show("A", "B");
    define('<item css="ul > li"/>');
    await show("C", "A");
    expect(home.titles()).toEqual(["C", "A", "B"]);
  });
});
