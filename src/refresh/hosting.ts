import { codeOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import type { Table } from "../model/index.ts";
import { withLock } from "../store/lock.ts";

/** No feed can have this id. */
export const DAEMON_LOCK = "_daemon";

/**
 * Whether another web server serves feeds/. The config does not say whether a foreign `url` is a proxy's or a static
 * host's, so it counts as a proxy's while the daemon runs.
 */
export async function isStatic({ server }: Table, home: Home): Promise<boolean> {
  if (!server) return false;
  const { protocol, port } = new URL(server.address);
  if (protocol === "http:" && Number(port || 80) === server.port) return false;
  return withLock(home.data, DAEMON_LOCK, async () => true, AbortSignal.abort()).catch((error) => {
    if (codeOf(error) === "ABORT_ERR") return false;
    throw error;
  });
}
