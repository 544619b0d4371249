import { codeOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { dateLogs, log } from "../base/log.ts";
import { Daemon } from "../daemon/daemon.ts";
import { DAEMON_LOCK, withLock } from "../store/lock.ts";
import { tuneEngineForDaemon } from "./engine.ts";
import { print, printColumns } from "./output.ts";

const LISTED = 20;

export async function start(home: Home): Promise<number> {
  tuneEngineForDaemon();
  dateLogs();
  // A daemon that is just stopping gets a moment to release the lock.
  return withLock(home.data, DAEMON_LOCK, () => runDaemon(home), AbortSignal.timeout(3000)).catch((error) => {
    throw codeOf(error) === "ABORT_ERR"
      ? new Error(`InfoScraper is already running on ${home.root}. Stop that one first.`)
      : error;
  });
}

async function runDaemon(home: Home): Promise<never> {
  const stopAsked = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  const daemon = new Daemon(home);
  await daemon.start();

  const { server, feeds = [] } = daemon.table ?? {};
  if (server && daemon.listener.isListening) {
    print(`InfoScraper is at ${server.address}`);
    printColumns(feeds.slice(0, LISTED).map(({ id }) => [`  ${id}`, `${server.address}${id}.xml`]));
  }
  // pm2 waits for this.
  process.send?.("ready");

  await stopAsked;
  await daemon.stop();
  log("stopped");
  // pm2's own channel would keep the process alive.
  process.exit(0);
}
