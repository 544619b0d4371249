import { parentPort, workerData } from "node:worker_threads";
import { Database } from "../store/database.ts";
import { answerSearch, type Zones } from "./search.ts";
import { serve } from "./server.ts";

const { home, server } = workerData;
let zones: Zones = workerData.zones;
let db: Database | undefined;

parentPort?.on("message", (latest: Zones) => {
  zones = latest;
});
await serve(home.feeds, server, (parameters) => {
  db ??= new Database(home.data);
  return answerSearch(db, zones, parameters);
});
parentPort?.postMessage("listening");
