import { totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { messageOf } from "../base/errors.ts";
import { packageFile } from "../base/package.ts";
import { conditionsOf } from "../model/conditions.ts";
import type { Feed } from "../model/index.ts";
import { LIMITS, MB, megabytes } from "../model/limits.ts";
import { countThread, readClocks, TICK } from "./clocks.ts";
import { Deadline, type Overrun, type TimeLimits } from "./deadline.ts";
import type { Jobs } from "./thread.ts";

const THREAD = packageFile("dist/worker/thread.js");

const MOST_THREADS = 8;
/**
 * A job is slow after this many milliseconds. A new thread is slow at first too, so with less each would start the
 * next.
 */
const SLOW = 400;
const IDLE = 10_000;

/** A worker that reaches its own limit fails alone, while one that fills the machine has the daemon killed. */
const HEAP = Math.min(LIMITS.workerBytes, 0.75 * Math.min(totalmem(), process.constrainedMemory() || Infinity));

interface Job {
  message: { name: keyof Jobs; task: unknown };
  /** The feed that it runs for. */
  feed: Pick<Feed, "id" | "place"> & Partial<Pick<Feed, "rules">>;
  resolve(result: never): void;
  reject(error: Error): void;
}

interface Thread {
  worker: Worker;
  deadline: Deadline;
  job?: Job;
  idleTimer?: NodeJS.Timeout;
}

/** Worker threads. One does all the work while jobs are quick. More start while all are busy with slow jobs. */
export class Pool {
  readonly #threads = new Set<Thread>();
  readonly #queue: Job[] = [];
  #ticker: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** A pool that `staysWarm` keeps its last thread: starting one and compiling its code costs more than most jobs. */
  constructor(
    readonly staysWarm: boolean,
    readonly limits: TimeLimits = LIMITS,
  ) {}

  run<Name extends keyof Jobs>(
    name: Name,
    task: Parameters<Jobs[Name]>[0],
    feed: Job["feed"],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.#isClosed) throw new Error("it was stopped.");
      this.#queue.push({ message: { name, task }, feed, resolve, reject });
      this.#dispatch();
    });
  }

  /** Starts a thread ahead of its first job, so that it loads while the source is read. */
  warmUp(): void {
    if (this.#threads.size === 0) this.#spawn();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const job of this.#queue.splice(0)) job.reject(new Error("it was stopped."));
    await Promise.all([...this.#threads].map((thread) => this.#retire(thread, "it was stopped.")));
  }

  #dispatch(): void {
    while (this.#queue.length > 0) {
      const threads = [...this.#threads];
      const mayGrow = threads.length < MOST_THREADS && threads.every(({ deadline }) => deadline.spent > SLOW);
      const thread = threads.find(({ job }) => !job) ?? (mayGrow ? this.#spawn() : undefined);
      if (!thread) break;
      clearTimeout(thread.idleTimer);
      thread.job = this.#queue.shift();
      thread.worker.postMessage(thread.job?.message);
    }
    if ([...this.#threads].some(({ job }) => job)) this.#ticker ??= setTimeout(() => this.#enforceDeadlines(), TICK);
  }

  #enforceDeadlines(): void {
    this.#ticker = undefined;
    const clocks = readClocks();
    for (const thread of this.#threads) {
      const overrun = thread.deadline.check(clocks);
      if (overrun && thread.job) void this.#retire(thread, whyStopped(overrun, thread.job));
    }
    this.#dispatch();
  }

  #spawn(): Thread {
    const deadline = new Deadline(this.limits);
    const worker = new Worker(THREAD, {
      workerData: { limits: this.limits, buffer: deadline.buffer },
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: Math.round(HEAP / MB) },
    });
    countThread(worker);
    const thread: Thread = { worker, deadline };
    worker.on("message", (reply: { result: never; error?: string }) => {
      const { job } = thread;
      thread.job = undefined;
      thread.idleTimer = setTimeout(() => this.#onIdle(thread), IDLE).unref();
      if (reply.error === undefined) job?.resolve(reply.result);
      else job?.reject(new Error(reply.error));
      this.#dispatch();
    });
    worker.on("error", (error) => this.#retire(thread, whyFailed(error)));
    worker.on("exit", () => this.#retire(thread, "a script ended its worker. Remove the call of process.exit."));
    // The ticker keeps the process alive while there is a job, and an idle thread must not.
    worker.unref();
    this.#threads.add(thread);
    return thread;
  }

  #onIdle(thread: Thread): void {
    if (!this.staysWarm || this.#threads.size > 1) void this.#retire(thread, "");
  }

  async #retire(thread: Thread, reason: string): Promise<void> {
    if (!this.#threads.delete(thread)) return;
    clearTimeout(thread.idleTimer);
    thread.job?.reject(new Error(reason));
    thread.job = undefined;
    this.#dispatch();
    await thread.worker.terminate();
  }
}

const TOO_MUCH =
  "It is too large or too tangled: use the address of a smaller page, or narrow it with <section start end>.";

function whyFailed(error: NodeJS.ErrnoException): string {
  if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") return `its worker failed: ${messageOf(error)}`;
  return `it needed more than the limit of ${megabytes(HEAP)} of memory and was stopped. ${TOO_MUCH}`;
}

function whyStopped({ seconds, line, inScript }: Overrun, { feed, message }: Job): string {
  const { rules } = feed;
  // A rule may stand in the <everywhere> of another file.
  const isOfRules = rules && (message.name === "refine" || message.name === "announce");
  const all = isOfRules ? [...rules.scripts, ...conditionsOf(rules), ...rules.keywords] : [];
  const { place } = all.findLast((rule) => rule.place.line === line) ?? feed;
  if (inScript)
    return `the script at ${place.file}:${line} ran for the limit of ${seconds} s and was stopped. Look for an endless loop, or a request without a time-out.`;
  if (!line) return `reading it took the limit of ${seconds} s and was stopped. ${TOO_MUCH}`;
  return `the pattern at ${place.file}:${line} ran for the limit of ${seconds} s and was stopped. A chain of ".*?" that no longer matches does this; try \`infoscraper preview <ID> --explain\`.`;
}
