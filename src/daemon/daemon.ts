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
import { keepLastGood, mistakesOf, publishDirectory, reportMistakes, unpublishRemoved } from "../refresh/overview.ts";
import { hasOutdatedPages, publish } from "../refresh/publish.ts";
import { followRenames } from "../refresh/renames.ts";
import { openServices, type Services, stopWorkers } from "../refresh/services.ts";
import { tidyUp, updateSearch } from "../refresh/upkeep.ts";
import { messageMasker } from "../secrets/mask.ts";
import { withLock } from "../store/lock.ts";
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

/** The jobs of one queue run one after another. Upkeep can take long, and so has a queue of its own. */
type Queue = "chores" | "upkeep";

/** Keeps a home folder's feeds fresh and served until it is stopped. */
export class Daemon {
  readonly listener: Listener;
  table: RunningTable | undefined;
  readonly #stopping = new AbortController();
  readonly #services: Services;
  readonly #scheduler: Scheduler;
  readonly #queues = { chores: Promise.resolve(), upkeep: Promise.resolve() };
  /** The jobs that will run soon. */
  readonly #planned = new Set<unknown>();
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
        if (wasRemoved) void this.#queue("chores", this.#unpublishRemoved);
        this.#soon("upkeep", this.#keepUp, UPKEEP_DELAY);
        this.#updateIndexSoon();
      },
      onError: (error) => this.#complain(error),
    });
    this.listener = new Listener(home, this.#services.db, settings.mostFeedsOnOneThread);
  }

  async start(): Promise<void> {
    // Not a cron task: after the clock is set back, that would wait until it had caught up again.
    const heartbeat = setInterval(() => this.#queue("chores", () => this.#catchUp()), this.settings.heartbeat);
    this.#stopping.signal.addEventListener("abort", () => clearInterval(heartbeat));
    await this.#queue("chores", () => this.#catchUp());
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#watcher?.close();
    await Promise.all([stopWorkers(this.#services), this.#scheduler.settled(), ...Object.values(this.#queues)]);
    await this.listener.close();
    this.#services.db.close();
  }

  /** Deals with whatever has happened: an edit, a sleep, a clock that was set, a deleted feeds/, a port that came free. */
  async #catchUp(): Promise<void> {
    this.#watcher ??= watchConfig(this.home, () => this.#queue("chores", () => this.#catchUp()));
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
    this.#soon("upkeep", this.#keepUp, UPKEEP_DELAY);
    if (!isEdited && !isWiped) return;

    reportMistakes(table, this.#services);
    this.#scheduler.tick();
    this.#updateIndexSoon();
    void this.#queue("chores", this.#unpublishRemoved);
    if (isWiped || isStarting) void this.#queue("chores", () => this.#rebuild(table, isWiped));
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
    for (const mistake of mistakesOf(this.table)) log(mistake);
    log(`config/ defines ${count(this.table.feeds.length, "feed")}`);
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

  readonly #unpublishRemoved = async () => this.table && unpublishRemoved(this.table, this.#services);
  readonly #writeIndex = async () => this.table && publishDirectory(this.table, this.#services);

  readonly #keepUp = async () => {
    await updateSearch(this.#services.db, this.#stopping.signal);
    const { table, time } = this.#tidied;
    if (!table || Math.abs(Date.now() - time) < HOUR) return;
    this.#tidied.time = Date.now();
    await tidyUp(table, this.#services, this.#stopping.signal);
  };

  /** The index costs more as feeds grow in number, so it is then written less often, and never as part of a refresh. */
  #updateIndexSoon(): void {
    this.#soon("chores", this.#writeIndex, 200 + 6 * (this.table?.feeds.length ?? 0));
  }

  /** Runs the job once after the delay, however often it is asked for until then. */
  #soon(queue: Queue, job: () => Promise<void>, delay: number): void {
    if (this.#planned.has(job)) return;
    this.#planned.add(job);
    const begin = () => {
      this.#planned.delete(job);
      return job();
    };
    setTimeout(() => this.#queue(queue, begin), delay).unref();
  }

  #queue(queue: Queue, job: () => Promise<void>): Promise<void> {
    this.#queues[queue] = this.#queues[queue]
      .then(() => (this.#stopping.signal.aborted ? undefined : job()))
      .catch((error) => this.#complain(error));
    return this.#queues[queue];
  }

  /** A job is tried again at every heartbeat, but one complaint is enough. */
  #complain(error: unknown): void {
    const message = messageOf(error);
    if (message !== this.#lastComplaint && !this.#stopping.signal.aborted) log(message);
    this.#lastComplaint = message;
  }
}
