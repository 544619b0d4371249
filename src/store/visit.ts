import type { Feed, Source } from "../model/index.ts";
import type { Database } from "./database.ts";

/** One refresh of one source. */
export interface Visit {
  db: Database;
  feed: Feed;
  source: Source;
  run: number;
  now: number;
}
