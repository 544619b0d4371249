import type { Home } from "../base/home.ts";
import { closeBrowser } from "../sources/browser/chromium.ts";
import type { Database } from "../store/database.ts";
import { Pool } from "../worker/pool.ts";
import { openDatabase } from "./open-database.ts";

/** What lasts from one refresh to the next. */
export interface Services {
  home: Home;
  db: Database;
  patterns: Pool;
  /** Apart from the patterns, since a script can leave timers and errors behind in its thread. */
  scripts: Pool;
  /** The public address of feeds/. It is empty for the library, which publishes nothing. */
  address: string;
  /** Another web server has feeds/, so its pages offer no search. */
  isStatic?: boolean;
}

/** All that is needed where nothing is stored. */
export type Workers = Omit<Services, "db">;

export function openWorkers(home: Home, address: string): Workers {
  return { home, address, patterns: new Pool(true), scripts: new Pool() };
}

export function openServices(home: Home, address: string): Services {
  return { ...openWorkers(home, address), db: openDatabase(home) };
}

export async function stopWorkers({ patterns, scripts }: Workers): Promise<void> {
  await Promise.all([patterns.close(), scripts.close(), closeBrowser()]);
}

export async function closeServices(services: Services): Promise<void> {
  await stopWorkers(services);
  services.db.close();
}
