import { cpSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { makeHome, ROOT, setClock } from "../support/home.ts";
import { tracesOf } from "../support/stored.ts";

const FIXTURES = join(ROOT, "test/fixtures/databases");
const FEEDS = ["pages", "stories", "mails"];

/** `<version>.sql` is a dump of a database that had read config/, and `<version>.json` the items that it published. */
test.each(MIGRATIONS.map((_, index) => index + 1))(
  "a database of format %i gives the same items and GUIDs, which search finds and reset erases",
  async (version) => {
    setClock("2030-01-01");
    const home = makeHome();
    cpSync(join(FIXTURES, "config"), home.config, { recursive: true });
    mkdirSync(home.data);
    new Sqlite(join(home.data, "infoscraper.db"))
      // A dump writes the search index's own tables.
      .unsafeMode()
      .exec(`${readFileSync(join(FIXTURES, `${version}.sql`))}; PRAGMA user_version = ${version}`)
      .close();

    const expected = JSON.parse(readFileSync(join(FIXTURES, `${version}.json`), "utf8"));
    const found = JSON.parse((await home.cli("search --json")).stdout).map(({ guid }) => guid);
    expect(found.sort()).toEqual(
      expected
        .flat()
        .map(([guid]) => guid)
        .sort(),
    );

    // The sources are read again, since the home folder is another, and every key must still be recognised.
    expect((await home.refresh()).match(/\d+ new/g)).toEqual(FEEDS.map(() => "0 new"));
    expect(statSync(join(home.data, "infoscraper.db")).mode & 0o077).toBe(0);
    expect(FEEDS.map((id) => home.items(id).map(({ guid, title, date }) => [guid, title, date]))).toEqual(expected);
    expect(home.has(`feeds${new URL(home.items("mails")[0].link).pathname}`)).toBe(true);

    for (const id of FEEDS) await home.cli(`reset ${id}`);
    expect(expected.flat().flatMap(([, title]) => tracesOf(home, title))).toEqual([]);
    expect(home.sql("SELECT sum(stored) AS items, sum(abs(bytes)) AS bytes FROM feeds")).toEqual([
      { items: 0, bytes: 0 },
    ]);
  },
);

test("a newer database is refused, untouched", async () => {
  const home = makeHome('<feed id="f"><file path="p.html"/></feed>');
  mkdirSync(home.data);
  const path = join(home.data, "infoscraper.db");
  new Sqlite(path).exec(`CREATE TABLE future (x); PRAGMA user_version = ${MIGRATIONS.length + 1}`).close();
  const bytes = readFileSync(path);
  for (const command of ["run", "start", "status"])
    expect(await home.cli(command)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Upgrade InfoScraper"),
    });
  expect(readFileSync(path).equals(bytes)).toBe(true);
});
