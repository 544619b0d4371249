import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { codeOf, messageOf } from "../base/errors.ts";
import { packageFile } from "../base/package.ts";
import type { Server, Table } from "../model/index.ts";
import { serve } from "./server.ts";

/** With more feeds, refreshes would keep readers waiting. With fewer, a thread is not worth its memory. */
const MOST_ON_ONE_THREAD = 250;

/** The server, kept in step with the table's `<server>`. */
export class Listener {
  #current: { settings: string; close(): unknown } | undefined;

  constructor(readonly folder: string) {}

  get isListening(): boolean {
    return this.#current !== undefined;
  }

  async follow({ server, feeds }: Table): Promise<void> {
    const isApart = feeds.length > MOST_ON_ONE_THREAD;
    const settings = JSON.stringify([server, isApart]);
    if (settings === this.#current?.settings) return;
    await this.close();
    if (!server)
      throw new Error("feeds/ is not served until the table's mistakes are mended, since they may concern <server>.");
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
    await current?.close();
  }

  async #serveHere(server: Server) {
    const http = await serve(this.folder, server);
    return () => http.close().closeAllConnections();
  }

  async #serveApart(server: Server) {
    const workerData = { folder: this.folder, server };
    const thread = new Worker(packageFile("dist/daemon/server-thread.js"), { workerData, execArgv: [] });
    await once(thread, "message");
    // The next heartbeat starts another.
    thread.on("error", () => this.close());
    return () => thread.terminate();
  }
}
