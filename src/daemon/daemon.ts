import { setMaxListeners } from "node:events";
import { existsSync, type FSWatcher } from "node:fs";
import { join } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { count, log, maskLogs } from "../base/log.ts";
import { type RunningTable, readRunningTable } from "../definition/last-good.ts";
import { DEFAULT_SERVER } from "../definition/server.ts";
import type { Table } from "../model/index.ts";
import { keepLastGood, mistakesOf, publishDirectory, reportMistakes, unpublishRemoved } from "../refresh/overview.ts";
import { hasOutdatedPages, publish } from "../refresh/publish.ts";
import { followRenames } from "../refresh/renames.ts";
import { openServices, type Services, stopWorkers } from "../refresh/services.ts";
import { messageMasker } from "../secrets/mask.ts";
import { withLock } from "../store/lock.ts";
import { beat } from "./health.ts";
import { Listener } from "./listener.ts";
import { stampOf, watchConfig } from "./reload.ts";
import { Scheduler } from "./scheduler.ts";
import { Upkeep } from "./upkeep.ts";

const HEARTBEAT = 10_000;

/** Keeps a home folder's feeds fresh and served until it is stopped. */
export class Daemon {
  readonly listener: Listener;
  table: RunningTable | undefined;
  readonly #stopping = new AbortController();
  readonly #services: Services;
  readonly #scheduler: Scheduler;
  readonly #upkeep: Upkeep;
  #stamp = "";
  #watcher: FSWatcher | undefined;
  #indexTimer: NodeJS.Timeout | undefined;
  /** A feed left the table while it was being refreshed, and may have been published since. */
  #mayHaveStrays = false;
  /** Housekeeping, one job after another. */
  #chores = Promise.resolve();
  #lastComplaint = "";

  constructor(readonly home: Home) {
    setMaxListeners(0, this.#stopping.signal);
    this.#services = openServices(home, DEFAULT_SERVER);
    this.#scheduler = new Scheduler(this.#services, this.#stopping.signal, {
      onRefreshed: (isRemoved) => {
        this.#mayHaveStrays ||= isRemoved;
        this.#upkeep.startSoon();
        this.#updateIndexSoon();
      },
      onError: (error) => this.#complain(error),
    });
    this.listener = new Listener(home, this.#services.db);
    this.#upkeep = new Upkeep(this.#services, this.#stopping.signal, (error) => this.#complain(error));
  }

  async start(): Promise<void> {
    // Not a cron task: after the clock is set back, that would wait until it had caught up again.
    const heartbeat = setInterval(() => this.#queue(() => this.#catchUp()), HEARTBEAT);
    this.#stopping.signal.addEventListener("abort", () => clearInterval(heartbeat));
    await this.#queue(() => this.#catchUp());
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#watcher?.close();
    clearTimeout(this.#indexTimer);
    await Promise.all([stopWorkers(this.#services), this.#chores, this.#scheduler.settled(), this.#upkeep.settled()]);
    await this.listener.close();
    this.#services.db.close();
  }

  /** Deals with whatever has happened: an edit, a sleep, a clock that was set, a deleted feeds/, a port that came free. */
  async #catchUp(): Promise<void> {
    this.#watcher ??= watchConfig(this.home, () => this.#queue(() => this.#catchUp()));
    const stamp = stampOf(this.home);
    const isStarting = this.#stamp === "";
    const isEdited = stamp !== this.#stamp;
    const table = !isEdited && this.table ? this.table : this.#load();
    await this.#serve(table);

    const isWiped = !existsSync(join(this.home.feeds, "status.xml"));
    this.#services.address = table.address;
    this.#services.token = table.token;
    if (isEdited) {
      await followRenames(table, this.#services, this.#stopping.signal);
      this.#scheduler.adopt(table.feeds);
    }
    this.#stamp = stamp;
    this.#scheduler.tick();
    beat(this.listener.pulse);
    this.#upkeep.follow(table);
    if (!isEdited && !isWiped) return;

    reportMistakes(table, this.#services);
    this.#scheduler.tick();
    this.#updateIndexSoon();
    void this.#queue(() => unpublishRemoved(table, this.#services));
    if (isWiped || isStarting) void this.#queue(() => this.#rebuild(table, isWiped));
  }

  async #serve(table: RunningTable): Promise<void> {
    const wasDown = this.#stamp !== "" && !this.listener.isListening;
    await this.listener.follow(table).catch((error) => this.#complain(error));
    if (!wasDown || !this.listener.isListening) return;
    log(`feeds/ is served on ${table.server?.host}:${table.server?.port}`);
    this.#lastComplaint = "";
  }

  #load(): RunningTable {
    this.table = readRunningTable(this.home, this.table);
    maskLogs(messageMasker(this.table.secrets));
    for (const line of [...mistakesOf(this.table), `the table has ${count(this.table.feeds.length, "feed")}`])
      log(line);
    keepLastGood(this.table, this.#services);
    return this.table;
  }

  async #rebuild({ feeds }: Table, isWiped: boolean): Promise<void> {
    for (const feed of feeds) {
      if (this.#stopping.signal.aborted) return;
      if (!this.#scheduler.isRunning(feed.id) && (isWiped || hasOutdatedPages(feed, this.#services)))
        await withLock(this.home.data, feed.id, async () => void publish(feed, this.#services), this.#stopping.signal);
      await pause();
    }
  }

  /** The index costs more as feeds grow in number, so it is then written less often, and never as part of a refresh. */
  #updateIndexSoon(): void {
    const update = async () => {
      this.#indexTimer = undefined;
      if (!this.table) return;
      if (this.#mayHaveStrays) {
        this.#mayHaveStrays = false;
        await unpublishRemoved(this.table, this.#services);
      }
      await publishDirectory(this.table, this.#services);
    };
    this.#indexTimer ??= setTimeout(() => this.#queue(update), 200 + 6 * (this.table?.feeds.length ?? 0)).unref();
  }

  #queue(chore: () => Promise<void>): Promise<void> {
    this.#chores = this.#chores
      .then(() => (this.#stopping.signal.aborted ? undefined : chore()))
      .catch((error) => this.#complain(error));
    return this.#chores;
  }

  /** Housekeeping is tried again at every heartbeat, but one complaint is enough. */
  #complain(error: unknown): void {
    const message = messageOf(error);
    if (message !== this.#lastComplaint && !this.#stopping.signal.aborted) log(message);
    this.#lastComplaint = message;
  }
}
