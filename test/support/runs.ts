/** Ways to run feeds without starting the program. */
import { onTestFinished } from "vitest";
import { hashBytes } from "../../src/base/hash.ts";
import { homeAt } from "../../src/base/home.ts";
import { readTable } from "../../src/definition/folder.ts";
import { mergesOver } from "../../src/definition/merges.ts";
import { buildTable } from "../../src/definition/table.ts";
import { LIMITS } from "../../src/model/limits.ts";
import { readGiven } from "../../src/refresh/read.ts";
import { refresh } from "../../src/refresh/refresh.ts";
import { openWorkers, stopWorkers } from "../../src/refresh/services.ts";
import { beginRefresh } from "../../src/refresh/state.ts";
import { SharedReads } from "../../src/sources/shared-reads.ts";
import { commit } from "../../src/store/commit.ts";
import { Database } from "../../src/store/database.ts";
import { sourceState } from "../../src/store/sources.ts";
import { workers } from "./home.ts";
import { ITEM } from "./watched-site.ts";

const ADDRESS = "http://127.0.0.1:8480/";

/** Workers with other time limits, for one test. */
export function workersWith(limits) {
  const own = openWorkers(homeAt("."), ADDRESS, { ...LIMITS, ...limits });
  onTestFinished(() => stopWorkers(own));
  return own;
}

/** Refreshes every feed, and then the merges in their order. Gives the log's lines in the order in which feeds ended. */
export async function runAll(home, pools = workers) {
  const { feeds } = readTable(home);
  const services = { ...pools, home, db: new Database(home.data) };
  const reads = new SharedReads(feeds, home.data);
  const lines = [];
  const run = async (feed) => {
    lines.push((await refresh(feed, services, reads)).line);
    await reads.leave(feed);
  };
  try {
    await Promise.all(feeds.filter(({ members }) => !members).map(run));
    for (const merge of mergesOver(feeds, feeds)) await run(merge);
    return lines.join("\n");
  } finally {
    services.db.close();
  }
}

/** A feed of one page in a database in memory. `read` extracts and stores a version of the page, and nothing more. */
export function storedPage() {
  const url = "https://town.example/";
  const text = `<feeds timezone="UTC"><feed id="f"><web url="${url}"/>${ITEM}</feed></feeds>`;
  const [feed] = buildTable([{ name: "feeds.xml", folder: ".", text }], {}).feeds;
  const [source] = feed.sources;
  const db = new Database();
  onTestFinished(() => db.close());
  return {
    async read(page) {
      const run = beginRefresh(feed, { ...workers, address: "", db }, new SharedReads([], ""));
      const state = sourceState(db, feed.id, source.key);
      const batch = await readGiven(run, source, [{ kind: "html", text: page, url }], hashBytes(page), state);
      commit({ ...run, source }, batch);
    },
    items: () => db.column<string>("SELECT fields FROM items").map((fields) => JSON.parse(fields)),
  };
}
