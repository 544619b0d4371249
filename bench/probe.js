/** Preloaded into the program: lets a profiler into its workers, and prints the CPU time of its threads, in ms. */
import { readdirSync, readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import threads from "node:worker_threads";

const execArgv = process.execArgv.filter((flag) => flag.startsWith("--cpu-prof"));
threads.Worker = class extends threads.Worker {
  constructor(file, options) {
    super(file, { ...options, execArgv });
  }
};
syncBuiltinESMExports();

process.on("exit", () => {
  const timeOf = (id) => Number.parseInt(readFileSync(`/proc/self/task/${id}/schedstat`, "utf8"), 10) / 1e6;
  const living = readdirSync("/proc/self/task").reduce((sum, id) => sum + timeOf(id), 0);
  const { user, system } = process.cpuUsage();
  const main = timeOf(process.pid);
  // The worker has ended by now.
  console.log(JSON.stringify({ main, worker: (user + system) / 1000 - living, background: living - main }));
});
