import { parentPort, workerData } from "node:worker_threads";
import { Database } from "../store/database.ts";
import { answerSearch } from "./search.ts";
import { type Catalogue, serve } from "./server.ts";

const { home, server } = workerData;
let catalogue: Catalogue = workerData.catalogue;
let db: Database | undefined;

parentPort?.on("message", (latest: Catalogue) => {
  catalogue = latest;
});
await serve(home.feeds, server, {
  catalogue: () => catalogue,
  search(parameters) {
    db ??= new Database(home.data);
    return answerSearch(db, catalogue.zones, parameters);
  },
});
parentPort?.postMessage("listening");
