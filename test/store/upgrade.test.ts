/** A home that 0.2.0 wrote in /srv/feeds. Its items are then altered, as if that release had inferred other fields. */
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { buildTable } from "../../src/definition/table.ts";
import { makeHome, ROOT, setClock } from "../support/home.ts";

const FIXTURE = join(ROOT, "test/fixtures/upgrade");

function releasedHome(alteration = "") {
  setClock("2030-01-01");
  const home = makeHome();
  cpSync(join(FIXTURE, "config"), home.config, { recursive: true });
  // A file's version holds its path, so moving the home would count as an edit.
  const text = home.read("config/feeds.xml");
  const versionsIn = (folder) =>
    buildTable([{ name: "feeds.xml", folder, text }], {}).feeds.map(({ sources }) => sources[0].version);
  let dump = readFileSync(join(FIXTURE, "0.2.0.sql"), "utf8");
  const moved = versionsIn(home.config);
  for (const [index, version] of versionsIn("/srv/feeds/config").entries()) {
    expect(dump).toContain(version);
    dump = dump.replaceAll(version, moved[index]);
  }
  mkdirSync(home.data);
  const db = new Sqlite(join(home.data, "infoscraper.db")).exec(`${dump}; PRAGMA user_version = 1; ${alteration}`);
  const stored = (feed) => db.prepare("SELECT guid FROM items WHERE feed = ? ORDER BY guid").pluck().all(feed);
  const before = { board: stored("board"), watched: stored("watched"), stories: stored("stories") };
  db.close();
  return {
    home,
    before,
    guids: (feed) =>
      home
        .items(feed)
        .map(({ guid }) => guid)
        .sort(),
    edit: (file, from, to) => home.write(`config/${file}`, home.read(`config/${file}`).replace(from, to)),
  };
}

const set = (field, value, where = "1") =>
  `UPDATE items SET fields = json_set(fields, '$.${field}', ${value}) WHERE mail IS NULL AND ${where};`;
/** The keys that were made of what is altered. */
const FORGET = "DELETE FROM keys WHERE feed != 'stories';";

describe.each([
  ["the same", ""],
  ["other titles", set("title", "'Notice ' || id") + FORGET],
  [
    "other titles and dates",
    `${set("title", "'Notice ' || id")} UPDATE items SET stated = '2020-01-01T00:00:00.000Z';`,
  ],
  ["another link", set("link", "'https://example.org/staff/ann'", "fields ->> 'title' = 'Ferry'") + FORGET],
  ["no links", `UPDATE items SET has_link = 0, fields = json_remove(fields, '$.link') WHERE mail IS NULL; ${FORGET}`],
])("where the old release inferred %s", (_, alteration) => {
  test("an unchanged page repeats and drops nothing", async () => {
    const { home, before, guids } = releasedHome(alteration);
    await home.refresh();
    expect([guids("board"), guids("watched")]).toEqual([before.board, before.watched]);
  });

  test("a page that has changed meanwhile gives its news alone", async () => {
    const { home, before, guids, edit } = releasedHome(alteration);
    edit("board.html", "<ul>", "<ul><li><h2>Skating</h2><p>The rink opens when the frost comes.</p></li>");
    edit("board.html", "closes at 16", "closes at 17");
    if (!alteration) edit("board.html", "12 views", "15 views");
    await home.refresh();
    expect(home.items("board").filter(({ guid }) => !before.board.includes(guid))).toMatchObject([
      { description: expect.stringContaining("closes at 17") },
    ]);
    expect([guids("board").length, guids("watched")]).toEqual([before.board.length + 1, before.watched]);
  });
});

test("a mail stays as it was split, until its patterns are edited", async () => {
  const { home, before, guids, edit } = releasedHome(`
    CREATE TEMP TABLE missed AS SELECT id FROM items WHERE feed = 'stories' AND fields LIKE '%Night buses%';
    DELETE FROM sightings WHERE item IN missed; DELETE FROM keys WHERE item IN missed; DELETE FROM items WHERE id IN missed`);
  expect(before.stories).toHaveLength(3);
  await home.refresh();
  edit("feeds.xml", 'timezone="UTC"', 'timezone="Europe/Oslo"');
  await home.refresh();
  edit("feeds.xml", 'path="mail.eml"', 'path="./mail.eml"');
  await home.refresh();
  expect(guids("stories")).toEqual(before.stories);

  edit("feeds.xml", '<item auto="true"/>', '<item css="h2" until="next"/>');
  await home.refresh();
  expect(guids("stories")).toHaveLength(4);
  expect(guids("stories")).toEqual(expect.arrayContaining(before.stories));
});
