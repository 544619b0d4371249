import { parentPort, workerData } from "node:worker_threads";
import { serve } from "./server.ts";

await serve(workerData.folder, workerData.server);
parentPort?.postMessage("listening");
