import { fork, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { apps } from "../ecosystem.config.js";

export const BIN = join(import.meta.dirname, "../dist/cli/main.js");
export const CSS = '<item css="article.post"/>';

const scratch = mkdtempSync(join(tmpdir(), "infoscraper-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.env.no_proxy = "*";

export async function startServer() {
  const child = fork(join(import.meta.dirname, "server.js"));
  const [port] = await once(child, "message");
  return {
    address: `http://127.0.0.1:${port}`,
    setNewest: (number) => child.send({ newest: number }) && once(child, "message"),
    setFiles: (files) => child.send({ files }) && once(child, "message"),
    stop: () => child.kill(),
  };
}

export function makeHome(table) {
  const home = mkdtempSync(join(scratch, "home-"));
  mkdirSync(join(home, "config"));
  writeFileSync(join(home, "config/feeds.xml"), `<feeds timezone="UTC">${table}</feeds>`);
  return home;
}

export const feedsOf = (count, body, attributes = "") =>
  Array.from({ length: count }, (_, site) => `<feed id="f${site}" ${attributes}>${body(site)}</feed>`).join("\n");

/** Runs a program to its end. Its CPU time, in ms, counts every thread, in user and in kernel mode. */
export function measure(...command) {
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@"';
  const { status, stdout, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], {
    encoding: "utf8",
    maxBuffer: 1e9,
  });
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr.slice(-2000)}`);
  const [wall, user, system] = stderr
    .trim()
    .split("\n")
    .at(-1)
    .split(" ")
    .map((seconds) => seconds * 1000);
  return { cpu: user + system, wall, stdout, stderr };
}

/** Likewise, whatever its exit status. */
export const measureAnyway = (...command) => measure("sh", "-c", '"$@" || true', "sh", ...command);

export const pagesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".html"))
    .map((name) => resolve(folder, name));

/** `run`, which must log `expected` for every feed, so that a failure is never timed as a success. */
export function run(home, expected) {
  const result = measure(process.execPath, BIN, "run", "--home", home);
  const odd = result.stderr
    .trim()
    .split("\n")
    .slice(0, -1)
    .find((line) => !line.includes(expected) && !/ mails$/.test(line));
  if (odd) throw new Error(`expected "${expected}", got "${odd}"`);
  return result.cpu;
}

/** By default with the environment that pm2 gives it. */
export function startDaemon(home, env = apps[0].env) {
  const child = spawn(process.execPath, [BIN, "start", "--home", home], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const proc = (name) => readFileSync(`/proc/${child.pid}/${name}`, "utf8");
  const status = (name) => Number(new RegExp(`${name}:\\s+(\\d+)`).exec(proc("status"))[1]);
  const daemon = {
    refreshes: 0,
    failures: 0,
    megabytes: () => Math.round(status("VmRSS") / 1024),
    peakMegabytes: () => Math.round(status("VmHWM") / 1024),
    threads: () => status("Threads"),
    files: () => readdirSync(`/proc/${child.pid}/fd`).length,
    cpu: () => cpuSoFar(child),
    stop: () => child.kill() && once(child, "exit"),
  };
  child.stderr.setEncoding("utf8").on("data", (text) => {
    daemon.refreshes += text.match(/Z f\d+: /g)?.length ?? 0;
    daemon.failures += text.match(/: failed/g)?.length ?? 0;
  });
  return daemon;
}

/** `tryOut` sends it a text of config/feeds.xml, as a keystroke does. */
export async function startEditor(home) {
  const child = spawn(process.execPath, [BIN, "edit", "--port", await freePort(), "--home", home]);
  const [greeting] = await once(child.stdout, "data");
  const address = new URL("api/trial", /http\S+/.exec(greeting)[0]);
  async function tryOut(text) {
    const body = JSON.stringify({ name: "feeds.xml", text, cursor: 0 });
    const began = performance.now();
    const answer = await (await fetch(address, { method: "POST", headers: { origin: address.origin }, body })).text();
    return { wait: performance.now() - began, answer: JSON.parse(answer) };
  }
  return { tryOut, cpu: () => cpuSoFar(child), stop: () => child.kill() };
}

/** A process's CPU time, of all threads, in ms, which the kernel counts in tens. */
function cpuSoFar({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) * 10;
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export function report(name, figure) {
  console.log(`${name.padEnd(52)} ${figure}`);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** The CPU time that this process spends on the work, in ms. */
export async function cpuOf(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The median of what each measurement gives. They take turns, so that all meet the same state of the machine. */
export async function inTurns(...measurements) {
  const results = measurements.map(() => []);
  for (let turn = 0; turn < 400; turn++)
    for (const [index, measure] of measurements.entries()) results[index].push(await measure());
  return results.map((each) => median(each.slice(100)));
}
