import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { DAY } from "../../src/base/time.ts";
import { readTable } from "../../src/definition/folder.ts";
import { closeServices, openServices } from "../../src/refresh/services.ts";
import { tidyUp, updateSearch } from "../../src/refresh/upkeep.ts";
import { search } from "../../src/store/search.ts";
import { setClock } from "./home.ts";

async function withServices(home, work) {
  const services = openServices(home, { address: "http://127.0.0.1:8480/" });
  try {
    await updateSearch(services.db);
    return await work(services);
  } finally {
    await closeServices(services);
  }
}

/** The titles that a search finds. */
export const found = (home, text = "", more = {}) =>
  withServices(home, ({ db }) => search(db, { text, ...more }, 5000).items.map(({ fields }) => fields.title));

/** Does what `run` does after its refreshes, but under the test's clock. */
export const tidy = (home) => withServices(home, (services) => tidyUp(readTable(home), services));

/** Runs once, so many days from now. */
export async function daysLater(home, days) {
  setClock(Date.now() + days * DAY);
  // A merge may have been refreshed before its member.
  await home.refresh();
  await home.refresh();
  await tidy(home);
}

/** Runs on each of the next seven days, after which what is hidden now has been erased. */
export async function weekLater(home) {
  for (let day = 0; day < 7; day++) await daysLater(home, 1);
}

function filesOf(home) {
  return [home.data, home.feeds]
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []));
}

/** SQLite removes its journal when the last program closes the database, which may be just now. */
function textAt(path) {
  try {
    return readFileSync(path, "latin1");
  } catch (error) {
    if (error.code === "ENOENT") return "";
    throw error;
  }
}

/** The files of data/ and feeds/ that hold the word, in any case. */
export const tracesOf = (home, word) =>
  filesOf(home)
    .filter((path) => textAt(path).toLowerCase().includes(word.toLowerCase()))
    .map((path) => relative(home.root, path));

export const bytesOf = (home) => filesOf(home).reduce((sum, path) => sum + readFileSync(path).length, 0);
