/** `<merge>` and `<everywhere>`. */

import { describe, expect, onTestFinished, test } from "vitest";
import { Database } from "../../src/store/database.ts";
import { forgetFeed } from "../../src/store/erase.ts";
import { addNotice, latestNotices } from "../../src/store/notices.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { runAll } from "../support/runs.ts";
import { listOf, startSite } from "../support/web.ts";

/** Feeds "a" and "b" of a page each, and whatever else is given. */
async function table(more, { a = "", b = "", attributes = "" } = {}) {
  const site = await startSite({ "/a": listOf("SQLite is small", "Sheep are calm"), "/b": listOf("Goats climb") });
  const feed = (id, rules) =>
    `<feed id="${id}" title="Feed ${id}" ${attributes}><web url="${site.url}/${id}"/><item css="li"/>${rules}</feed>`;
  const home = makeHome();
  const define = (text, rules = { a, b }) => home.define(`${text}${feed("a", rules.a)}${feed("b", rules.b)}`);
  define(more);
  /** Without a command, it refreshes all feeds in this process. */
  const run = async (command?: string) => {
    if (command) expect(await home.cli(command)).toMatchObject({ status: 0 });
    else expect(await runAll(home)).not.toContain("failed");
    return home.titles("m").sort();
  };
  return { site, home, define, run };
}
const ALL = '<feed id="m"><merge/></feed>';

