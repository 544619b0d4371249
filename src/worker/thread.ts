import { Console } from "node:console";
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../base/errors.ts";
import { jobs } from "./jobs.ts";
import { Watch } from "./watch.ts";

// What a script prints must not get into a command's results.
globalThis.console = new Console(process.stderr);

const watch = new Watch(workerData);

parentPort?.on("message", async ({ name, task }: { name: keyof typeof jobs; task: never }) => {
  let reply: { result: unknown } | { error: string };
  try {
    reply = { result: await jobs[name](task, watch) };
  } catch (error) {
    reply = { error: messageOf(error) };
  }
  watch.stop();
  parentPort?.postMessage(reply);
});
