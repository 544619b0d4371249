import { codeOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import type { Table } from "../model/index.ts";
import { withLock } from "../store/lock.ts";

/** No feed can have this id. */
export const DAEMON_LOCK = "_daemon";

/**
 * Whether feeds/ is published without the daemon. A `url` that is not the daemon's own may be a proxy's or a static
 * host's, which the table does not say: it counts as a proxy's while the daemon runs.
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
