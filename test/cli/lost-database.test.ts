import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Database } from "../../src/store/database.ts";
import { makeHome } from "../support/home.ts";
import { ITEM } from "../support/watched-site.ts";
import { listOf } from "../support/web.ts";

const FEED = `<feed id="f"><file path="page.html" url="https://example.org/"/>${ITEM}</feed>`;
const freshHome = (files = {}) => makeHome(FEED, { "config/page.html": listOf("A"), ...files });

/** Its item A has left the page, and is known to the database alone. */
async function usedHome() {
  const home = freshHome();
  await home.cli("run");
  home.write("config/page.html", listOf("B"));
  return { home, path: join(home.data, "infoscraper.db") };
}

test.each([
  ["has no bytes", /is empty.* move feeds\/ away/, (path) => truncateSync(path)],
  ["was deleted", /is missing.* move feeds\/ away/, (path) => rmSync(path)],
  ["went with data/", /is missing.* move feeds\/ away/, (path) => rmSync(join(path, ".."), { recursive: true })],
  [
    "has its tables but no feeds",
    /is empty.* move feeds\/ away/,
    (path) => {
      rmSync(path);
      new Database(join(path, "..")).close();
    },
  ],
  ["has a damaged header", /move both/, (path) => writeFileSync(path, readFileSync(path).fill("x", 0, 100))],
  ["was cut in half", /move both/, (path) => truncateSync(path, statSync(path).size / 2)],
])("a database that %s stops every command that needs it, and nothing is overwritten", async (_, cure, damage) => {
  const { home, path } = await usedHome();
  damage(path);
  const state = () => [home.published(), home.has("data/infoscraper.db") && readFileSync(path, "hex")];
  const before = state();
  for (const command of ["status", "start", "reset f", "edit", "run"]) {
    const { status, stderr } = await home.cli(command);
    expect(status, command).toBe(1);
    expect(stderr).toMatch(/infoscraper\.db .*Restore data\/ from a backup/);
    expect(stderr).toMatch(cure);
  }
  expect(state()).toEqual(before);
});

test("the write-ahead log beside an emptied database is left alone", async () => {
  const { home, path } = await usedHome();
  truncateSync(path);
  home.write("data/infoscraper.db-wal", "the last changes");
  expect((await home.cli("run")).status).toBe(1);
  expect(home.read("data/infoscraper.db-wal")).toBe("the last changes");
});

test("a backup cures it, even one from before a feed was added; and so does moving feeds/ away", async () => {
  const { home, path } = await usedHome();
  cpSync(path, join(home.root, "backup.db"));
  home.define(FEED + FEED.replace('"f"', '"a"'));
  await home.cli("run");
  cpSync(join(home.root, "backup.db"), path);
  expect([(await home.cli("run")).status, home.titles()]).toEqual([0, ["B", "A"]]);

  truncateSync(path);
  renameSync(home.feeds, join(home.root, "old"));
  expect([(await home.cli("run")).status, home.titles()]).toEqual([0, ["B"]]);
});

test("other files in feeds/ are not taken for published feeds", async () => {
  const { home: used } = await usedHome();
  const home = freshHome({
    "feeds/.gitkeep": "",
    "feeds/mine.xml": '<rss><channel><atom:link href="https://example.org/mine.xml" rel="self"/></channel></rss>',
    "feeds/copy.xml": used.read("feeds/f.xml"),
  });
  for (const name of ["status.xml", "index.html", "index.opml"])
    home.write(`feeds/${name}`, used.read(`feeds/${name}`));
  mkdirSync(join(home.feeds, "folder.xml"));
  expect([(await home.cli("status")).status, home.has("data")]).toEqual([0, false]);
  expect([(await home.cli("run")).status, home.titles()]).toEqual([0, ["A"]]);
});

test("several processes can start at once on a fresh home", async () => {
  const home = freshHome();
  const results = await Promise.all(["run", "status", "run"].map((command) => home.program(command)));
  expect(results).toMatchObject(Array(3).fill({ status: 0 }));
  expect(home.titles()).toEqual(["A"]);
});
