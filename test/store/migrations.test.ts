import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { publish } from "../../src/refresh/publish.ts";
import { updateSearch } from "../../src/refresh/upkeep.ts";
import { Database } from "../../src/store/database.ts";
import { forgetFeed } from "../../src/store/erase.ts";
import { FORMAT } from "../../src/store/migrations.ts";
import { search } from "../../src/store/search.ts";
import { wipeTraces } from "../../src/store/wipe.ts";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome, ROOT, setClock, workers } from "../support/home.ts";
import { found, tracesOf, weekLater } from "../support/stored.ts";
import { lacks } from "../support/tools.ts";
import { startSite } from "../support/web.ts";

const FIXTURES = join(ROOT, "test/fixtures/databases");
const FEEDS = ["pages", "stories", "mails"];
const FORMATS = Array.from({ length: FORMAT }, (_, index) => index + 1);

/** `<format>.sql` is a dump of a database that had read config/, and `<format>.json` the items that it published. */
function homeOf(folder, format, edit = (text) => text) {
  const home = makeHome();
  const read = (name) => readFileSync(join(folder, name), "utf8");
  cpSync(join(folder, "config"), home.config, { recursive: true });
  mkdirSync(home.data);
  // A dump writes the search index's own tables.
  const sqlite = new Sqlite(join(home.data, "infoscraper.db")).unsafeMode();
  sqlite.exec(`${edit(read(`${format}.sql`))}; PRAGMA user_version = ${format}`);
  const kept = KEPT.map((sql) => sqlite.prepare(sql).all());
  sqlite.close();
  return { home, kept, expected: JSON.parse(read(`${format}.json`)) };
}

const KEPT = [
  "SELECT id, feed, guid, source, mail, run, arrived, date, fields FROM items ORDER BY id",
  "SELECT feed, key, item FROM keys ORDER BY 1, 2, 3",
  `SELECT feed, key, json_remove(state, '$.recipe', '$.approach', '$.version', '$.patternsVersion') AS rest,
     coalesce(state ->> 'recipe', state ->> 'version') AS version,
     coalesce(state ->> 'approach', state ->> 'patternsVersion') AS patterns FROM sources ORDER BY 1, 2`,
  "SELECT feed, key, page FROM mails WHERE page NOT NULL ORDER BY 1, 2",
  "SELECT seq FROM sqlite_sequence WHERE name = 'items'",
];
const SCHEMA = "SELECT type, name, sql FROM sqlite_schema ORDER BY name";
const BROKEN = "SELECT * FROM pragma_foreign_key_check";

test.each(FORMATS)("a database of format %i keeps its rows, in the schema of a new one", (format) => {
  const { home, kept } = homeOf(FIXTURES, format);
  expect(KEPT.map(home.sql)).toEqual(kept);
  expect([home.sql(SCHEMA), home.sql(BROKEN)]).toEqual([makeHome().sql(SCHEMA), []]);
});

test.each(FORMATS)(
  "a database of format %i gives the same items and GUIDs, which search finds and reset erases",
  async (format) => {
    setClock("2030-01-01");
    const { home, expected } = homeOf(FIXTURES, format);
    const db = new Database(home.data);
    onTestFinished(() => db.close());
    await updateSearch(db);
    const guids = search(db, { text: "" }, 1000).items.map(({ guid }) => guid);
    expect(guids.sort()).toEqual(expected.flatMap((items) => items.map(([guid]) => guid)).sort());

    // The sources are read again, since the home folder is another, and every key must still be recognised.
    expect((await home.refresh()).match(/\d+ new/g)).toEqual(FEEDS.map(() => "0 new"));
    expect(statSync(join(home.data, "infoscraper.db")).mode & 0o077).toBe(0);
    expect(FEEDS.map((id) => home.items(id).map(({ guid, title, date }) => [guid, title, date]))).toEqual(expected);
    expect(home.has(`feeds${new URL(home.items("mails")[0].link).pathname}`)).toBe(true);

    for (const feed of readTable(home).feeds) {
      forgetFeed(db, feed.id);
      publish(feed, { ...workers, home, db });
    }
    wipeTraces(db);
    expect(expected.flat().flatMap(([, title]) => tracesOf(home, title))).toEqual([]);
    expect(home.sql("SELECT item FROM keys UNION SELECT id FROM items")).toEqual([]);
  },
);

