import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseXml } from "@rgrove/parse-xml";
import { onTestFinished, vi } from "vitest";
import { homeAt } from "../../src/base/home.ts";
import { readTable } from "../../src/definition/folder.ts";
import { formatMistake } from "../../src/model/place.ts";
import { refresh } from "../../src/refresh/refresh.ts";
import { openWorkers } from "../../src/refresh/services.ts";
import { SharedReads } from "../../src/sources/shared-reads.ts";
import { Database } from "../../src/store/database.ts";
import { feedState } from "../../src/store/feeds.ts";
import { command, startDaemon } from "./commands.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const BIN = join(ROOT, "dist/cli/main.js");

/** Shared by a file's tests, since a thread takes a while to start. */
export const workers = openWorkers(homeAt("."), "http://127.0.0.1:8480/");

/** A home folder for one test. `feeds` is what stands inside `<feeds>` in config/feeds.xml. */
export function makeHome(feeds?: string, files = {}) {
  const paths = homeAt(mkdtempSync(join(tmpdir(), "infoscraper-")));
  onTestFinished(() => rmSync(paths.root, { recursive: true, force: true }));

  const home = {
    ...paths,
    write(path, content) {
      mkdirSync(dirname(join(paths.root, path)), { recursive: true });
      writeFileSync(join(paths.root, path), content);
    },
    read: (path) => readFileSync(join(paths.root, path), "utf8"),
    has: (path) => existsSync(join(paths.root, path)),
    define: (text) => home.write("config/feeds.xml", `<feeds timezone="UTC">\n${text}\n</feeds>\n`),

    /** Refreshes every feed in this process, and gives the log's lines. */
    async refresh() {
      const table = readTable(paths);
      if (table.mistakes.length > 0) throw new Error(table.mistakes.map(formatMistake).join("\n"));
      const services = { ...workers, home: paths, db: new Database(paths.data) };
      const reads = new SharedReads(table.feeds, paths.data);
      try {
        const one = (feed) => refresh(feed, services, reads).finally(() => reads.leave(feed));
        return (await Promise.all(table.feeds.map(one))).map(({ line }) => line).join("\n");
      } finally {
        services.db.close();
      }
    },
    state(id = "f") {
      const db = new Database(paths.data);
      onTestFinished(() => db.close());
      return feedState(db, id);
    },
    /** Runs a statement on the database, and gives its rows if it has any. */
    sql(statement) {
      const db = new Database(paths.data);
      try {
        return /^\s*SELECT/.test(statement) ? db.all(statement) : void db.run(statement);
      } finally {
        db.close();
      }
    },

    items: (id = "f") => (home.has(`feeds/${id}.xml`) ? itemsOf(home.read(`feeds/${id}.xml`)) : []),
    titles: (id = "f") => home.items(id).map(({ title }) => title),
    /** The text of every published file. */
    published() {
      const entries = readdirSync(paths.feeds, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      return entries.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8")).join("\n");
    },

    cli: (line: string | string[], { env = {} } = {}) => command(paths.root, line, env),
    daemon: (settings = {}) => startDaemon(paths, settings),

    /** Runs the built program to its end, for tests of the process: its input, signals and Node's own variables. */
    async program(args: string | string[], { env = {}, input = "" } = {}) {
      const process = home.spawn(args, env);
      process.child.stdin.end(input);
      const [status] = await process.ended;
      return { status, stdout: process.stdout, stderr: process.stderr };
    },
    spawn: (args: string | string[], env = {}) =>
      start(process.execPath, [BIN, ...(Array.isArray(args) ? args : args.split(" "))], { cwd: paths.root, env }),
    /** Starts the built daemon, and waits until it has read the config files. */
    async programDaemon(env = {}) {
      const daemon = home.spawn("start", env);
      await until(() => daemon.stdout.includes("InfoScraper is at") || daemon.stderr.includes("served"));
      return daemon;
    },
  };
  if (feeds !== undefined) home.define(feeds);
  for (const [path, content] of Object.entries(files)) home.write(path, content);
  return home;
}

/** A program that is killed when the test ends, if not before. Its output grows as it runs. */
export function start(program, args, { cwd = ROOT, env = {} } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, INFOSCRAPER_HOME: "", ...env } });
  const running = {
    child,
    stdout: "",
    stderr: "",
    ended: once(child, "close"),
    async stop(signal: NodeJS.Signals = "SIGINT") {
      child.kill(signal);
      return (await running.ended)[0];
    },
  };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      running[stream] += text;
    });
  }
  onTestFinished(async () => void (await running.stop("SIGKILL")));
  return running;
}

/** An RSS file's items, by a parser that refuses whatever is not well-formed. */
export function itemsOf(xml) {
  const named = (parent, name) => parent.children.filter((child) => child.name === name);
  return named(named(parseXml(xml).root, "channel")[0], "item").map((item) => {
    const [title, link, description, guid, date, author] = [
      "title",
      "link",
      "description",
      "guid",
      "pubDate",
      "dc:creator",
    ].map((name) => named(item, name)[0]?.text);
    const categories = named(item, "category").map(({ text }) => text);
    return {
      title,
      link,
      description,
      guid,
      date: new Date(date).toISOString(),
      author,
      categories,
      enclosure: named(item, "enclosure")[0]?.attributes,
    };
  });
}

/** Waits for the condition, and gives its value. Vitest's own helper would move a clock that a test has set. */
export async function until(condition) {
  for (const start = performance.now(); performance.now() - start < 40_000; await sleep(25)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Never came true: ${condition}`);
}

/** Sets the clock for the rest of the test. Timers still run in real time. */
export function setClock(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(time) });
  onTestFinished(() => void vi.useRealTimers());
}
