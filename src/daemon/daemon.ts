import { setMaxListeners } from "node:events";
import { existsSync, type FSWatcher } from "node:fs";
import { join } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { count, log, maskLogs } from "../base/log.ts";
import { HOUR } from "../base/time.ts";
import { type RunningTable, readRunningTable } from "../definition/last-good.ts";
import { DEFAULT_SERVER } from "../definition/server.ts";
import type { Table } from "../model/index.ts";
import { formatMistake } from "../model/place.ts";
import { keepLastGood, publishDirectory, reportMistakes, unpublishRemoved } from "../refresh/overview.ts";
import { hasOutdatedPages, publish } from "../refresh/publish.ts";
import { followRenames } from "../refresh/renames.ts";
import { openServices, type Services, stopWorkers } from "../refresh/services.ts";
import { tidyUp, updateSearch } from "../refresh/upkeep.ts";
import { messageMasker } from "../secrets/mask.ts";
import { withLock } from "../store/lock.ts";
import { Chores } from "./chores.ts";
import { beat } from "./health.ts";
import { Listener } from "./listener.ts";
import { stampOf, watchConfig } from "./reload.ts";
import { Scheduler } from "./scheduler.ts";

export const SETTINGS = {
  /** How often the daemon looks for what no event has told it, in milliseconds. */
  heartbeat: 10_000,
  /** With more feeds, refreshes would keep readers waiting. With fewer, a thread is not worth its memory. */
  mostFeedsOnOneThread: 250,
};

/** Feeds that are refreshed together are indexed for search together. */
const UPKEEP_DELAY = 500;

/** Keeps a home folder's feeds fresh and served until it is stopped. */
export class Daemon {
  readonly listener: Listener;
  table: RunningTable | undefined;
  readonly #stopping = new AbortController();
  readonly #services: Services;
  readonly #scheduler: Scheduler;
  readonly #chores = new Chores(this.#stopping.signal, (error) => this.#complain(error));
  /** Upkeep can take long, and must hold up no other chore. */
  readonly #upkeep = new Chores(this.#stopping.signal, (error) => this.#complain(error));
  #stamp = "";
  #watcher: FSWatcher | undefined;
  /** The definitions whose `retain` is in force, and when it was last applied. */
  #tidied: { table?: Table; time: number } = { time: 0 };
  #lastComplaint = "";

  constructor(
    readonly home: Home,
    readonly settings = SETTINGS,
  ) {
    setMaxListeners(0, this.#stopping.signal);
    this.#services = openServices(home, DEFAULT_SERVER);
    this.#scheduler = new Scheduler(this.#services, this.#stopping.signal, {
      onRefreshed: (wasRemoved) => {
        // A feed that was removed during its refresh has just been published again.
        if (wasRemoved) this.#chores.add(this.#unpublishRemoved);
        this.#upkeep.soon(this.#keepUp, UPKEEP_DELAY);
        this.#updateIndexSoon();
      },
      onError: (error) => this.#complain(error),
    });
    this.listener = new Listener(home, this.#services.db, settings.mostFeedsOnOneThread);
  }

  async start(): Promise<void> {
    // Not a cron task: after the clock is set back, that would wait until it had caught up again.
    const heartbeat = setInterval(() => this.#chores.add(this.#catchUp), this.settings.heartbeat);
    this.#stopping.signal.addEventListener("abort", () => clearInterval(heartbeat));
    this.#chores.add(this.#catchUp);
    await this.#chores.settled;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#watcher?.close();
    const underWay = [this.#scheduler.settled(), this.#chores.settled, this.#upkeep.settled];
    await Promise.all([stopWorkers(this.#services), ...underWay]);
    await this.listener.close();
    this.#services.db.close();
  }

  /** Deals with whatever has happened: an edit, a sleep, a clock that was set, a deleted feeds/, a port that came free. */
  readonly #catchUp = async (): Promise<void> => {
    this.#watcher ??= watchConfig(this.home, () => this.#chores.add(this.#catchUp));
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
      this.#tidied = { table, time: 0 };
    }
    this.#stamp = stamp;
    this.#scheduler.tick();
    beat(this.listener.pulse);
    this.#upkeep.soon(this.#keepUp, UPKEEP_DELAY);
    if (!isEdited && !isWiped) return;

    reportMistakes(table, this.#services);
    this.#scheduler.tick();
    this.#updateIndexSoon();
    this.#chores.add(this.#unpublishRemoved);
    if (isWiped || isStarting) this.#chores.add(() => this.#rebuild(table, isWiped));
  };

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
    for (const mistake of this.table.mistakes) log(formatMistake(mistake));
    log(`config/ defines ${count(this.table.feeds.length, "feed")}`);
    keepLastGood(this.table, this.#services);
    return this.table;
  }

  async #rebuild({ feeds }: Table, isWiped: boolean): Promise<void> {
    for (const feed of feeds) {
      if (this.#stopping.signal.aborted) return;
      if (!this.#scheduler.isRunning(feed.id) && (isWiped || hasOutdatedPages(feed, this.#services)))
        await withLock(this.home.data, feed.id, () => publish(feed, this.#services), this.#stopping.signal);
      await pause();
    }
  }

  readonly #unpublishRemoved = () => this.table && unpublishRemoved(this.table, this.#services);
  readonly #writeIndex = () => this.table && publishDirectory(this.table, this.#services);

  readonly #keepUp = async () => {
    await updateSearch(this.#services.db, this.#stopping.signal);
    const { table, time } = this.#tidied;
    if (!table || Math.abs(Date.now() - time) < HOUR) return;
    this.#tidied.time = Date.now();
    await tidyUp(table, this.#services, this.#stopping.signal);
  };

  /** The index costs more as feeds grow in number, so it is then written less often, and never as part of a refresh. */
  #updateIndexSoon(): void {
    this.#chores.soon(this.#writeIndex, 200 + 6 * (this.table?.feeds.length ?? 0));
  }

  /** A chore is tried again at every heartbeat, but one complaint is enough. */
  #complain(error: unknown): void {
    const message = messageOf(error);
    if (message !== this.#lastComplaint && !this.#stopping.signal.aborted) log(message);
    this.#lastComplaint = message;
  }
}
