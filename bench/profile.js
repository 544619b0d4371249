/** Where the CPU time of a refresh goes. A plain run gives each thread's time, and a profiled run each step's share of it. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, CSS, feedsOf, makeHome, measure, measureAnyway, median, pagesIn, run, startServer } from "./harness.js";

const [saved] = process.argv.slice(2);
const files = saved && pagesIn(saved);
const PAGES = files ? files.length - 1 : 200;
const REPEATS = Number(process.env.REPEATS ?? 5);

const STORE = "keys, SQLite and the lock";
/** A query's time shows as the own time of the method that makes it. */
const QUERY = /^(?:get|all|column|run) file.*main/;

/** A sample belongs to the innermost of these functions or modules that is on its stack. */
const STEPS = {
  "fetching and decoding": /^(?:fetchPage|exchange|toDocument) |node:(?:_?http|net|internal\/stream_base)/,
  "parsing the page": /^parsePage /,
  patterns: /^runPatterns /,
  detection: /^mainList /,
  "inferring fields": /^(?:inferFields|infer) /,
  "readable descriptions": /^inferDescriptions /,
  "dates, and what identifies items": /^(?:allFields|itemOf) /,
  cleaning: /^refine /,
  [STORE]: /^(?:commit|rowsOf|tryLock|storedItem|entriesAmong|knownItemsOf) |better-sqlite3/,
  "writing RSS and HTML": /^(?:writeFeed|footprintOf) /,
  "messages between threads": /^postMessage |messageport/,
  "garbage collection": /^\(garbage collector\)/,
};
const OTHER = "the config, the schedule, the log and the rest";
const BACKGROUND = "V8's own threads, mostly compiling";

function sharesIn(file) {
  const { nodes, samples } = JSON.parse(readFileSync(file, "utf8"));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const stepOf = new Map();
  const visit = ({ id, callFrame: { functionName, url }, children = [] }, outer) => {
    const step = Object.keys(STEPS).find((name) => STEPS[name].test(`${functionName} ${url}`)) ?? outer;
    if (functionName !== "(idle)") stepOf.set(id, QUERY.test(`${functionName} ${url}`) ? STORE : step);
    for (const child of children) visit(byId.get(child), step);
  };
  visit(nodes[0], OTHER);
  const busy = samples.flatMap((id) => stepOf.get(id) ?? []);
  return (step) => busy.filter((each) => each === step).length / busy.length;
}

const server = await startServer();
if (files) await server.setFiles(files);

async function probe(patterns, added, count, isProfiled) {
  const home = makeHome(feedsOf(count, (site) => `<web url="${server.address}/${site}"/>${patterns}`));
  await server.setNewest(1000);
  if (added) run(home, ": 50 new");
  await server.setNewest(1000 + added);
  const folder = join(home, "profiles");
  const flags = isProfiled ? ["--cpu-prof", `--cpu-prof-dir=${folder}`] : [];
  const preload = `--import=${import.meta.resolve("./probe.js")}`;
  // Some saved pages have no list.
  const { stdout } = (files ? measureAnyway : measure)(process.execPath, ...flags, preload, BIN, "run", "--home", home);
  if (!isProfiled) return JSON.parse(stdout);
  const [main, worker] = readdirSync(folder).sort();
  return { main: sharesIn(join(folder, main)), worker: sharesIn(join(folder, worker)) };
}

async function costsOf(patterns, added, count) {
  const [times, shares] = [await probe(patterns, added, count, false), await probe(patterns, added, count, true)];
  return (step) =>
    step === BACKGROUND ? times.background : times.main * shares.main(step) + times.worker * shares.worker(step);
}

const table = {};
const GENERATED = [
  ["one new", CSS, 1],
  ["all new, css", CSS, 0],
  ["all new, auto", "", 0],
];
for (const [name, patterns, added] of files ? [["all new, auto", "", 0]] : GENERATED) {
  const runs = [];
  while (runs.length < REPEATS)
    runs.push([await costsOf(patterns, added, PAGES + 1), await costsOf(patterns, added, 1)]);
  for (const step of [...Object.keys(STEPS), OTHER, BACKGROUND]) {
    const time = median(runs.map(([all, start]) => (all(step) - start(step)) / PAGES));
    table[step] = { ...table[step], [name]: Number(time.toFixed(1)) };
  }
}
console.table(table);
server.stop();
