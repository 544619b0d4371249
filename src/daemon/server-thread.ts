import { parentPort, workerData } from "node:worker_threads";
import { Database } from "../store/database.ts";
import { type Catalogue, serve } from "./server.ts";

const { home, server } = workerData;
let catalogue: Catalogue = workerData.catalogue;
let db: Database | undefined;

parentPort?.on("message", (latest: Catalogue) => {
  catalogue = latest;
});
await serve(server, {
  home,
  catalogue: () => catalogue,
  database() {
    db ??= new Database(home.data);
    return db;
  },
});
parentPort?.postMessage("listening");
