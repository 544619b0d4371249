import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { codeOf, messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { packageFile } from "../base/package.ts";
import type { RunningTable } from "../definition/last-good.ts";
import type { Server } from "../model/index.ts";
import type { Database } from "../store/database.ts";
import { newPulse } from "./health.ts";
import { type Catalogue, serve } from "./server.ts";

/** The server, kept in step with `<server>`. */
export class Listener {
  readonly pulse = newPulse();
  #current: { settings: string; close(): unknown } | undefined;
  #thread: Worker | undefined;
  #table: RunningTable | undefined;
  #catalogue: Catalogue = { zones: new Map(), open: new Set(), pulse: this.pulse };

  constructor(
    readonly home: Home,
    readonly db: Database,
    readonly mostFeedsOnOneThread: number,
  ) {}

  get isListening(): boolean {
    return this.#current !== undefined;
  }

  async follow(table: RunningTable): Promise<void> {
    const { server, feeds, past } = table;
    if (table !== this.#table) {
      this.#table = table;
      this.#catalogue = {
        pulse: this.pulse,
        zones: new Map(feeds.map(({ id, timezone }) => [id, timezone])),
        open: past.hasPrivate ? new Set(feeds.flatMap(({ id, isPrivate }) => (isPrivate ? [] : id))) : "all",
      };
      this.#thread?.postMessage(this.#catalogue);
    }
    const isApart = feeds.length > this.mostFeedsOnOneThread;
    const settings = JSON.stringify([server, isApart]);
    if (settings === this.#current?.settings) return;
    await this.close();
    if (!server)
      throw new Error(
        "feeds/ is not served until the mistakes in config/ are mended, since they may concern <server>.",
      );
    try {
      this.#current = { settings, close: await (isApart ? this.#serveApart(server) : this.#serveHere(server)) };
    } catch (error) {
      const cause =
        codeOf(error) === "EADDRINUSE"
          ? 'it is in use. Stop the other program, or choose a port with <server port="…"/>.'
          : messageOf(error);
      throw new Error(`feeds/ cannot be served on ${server.host}:${server.port}: ${cause}`);
    }
  }

  async close(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    this.#thread = undefined;
    await current?.close();
  }

  async #serveHere(server: Server) {
    const http = await serve(server, { home: this.home, catalogue: () => this.#catalogue, database: () => this.db });
    return () => http.close().closeAllConnections();
  }

  async #serveApart(server: Server) {
    const workerData = { home: this.home, server, catalogue: this.#catalogue };
    const thread = new Worker(packageFile("dist/daemon/server-thread.js"), { workerData, execArgv: [] });
    await once(thread, "message");
    this.#thread = thread;
    // The next heartbeat starts another.
    thread.on("error", () => this.close());
    return () => thread.terminate();
  }
}