describe("a database of format 4 with items in every state", () => {
  const FULL = join(FIXTURES, "full");

  test("keeps them, and what is still to be done for them", () => {
    const { home, kept } = homeOf(FULL, 4);
    expect([KEPT.map(home.sql), home.sql(BROKEN)]).toEqual([kept, []]);
    const states = home.sql("SELECT feed || ' ' || state AS state FROM items WHERE state != 'admitted' ORDER BY 1");
    expect(states.map(({ state }) => state)).toEqual([
      ...["all dropped", "all dropped", "all erased", "letters erased", "letters screened"],
      ...["news erased", "shop dropped", "shop withdrawn", "talks waiting"],
    ]);
    expect(home.sql("SELECT feed, kind, failures FROM jobs WHERE kind != 'upgrade' ORDER BY feed")).toEqual([
      { feed: "news", kind: "announce", failures: 0 },
      { feed: "talks", kind: "follow", failures: 1 },
    ]);
  });

  test.skipIf(lacks("dovecot", "openssl"))("repeats and erases none, and finishes only what was waiting", async () => {
    setClock("2026-06-12T12:00Z");
    const site = await startSite({ "/second": "<article>More</article>", "/hook": "" });
    // Stored keys hold the address of the talks.
    await once(site.server.close().listen(18481, "127.0.0.1"), "listening");
    const dovecot = await startDovecot();
    onTestFinished(() => dovecot.stop());
    const account = dovecot.account();
    const { home, expected, kept } = homeOf(FULL, 4);
    home.write("config/feeds.xml", home.read("config/feeds.xml").replace("<mailbox/>", account.element()));
    await account.deliver([1, 2, 3].map((number) => home.read(`config/${number}.eml`)));

    await home.refresh();
    const files = Object.keys(expected).map((id) => [id, home.items(id).map(({ guid, title }) => [guid, title])]);
    expect(Object.fromEntries(files)).toEqual({
      ...Object.fromEntries(Object.entries(expected).map(([id, items]) => [id, Object.entries(items)])),
      talks: [[expect.any(String), "Second talk"], ...Object.entries(expected.talks)],
    });
    expect(home.items("talks")[1].enclosure.length).toBe("4321");
    expect(await found(home, "", { feed: "all" })).toEqual(["Ferry", "Market", "Bridge", "Harbour"]);
    const pushes = site.requests.filter(({ method }) => method === "POST");
    expect(pushes.map(({ body }) => JSON.parse(body))).toMatchObject([{ count: 1, items: [{ title: "Ferry" }] }]);
    expect(site.paths().filter((path) => path !== "/hook")).toEqual(["/second"]);

    await weekLater(home);
    expect(home.sql("SELECT guid FROM items ORDER BY id")).toEqual(kept[0].map(({ guid }) => ({ guid })));
    expect(home.published()).not.toMatch(/Imprint|Sign in|Issue 1/);
  });
});

test("a migration that fails at its end leaves the database as it was", () => {
  const { home, kept } = homeOf(FIXTURES, 4, (dump) => `${dump} INSERT INTO keys VALUES ('no feed', 'key', 1)`);
  expect(() => new Database(home.data)).toThrow("FOREIGN KEY");
  const sqlite = new Sqlite(join(home.data, "infoscraper.db"));
  onTestFinished(() => void sqlite.close());
  expect([sqlite.pragma("user_version"), KEPT.map((sql) => sqlite.prepare(sql).all())]).toEqual([
    [{ user_version: 4 }],
    kept,
  ]);
});

test("a newer database is refused, untouched", async () => {
  const home = makeHome('<feed id="f"><file path="p.html"/></feed>');
  mkdirSync(home.data);
  const path = join(home.data, "infoscraper.db");
  new Sqlite(path).exec(`CREATE TABLE future (x); PRAGMA user_version = ${FORMAT + 1}`).close();
  const bytes = readFileSync(path);
  for (const command of ["run", "start", "status"])
    expect(await home.cli(command)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Upgrade InfoScraper"),
    });
  expect(readFileSync(path).equals(bytes)).toBe(true);
});
