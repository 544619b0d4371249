import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/home.ts";
import { addressOf } from "../definition/server.ts";
import { tableText, writeSchema } from "../definition/write.ts";
import type { Table } from "../model/index.ts";
import { print } from "./output.ts";

/** Writes a feed into a file of its own, and never over another. */
export function saveFeed(home: Home, table: Table, id: string, definition: string): void {
  writeSchema(home);
  writeFileSync(join(home.config, `${id}.xml`), tableText([definition]), { flag: "wx" });
  print(`Wrote config/${id}.xml. While \`infoscraper start\` runs, subscribe to ${addressOf(table)}${id}.xml`);
}
