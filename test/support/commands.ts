/** Commands and the daemon in the test's own process, which is much quicker than starting the built program. */

import { onTestFinished, vi } from "vitest";
import * as logging from "../../src/base/log.ts";
import { runCommand } from "../../src/cli/program.ts";
import { Daemon, SETTINGS } from "../../src/daemon/daemon.ts";
import { Pool } from "../../src/worker/pool.ts";

/** Each command would start worker threads of its own, which takes longer than its work. */
const sharedPool = new Pool(true);

/** Until `release` is called, all pools use the shared one, and what is written to the standard streams is collected. */
function takeOver() {
  const output = { stdout: "", stderr: "" };
  const { run, warmUp } = Pool.prototype;
  const [{ stdout, stderr }, writes] = [process, [process.stdout.write, process.stderr.write]];
  Object.assign(Pool.prototype, { run: (...job) => run.apply(sharedPool, job), warmUp() {} });
  for (const name of ["stdout", "stderr"] as const)
    process[name].write = (text) => {
      output[name] += text;
      return true;
    };
  const release = () => {
    Object.assign(Pool.prototype, { run, warmUp });
    [stdout.write, stderr.write] = writes;
  };
  return { output, release };
}

/** Runs a command line in the folder. Only one can run at a time. */
export async function command(folder: string, line: string | string[], env: Record<string, string> = {}) {
  const [cwd, { output, release }] = [process.cwd(), takeOver()];
  for (const [name, value] of Object.entries({ INFOSCRAPER_HOME: "", ...env })) vi.stubEnv(name, value);
  // A `start` would date the logs of all later tests too.
  vi.spyOn(logging, "dateLogs").mockImplementation(() => {});
  process.chdir(folder);
  try {
    const status = await runCommand(Array.isArray(line) ? line : line.split(" "));
    return { status, ...output };
  } finally {
    release();
    vi.unstubAllEnvs();
    process.chdir(cwd);
  }
}

export async function startDaemon(home, settings) {
  const { output, release } = takeOver();
  const daemon = new Daemon(home, { ...SETTINGS, ...settings });
  let stopped: Promise<void> | undefined;
  const stop = () => {
    stopped ??= daemon.stop().finally(release);
    return stopped;
  };
  onTestFinished(stop);
  await daemon.start();
  return Object.assign(output, { stop });
}

/** Lets the deadlines that `AbortSignal.timeout` sets pass sooner, for the rest of the test. */
export function shortenTimeouts(milliseconds: number) {
  const { timeout } = AbortSignal;
  const spy = vi.spyOn(AbortSignal, "timeout").mockImplementation(() => timeout.call(AbortSignal, milliseconds));
  onTestFinished(() => spy.mockRestore());
}
