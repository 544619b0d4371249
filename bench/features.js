/** The wait for each feature through each way in, at its usual size and at ten times that. Name features to run only those. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scrape } from "../dist/index.js";
import { DOCUMENTS } from "./documents.js";
import { BIN, CSS, freePort, makeHome, measure, median, startDaemon, startEditor, startServer } from "./harness.js";

const server = await startServer();
const REPEATS = Number(process.env.REPEATS ?? 3);
const RELEASES = `<item json="$[*]">
  <field name="title" json="$.name"><replace regex="^v" with="Version "/></field>
  <field name="description" json="$.body" format="markdown"/><field name="author" json="$.authors[*]" join=", "/>
</item>`;

/** `body` holds a feed's patterns and rules, and `web` what its source has besides an address. The add page can make one that `isOffered`. */
const FEATURES = {
  list: { document: "list", body: "", isOffered: true },
  fields: { document: "releases", body: RELEASES },
  watch: { document: "terms", body: "<watch/>", isOffered: true },
  price: {
    document: "product",
    body: '<watch/><include field="price" falls="1"/><include field="price" below="9999"/>',
    isOffered: true,
  },
  pdf: { document: "pdf", body: "<watch/>", isOffered: true },
  push: { document: "list", body: `${CSS}<notify url="${server.address}/hook" body='{"text": "$title$ $link$"}'/>` },
  login: {
    document: "list",
    body: CSS,
    query: "&members",
    web: `><login url="${server.address}/login" user="me" password="open sesame"/>`,
  },
  render: { document: "scripted", body: CSS, web: 'render="true">', isOffered: true },
  each: { document: "list", body: CSS, rows: 10 },
};

function feedOf({ document, body, web = ">", query = "", rows }, scale, schedule = "0 0 1 6 *") {
  const source = (more) => `<web url="${server.address}/${document}?${more}${query}" ${web}</web>`;
  const withs = Array.from({ length: rows * scale }, (_, row) => `<with row="${row}"/>`).join("");
  const sources = rows ? `<each>${withs}${source("scale=1&row=$row$")}</each>` : source(`scale=${scale}`);
  return `<feed id="f0" schedule="${schedule}">${sources}${body}</feed>`;
}

let newest = 1000;
const change = () => server.setNewest(++newest);

async function repeated(job) {
  const times = [];
  while (times.length < REPEATS) times.push(await job());
  return Math.round(median(times));
}

function timeCommand(home, words, expected) {
  const { wall, stdout, stderr } = measure(process.execPath, BIN, ...words, "--home", home);
  if (!expected.test(stdout + stderr)) throw new Error(`${words[0]} said: ${stderr}`);
  return wall;
}

const WAYS = {
  preview: (feature, scale) =>
    repeated(() => timeCommand(makeHome(feedOf(feature, scale)), ["preview", "f0", "--json"], /"title"/)),

  "first run": (feature, scale) =>
    repeated(() => timeCommand(makeHome(feedOf(feature, scale)), ["run"], /f0: \d+ new/)),

  async "run, changed"(feature, scale) {
    const home = makeHome(feedOf(feature, scale));
    timeCommand(home, ["run"], /f0: \d+ new/);
    return repeated(async () => {
      await change();
      return timeCommand(home, ["run"], /f0: 1 new/);
    });
  },

  /** The refresh's time, from the tick on which it is due to its line in the log. */
  async "daemon, changed"(feature, scale) {
    const period = feature.rows || feature.web ? 10 : 4;
    const daemon = startDaemon(
      makeHome(`<server port="${await freePort()}"/>${feedOf(feature, scale, `*/${period} * * * * *`)}`),
    );
    const refresh = async () => {
      for (const before = daemon.refreshes; daemon.refreshes === before; ) await sleep(2);
      const time = Date.now() % (period * 1000);
      await change();
      return time;
    };
    await refresh();
    await refresh();
    const time = await repeated(refresh);
    await daemon.stop();
    if (daemon.failures > 0) throw new Error("the daemon's feed failed");
    return time;
  },

  /** The answer to a keystroke, once the source has been fetched. It pushes nothing, and tries one row of an `<each>`. */
  async editor(feature, scale) {
    const home = makeHome(feedOf(feature, scale));
    const saved = readFileSync(join(home, "config/feeds.xml"), "utf8");
    const editor = await startEditor(home);
    let keep = 1000;
    const press = async () => {
      const { wait, answer } = await editor.tryOut(saved.replace("<feed ", `<feed keep="${++keep}" `));
      if (!(answer.result?.shown > 0)) throw new Error(`the editor said: ${JSON.stringify(answer).slice(0, 500)}`);
      return wait;
    };
    await press();
    return repeated(press).finally(editor.stop);
  },

  /** Looking at an address. It offers a list or a watch, and no patterns, rules or logins. */
  async "add page"(feature, scale) {
    if (!feature.isOffered) return undefined;
    const [port, token] = [await freePort(), "a".repeat(32)];
    // The page asks a private host only if a feed names it.
    const daemon = startDaemon(makeHome(`<server port="${port}" add="${token}"/>${feedOf(FEATURES.watch, 1)}`));
    while (daemon.refreshes === 0) await sleep(20);
    const query = new URLSearchParams({ url: `${server.address}/${feature.document}?scale=${scale}` });
    const look = async () => {
      const began = performance.now();
      const page = await (await fetch(`http://127.0.0.1:${port}/${token}/add?${query}`)).text();
      if (!page.includes('name="choice"')) throw new Error(`the add page said: ${page.slice(-500)}`);
      return performance.now() - began;
    };
    return repeated(look).finally(daemon.stop);
  },

  /** It is given the page, so it cannot log in, render or push. */
  async library({ document, body, web, rows }, scale) {
    if (web || rows || body.includes("<notify")) return undefined;
    const page = Buffer.from(DOCUMENTS[document](scale, newest)[1]);
    const once = async () => {
      const began = performance.now();
      const items = await scrape({ page, url: "https://example.org/" }, { definition: body });
      if (items.length === 0) throw new Error("the library gave no item");
      return performance.now() - began;
    };
    await once();
    return repeated(once);
  },
};

console.log(`ms, at the usual size and at ten times that\n\n| feature | ${Object.keys(WAYS).join(" | ")} |`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FEATURES)) {
  const cells = [];
  for (const way of Object.values(WAYS)) {
    const [usual, large] = [await way(FEATURES[name], 1), await way(FEATURES[name], 10)];
    cells.push(usual === undefined ? "" : `${usual}; ${large}`);
  }
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
server.stop();
