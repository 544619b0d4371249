import { codeOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import type { Table } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import type { Site } from "../secrets/share.ts";
import { closeBrowser } from "../sources/browser/chromium.ts";
import type { Database } from "../store/database.ts";
import { DAEMON_LOCK, withLock } from "../store/lock.ts";
import type { TimeLimits } from "../worker/deadline.ts";
import { Pool } from "../worker/pool.ts";
import { openDatabase } from "./open-database.ts";

/** What lasts from one refresh to the next. */
export interface Services extends Site {
  home: Home;
  db: Database;
  patterns: Pool;
  /** A pool of their own, since a script can leave timers and errors behind in its thread. */
  scripts: Pool;
  /** Another web server serves feeds/, so there is no search and no share address. */
  isStatic?: boolean;
}

/** All that is needed where nothing is stored. */
export type Workers = Omit<Services, "db">;

export function openWorkers(home: Home, address: string, limits: TimeLimits = LIMITS): Workers {
  return { home, address, patterns: new Pool(true, limits), scripts: new Pool(false, limits) };
}

export function openServices(home: Home, { address, token }: Site): Services {
  return { ...openWorkers(home, address), token, db: openDatabase(home) };
}

export async function stopWorkers({ patterns, scripts }: Workers): Promise<void> {
  await Promise.all([patterns.close(), scripts.close(), closeBrowser()]);
}

export async function withWorkers<Result>(home: Home, address: string, work: (workers: Workers) => Promise<Result>) {
  const workers = openWorkers(home, address);
  return work(workers).finally(() => stopWorkers(workers));
}

export async function closeServices(services: Services): Promise<void> {
  await stopWorkers(services);
  services.db.close();
}

/** For work outside the daemon that writes files. It publishes them for whichever server serves feeds/. */
export async function withServices<Result>(
  home: Home,
  table: Table & Site,
  work: (services: Services) => Promise<Result>,
) {
  const services = openServices(home, table);
  try {
    services.isStatic = await isStatic(table, home);
    return await work(services);
  } finally {
    await closeServices(services);
  }
}

/**
 * Whether another web server serves feeds/. The config does not say whether a foreign `url` is a proxy's or a static
 * host's, so it counts as a proxy's while the daemon runs.
 */
async function isStatic({ server }: Table, home: Home): Promise<boolean> {
  if (!server) return false;
  const { protocol, port } = new URL(server.address);
  if (protocol === "http:" && Number(port || 80) === server.port) return false;
  return withLock(home.data, DAEMON_LOCK, () => true, AbortSignal.abort()).catch((error) => {
    if (codeOf(error) === "ABORT_ERR") return false;
    throw error;
  });
}