describe("a merge", () => {
  test("has what its members admit, names their feeds, and follows a run of one of them", async () => {
    const { site, home, run } = await table(ALL, { a: "<exclude>sheep</exclude>" });
    expect(await run()).toEqual(["Goats climb", "SQLite is small"]);
    site.pages["/b"] = listOf("Hens scratch", "Goats climb");
    await run("run b");
    expect(home.items("m")[0]).toMatchObject({
      title: "Hens scratch",
      categories: ["Feed b"],
      description: '<p>From <a href="http://127.0.0.1:8480/b.html">Feed b</a></p>',
    });
    expect(home.read("feeds/m.xml")).toContain('<source url="http://127.0.0.1:8480/b.xml">Feed b</source>');
    expect(home.items("m")[0].guid).not.toBe(home.items("b")[0].guid);
  });

  test("keeps a member's items of one date in their order", async () => {
    const { site, home, run } = await table('<feed id="m"><merge feeds="a"/></feed>');
    site.pages["/a"] = listOf(["One", "Two", "Three"].map((title) => ({ title, date: "2024-03-05" })));
    await run();
    expect(home.titles("m")).toEqual(["One", "Two", "Three"]);
  });

  test("starts with all that its members have stored, beyond their files too", async () => {
    const { site, define, run } = await table("", { attributes: 'keep="1"' });
    await run();
    site.pages["/a"] = listOf("Cows graze");
    define('<feed id="m"><merge feeds="a"/></feed>');
    expect(await run()).toEqual(["Cows graze", "SQLite is small", "Sheep are calm"]);
  });

  test("follows its members' edits, rules, removal and reset, and keeps its GUIDs", async () => {
    const { site, home, define, run } = await table(ALL);
    await run();
    const guids = home
      .items("m")
      .map(({ guid }) => guid)
      .sort();
    site.pages["/a"] = listOf({ title: "SQLite is tiny", link: "/posts/SQLite is small" }, "Sheep are calm");
    define(ALL, { a: "<exclude>sheep</exclude>", b: "" });
    expect(await run()).toEqual(["Goats climb", "SQLite is tiny"]);
    define('<feed id="m"><merge feeds="a"/></feed>');
    expect(await run()).toEqual(["SQLite is tiny", "Sheep are calm"]);
    define(ALL);
    await run();
    expect(
      home
        .items("m")
        .map(({ guid }) => guid)
        .sort(),
    ).toEqual(guids);
    expect(await run("reset a")).toEqual(["Goats climb"]);
    expect(JSON.stringify(home.sql("SELECT * FROM items"))).not.toContain("Sheep");
  });

  test("one link in two feeds is one item: the first that its rules admit, or else the other", async () => {
    const radar = '<feed id="m"><merge/><include>SQLite</include></feed>';
    const { site, define, run } = await table(radar);
    await run();
    site.pages["/b"] = listOf(
      { title: "On SQLite", link: "/posts/SQLite is small?utm_source=b" },
      { title: "Sheep use SQLite", link: "/posts/Sheep are calm" },
    );
    expect(await run()).toEqual(["SQLite is small", "Sheep use SQLite"]);
    define(radar, { a: "<exclude>small</exclude>", b: "" });
    expect(await run()).toEqual(["On SQLite", "Sheep use SQLite"]);
  });

  test("each change of a watched page is an item of it", async () => {
    const { site, define, run } = await table("");
    define(`<feed id="m"><merge feeds="w*"/></feed><feed id="w1"><web url="${site.url}/w"/><watch css="p"/></feed>`);
    for (const state of ["open", "shut", "open"]) {
      site.pages["/w"] = `<title>Pool</title><p>${state}</p>`;
      await run();
    }
    expect(await run()).toEqual(["Pool: open", "Pool: open → shut", "Pool: shut → open"]);
  });

  test("highlights, flags, folds and filters nothing twice", async () => {
    const shared = '<keyword flag="★">SQLite</keyword><script src="s.mjs"/><fold after="20"/>';
    const { site, home, run } = await table(
      `${shared}<everywhere><script src="s.mjs"/></everywhere><feed id="m"><merge feeds="a"/><keyword flag="★">sqlite</keyword><fold after="9"/></feed>`,
    );
    home.write("config/s.mjs", 'export const filter = (item) => ({ ...item, title: item.title + "!" });');
    site.pages["/a"] = listOf({ title: "Small", text: "SQLite is small, and it goes on being so for years." });
    expect(await run()).toEqual(["★ Small!!"]);
    const [[own], [merged]] = [home.items("a"), home.items("m")];
    expect(merged.description.replace(/<p>From.*/, "")).toBe(own.description);
    expect(merged.categories).toEqual(["Feed a", "SQLite"]);
  });

  test("a mail's page keeps its address, and a merge may be a member", async () => {
    const home = makeHome(
      '<feed id="top"><merge feeds="m"/></feed><feed id="m"><merge/></feed><feed id="l"><file path="l.eml"/></feed>',
      { "config/l.eml": mailOf({ html: "<p>Hello there.</p>" }) },
    );
    await runAll(home);
    const [{ link }] = home.items("l");
    expect(link).toMatch(/\/l\/\w+\.html$/);
    expect(home.items("top")).toMatchObject([
      {
        link,
        description: expect.stringMatching(/^<p>Hello there.<\/p><p>From <a href="[^"]+\/l.html">[^<]+<\/a><\/p>$/),
      },
    ]);
    await home.cli("reset l");
    expect(home.items("top")).toEqual([]);
  });

  test("may have other sources, which a member's run leaves alone", async () => {
    const { site, define, run } = await table("");
    site.pages["/c"] = listOf("Cats sleep");
    define(`<feed id="m"><merge feeds="b"/><web url="${site.url}/c"/><item css="li"/></feed>`);
    await run();
    site.pages["/b"] = listOf("Hens scratch");
    expect(await run("run b")).toEqual(["Cats sleep", "Goats climb", "Hens scratch"]);
    expect(site.paths().filter((path) => path === "/c")).toHaveLength(1);
  });

  test("keeps a member that runs on its last good definition", async () => {
    const { home, run } = await table("");
    home.write("config/m.xml", `<feeds>${ALL}</feeds>`);
    const titles = await run("run");
    home.write("config/feeds.xml", "<feeds><feed");
    await home.cli("run");
    expect(home.titles("m").sort()).toEqual(titles);
  });

  test("of status keeps its items when status.xml has moved on, misses none, and loses those of a feed that is reset", async () => {
    const home = makeHome('<feed id="m" keep="500"><merge feeds="status"/></feed>');
    const db = new Database(home.data);
    onTestFinished(() => db.close());
    for (const id of ["old", "gone"]) addNotice(db, { title: `${id} is failing`, text: "404" }, Date.now());
    await runAll(home);
    for (let n = 0; n < 250; n++) addNotice(db, { title: `f${n} is failing`, text: "404" }, Date.now());
    await runAll(home);
    expect([home.titles("m").length, latestNotices(db).length]).toEqual([252, 200]);
    forgetFeed(db, "gone");
    await runAll(home);
    expect(home.titles("m").filter((title) => !title.startsWith("f"))).toEqual(["old is failing"]);
  });

  test("is previewed from the store", async () => {
    const { home, define, run } = await table("");
    await run();
    define('<feed id="m"><merge/><exclude field="feed" regex="^a$"/></feed>');
    expect(JSON.parse((await home.cli("preview m --json")).stdout)).toMatchObject([
      { title: "Goats climb", feed: "b" },
    ]);
    expect(home.has("feeds/m.xml")).toBe(false);
  });
});

describe("everywhere", () => {
  test("reaches the feeds of every file, and a mistake in it lets nothing through", async () => {
    const { site, home, run } = await table("");
    const rules = '<feeds><everywhere><keyword flag="★">goats</keyword><exclude>sheep</exclude></everywhere></feeds>';
    home.write("config/all.xml", rules);
    await run("run");
    expect([home.titles("a"), home.titles("b")]).toEqual([["SQLite is small"], ["★ Goats climb"]]);

    for (const [at, broken] of [
      rules.replace("</feeds>", ""),
      rules.replaceAll("exclude", "exclud"),
      rules.replaceAll("everywhere", "everywere"),
    ].entries()) {
      home.write("config/all.xml", broken);
      site.pages["/a"] = listOf(`Sheep ${at}`, `Cows ${at}`);
      expect((await home.cli("run")).status).toBe(2);
      expect(home.titles("a")[0]).toBe(`Cows ${at}`);
      expect(home.read("feeds/a.xml")).not.toContain("Sheep");
    }
  });
});
