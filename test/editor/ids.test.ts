import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { readRunningTable, remember } from "../../src/definition/last-good.ts";
import { noteRenames } from "../../src/definition/renames.ts";
import { deleteFeed } from "../../src/editor/files/delete.ts";
import { createFile, openFile } from "../../src/editor/files/open.ts";
import { saveFile } from "../../src/editor/files/save.ts";
import { finishRenames, followRenames, isOutdated } from "../../src/refresh/renames.ts";
import { Database } from "../../src/store/database.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { listOf, startSite } from "../support/web.ts";

const feed = (id, page = id) => `<feed id="${id}"><file path="${page}.html"/><item css="li"/></feed>`;
const PAGES = { "config/a.html": listOf("One", "Two"), "config/b.html": listOf("Three") };
const guids = (home, id) => home.items(id).map(({ guid }) => guid);

async function homeWith(feeds, files = {}) {
  const home = makeHome(feeds, { ...PAGES, ...files });
  await home.refresh();
  const db = new Database(home.data);
  onTestFinished(() => db.close());
  const save = (edit, more = {}) => {
    const file = openFile({ name: "feeds.xml" }, { home });
    return saveFile({ ...file, text: edit(file.text), ...more }, { home, earlier: new Map() });
  };
  return { home, db, save };
}
const retype = (from, to) => (text) => text.replace(`id="${from}"`, `id="${to}"`);

describe("an id in use", () => {
  test.each([
    ["in this file", retype("a", "b"), "by a feed in this file"],
    ["in a text that is not XML", (text) => retype("a", "b")(text).replace("</feeds>", ""), "in this file"],
    ["in another file", retype("a", "c"), "by a feed in config/other.xml"],
    ["by a feed that the same edit removes", (text) => retype("a", "b")(text.replace(feed("b"), "")), "be mixed"],
    ["in a swap", (text) => text.replace(feed("a") + feed("b"), feed("b", "a") + feed("a", "b")), "be mixed"],
  ])("is refused %s", async (_, edit, message) => {
    const { home, save } = await homeWith(feed("a") + feed("b"), {
      "config/other.xml": `<feeds>${feed("c", "b")}</feeds>`,
    });
    const before = home.read("config/feeds.xml");
    await expect(save(edit)).rejects.toThrow(message);
    expect(home.read("config/feeds.xml")).toBe(before);
  });

  test("is refused while a removed feed's items are stored, except to that feed", async () => {
    const { home, save } = await homeWith(feed("a") + feed("example", "b"));
    const add = (xml) => (text) => text.replace("</feeds>", `${xml}</feeds>`);
    deleteFeed({ file: "feeds.xml", id: "example" }, { home });
    await expect(save(retype("a", "example"))).rejects.toThrow("`infoscraper reset example`");
    await expect(save(add(feed("example", "a")))).rejects.toThrow("1 item is still stored");
    expect(createFile({ url: "example.org" }, { home }).name).toBe("example-2.xml");
    expect(await save(add(feed("example", "b")))).toMatchObject({ renamed: [] });
  });
});

