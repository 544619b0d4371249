import type { Home } from "../base/home.ts";
import { count, log } from "../base/log.ts";
import { doubtfulFields } from "../definition/field-names.ts";
import { formatMistake } from "../model/place.ts";
import { exitStatus, loadTable } from "./table.ts";

export default async function check(home: Home): Promise<number> {
  const table = loadTable(home);
  const { feeds, mistakes } = table;
  for (const doubt of feeds.flatMap(doubtfulFields)) log(formatMistake(doubt));
  console.log(
    mistakes.length > 0
      ? `${count(mistakes.length, "mistake")}; ${count(feeds.length, "feed")} can run.`
      : `${count(feeds.length, "feed")}, no mistakes.`,
  );
  return exitStatus(table);
}
