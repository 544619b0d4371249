/** CPU per page from fetch to finished files, beside the floor: on generated pages, or on a folder of saved ones. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import {
  BIN,
  CSS,
  feedsOf,
  makeHome,
  measure,
  measureAnyway,
  median,
  pagesIn,
  report,
  run,
  startServer,
} from "./harness.js";

const PAGES = Number(process.env.PAGES ?? 200);
const REPEATS = Number(process.env.REPEATS ?? 3);
const REGEX = `<item start='&lt;article' end='&lt;/article>'><field name="title" regex='class="title">(.*?)&lt;/h2>'/><field name="link" regex='href="(.*?)"'/><field name="date" regex='datetime="(.*?)"'/></item>`;
const FOLLOW = '<item css="p"><follow/></item>';

const { values, positionals } = parseArgs({ options: { articles: { type: "boolean" } }, allowPositionals: true });
const server = await startServer();
Object.assign(process.env, { http_proxy: server.address, https_proxy: server.address, no_proxy: "127.0.0.1" });

/** Start-up is taken off by subtracting the same job on one page. */
async function perPage(job, count) {
  const times = [];
  while (times.length < REPEATS) times.push(((await job(count)) - (await job(1))) / (count - 1));
  return median(times);
}

async function compare(count, jobs) {
  let floor;
  for (const [name, job] of Object.entries({ "floor: node:http and parse5": parsing, ...jobs })) {
    const time = await perPage(job, count);
    floor ??= time;
    report(name, `${time.toFixed(1).padStart(5)} ms  ${(time / floor).toFixed(2)} × floor`);
  }
}

const script = (program, name) => (count) =>
  measure(program, join(import.meta.dirname, name), server.address, count).cpu;
const parsing = script(process.execPath, "floor.js");
const web = (path) => `<web url="${server.address}/${path}"/>`;

/** Imports every page, and times either that or the refresh after `added` more posts. */
const refreshing = (patterns, added) => async (count) => {
  const home = makeHome(feedsOf(count, (site) => web(site) + patterns));
  await server.setNewest(1000);
  const first = run(home, ": 50 new");
  if (added === undefined) return first;
  await server.setNewest(1000 + added);
  return run(home, `: ${added} new`);
};

function generatedPages() {
  return compare(PAGES + 1, {
    "the page's bytes are unchanged, with no ETag": refreshing(CSS, 0),
    "one new item, css": refreshing(CSS, 1),
    "one new item, regex": refreshing(REGEX, 1),
    "all 50 items new, css": refreshing(CSS),
    "all 50 items new, auto": refreshing(""),
    ...(existsSync("/usr/share/rss-bridge") && {
      "RSS-Bridge's XPathBridge, which keeps no history": script("php", "rss-bridge.php"),
    }),
  });
}

/** Runs the table. `itemsOf` gives the number of a feed's new items, or 0 if anything went wrong with it. */
function attempt(table) {
  const { cpu, stderr } = measureAnyway(process.execPath, BIN, "run", "--home", makeHome(table));
  const success = (site) => new RegExp(`\\bf${site}: (\\d+) new(?!.*(?:could not|not known|ends at))`);
  return { cpu, stderr, itemsOf: (site) => Number(success(site).exec(stderr)?.[1] ?? 0) };
}

const articles = (first, count) => web(`${first}?links=${count}`) + FOLLOW;

function importLists(count) {
  const { cpu, stderr, itemsOf } = attempt(feedsOf(count, web));
  for (let site = 0; site < count; site++) if (!itemsOf(site)) throw new Error(`f${site} failed:\n${stderr}`);
  return cpu;
}

function importArticles(count) {
  const { cpu, stderr, itemsOf } = attempt(feedsOf(1, () => articles(0, count), `keep="${count}"`));
  if (itemsOf(0) !== count) throw new Error(`expected ${count} articles, got:\n${stderr}`);
  return cpu;
}

/** A first run, with a feed for each file, finds those that can be read. Only they are timed, in the floor too. */
async function savedPages(folder, areArticles) {
  const files = pagesIn(folder);
  await server.setFiles(files);
  const { itemsOf } = attempt(feedsOf(files.length, areArticles ? (site) => articles(site, 1) : web));
  const readable = files.filter((_, site) => itemsOf(site) > 0);
  if (readable.length < 2) throw new Error(`${folder} needs at least two .html files that can be read.`);
  report(`files that show ${areArticles ? "an article" : "a list"}`, `${readable.length} of ${files.length}`);
  await server.setFiles(readable);
  await compare(
    readable.length,
    areArticles ? { "articles through <follow/>": importArticles } : { "no patterns, all new": importLists },
  );
}

const [folder] = positionals;
await (folder ? savedPages(folder, values.articles) : generatedPages());
server.stop();