describe("a rename", () => {
  test("keeps mail pages, attachments, parts and merges, and pushes nothing again", async () => {
    const site = await startSite({ "*": "" });
    const mail = mailOf({
      "Content-Type": "multipart/mixed; boundary=b",
      text: `--b\nContent-Type: text/html\n\n<p>Hello</p>\n--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=a.pdf\n\n%PDF-1.4\n--b--`,
    });
    const notify = `<notify url="${site.url}/"/>`;
    const { home, save } = await homeWith(
      `<feed id="old" split="sender"><file path="m.eml"/><file path="a.html"><item css="li"/></file>${notify}</feed>
       <feed id="near"><merge feeds="old"/>${notify}</feed>`,
      { "config/m.eml": mail, "config/other.xml": `<feeds>\r\n<feed id='far'><merge feeds='ol*'/></feed>\n</feeds>` },
    );
    // The merges catch up.
    await home.refresh();
    home.write("config/a.html", listOf("New", "One", "Two"));
    await home.cli("run");
    const files = (id) => readdirSync(join(home.feeds, id), { recursive: true }).sort();
    const all = (id) => [id, `${id}/by/news-example-org`, "near", "far"].map((each) => guids(home, each));
    const before = { guids: all("old"), files: files("old") };
    expect(before.guids.map(({ length }) => length)).toEqual([4, 1, 4, 4]);
    expect(String(before.files)).toContain(".pdf");
    expect(site.requests).toHaveLength(2);

    const { renamed } = await save(retype("old", "new"));
    expect(renamed).toMatchObject([{ from: "old", to: "new", items: 4 }]);
    expect(home.read("config/other.xml")).toBe(`<feeds>\r\n<feed id='far'><merge feeds='ol* new'/></feed>\n</feeds>`);
    expect((await home.cli("run")).status).toBe(0);
    expect({ guids: all("new"), files: files("new") }).toEqual(before);
    expect(home.published()).not.toMatch(/\/old[/.](?!by\/news-example-org\.xml)/);
    expect(home.read("feeds/near.xml")).toMatch(/8480\/new\/\w+\.html/);
    expect(site.requests).toHaveLength(2);
  });

  test("carries over a failure that has been reported", async () => {
    const { home, save } = await homeWith(feed("a"));
    home.sql(`INSERT INTO incidents VALUES ('feed a', '["failing"]')`);
    await save(retype("a", "c"));
    expect(home.sql("SELECT subject FROM incidents")).toEqual([{ subject: "feed c" }]);
  });

  test("keeps the last good definition, and can be taken back", async () => {
    const { home, save } = await homeWith(feed("a"));
    const before = guids(home, "a");
    remember(home, readRunningTable(home));
    await save((text) => retype("a", "c")(text).replace("<item", "<itme"));
    expect(readRunningTable(home).standIns).toEqual(["c"]);
    await home.cli("run");
    expect(guids(home, "c")).toEqual(before);
    await save((text) => retype("c", "a")(text).replace("<itme", "<item"));
    await home.cli("run");
    expect([guids(home, "a"), home.has("feeds/c.xml")]).toEqual([before, false]);
  });

  test("is asked about where the source has changed too", async () => {
    const { home, save } = await homeWith(feed("a"));
    const edit = (text) => text.replace(feed("a"), feed("b"));
    expect(await save(edit)).toMatchObject({ unsure: { from: "a", to: "b", items: 2 } });
    await save(edit, { answers: { b: false } });
    await home.refresh();
    expect(home.titles("b")).toEqual(["Three"]);
  });

  test("that a kill cut short goes by what the config file says", async () => {
    const { home, db } = await homeWith(feed("a"));
    const [stale] = readRunningTable(home).feeds;
    const owners = async () => {
      await finishRenames({ home, db });
      return db.column("SELECT DISTINCT feed FROM items");
    };
    const note = () => noteRenames(home, [], [{ from: "a", to: "c", isMerge: false }]);
    note();
    expect([await owners(), isOutdated(home, stale)]).toEqual([["a"], false]);
    note();
    home.define(feed("c", "a"));
    expect([await owners(), await owners(), isOutdated(home, stale)]).toEqual([["c"], ["c"], true]);
  });

  test.each([
    ["the same source and patterns", feed("c", "a"), "c"],
    ["another source", feed("c", "b"), "a"],
    ["other patterns", feed("c", "a").replace('"li"', '"h2"'), "a"],
    ["two heirs", feed("c", "a") + feed("d", "a"), "a"],
    ["a copy", feed("a") + feed("c", "a"), "a"],
  ])("typed elsewhere, with %s, leaves the items to the right feed", async (_, feeds, owner) => {
    const { home, db } = await homeWith(feed("a"));
    home.define(feeds);
    await followRenames(readRunningTable(home), { home, db });
    expect(db.column("SELECT DISTINCT feed FROM items")).toEqual([owner]);
  });
});

describe("deleting", () => {
  test.each(["utf8", "utf16le"])("keeps every other byte of a file in %s", (encoding) => {
    const head = `\ufeff<feeds>\r\n<!-- café -->\n`;
    const tail = `\t<feed id='b'>\n\t\t<merge/>\r\n\t</feed>\n</feeds>`;
    const gone = `\t<feed id="a">\r\n\t\t<file path="x"/>\r\n\t</feed>\r\n`;
    const home = makeHome(undefined, { "config/a.xml": Buffer.from(head + gone + tail, encoding) });
    deleteFeed({ file: "a.xml", id: "a" }, { home });
    expect(readFileSync(join(home.config, "a.xml"))).toEqual(Buffer.from(head + tail, encoding));
  });

  test("is refused while a merge names the feed", () => {
    const home = makeHome(`${feed("a")}<feed id="m"><merge feeds="a"/></feed>`);
    expect(() => deleteFeed({ file: "feeds.xml", id: "a" }, { home })).toThrow('The merge "m" names "a"');
  });

  test("removes a file that was made for the feed", async () => {
    const home = makeHome("");
    await saveFile(createFile({ url: "example.org" }, { home }), { home, earlier: new Map() });
    deleteFeed({ file: "example.xml", id: "example" }, { home });
    expect(home.has("config/example.xml")).toBe(false);
  });
});
