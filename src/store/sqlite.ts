import { createRequire } from "node:module";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { messageOf } from "../base/errors.ts";

let isLoaded = false;

/** better-sqlite3 loads its compiled part at the first opening. One in memory tells a fault of that from one of a file. */
export function loadSqlite(): typeof Sqlite {
  try {
    if (!isLoaded) new Sqlite(":memory:").close();
  } catch (error) {
    const folder = dirname(createRequire(import.meta.url).resolve("better-sqlite3/package.json"));
    // Unlike `npm rebuild`, this needs no leave from npm 12, and is the same for a clone, a project and a global install.
    throw new Error(`better-sqlite3 ${faultOf(messageOf(error))}. Build it with: npm run install --prefix "${folder}"`);
  }
  isLoaded = true;
  return Sqlite;
}

function faultOf(message: string): string {
  if (message.includes("Could not locate the bindings")) return "was installed without its compiled part";
  if (/NODE_MODULE_VERSION|did not self-register|undefined symbol/.test(message))
    return `was compiled for another Node.js than this one, ${process.version}`;
  return `cannot load its compiled part (${message})`;
}
