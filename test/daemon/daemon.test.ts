import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { TABLE_TITLES } from "../../src/model/state.ts";
import { refresh } from "../../src/refresh/refresh.ts";
import { closeServices, openServices } from "../../src/refresh/services.ts";
import { SharedReads } from "../../src/sources/shared-reads.ts";
import { shortenTimeouts } from "../support/commands.ts";
import { itemsOf, makeHome, setClock, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { ITEM } from "../support/watched-site.ts";
import { listOf, startSite } from "../support/web.ts";

async function setUp() {
  const [site, port, home] = [await startSite({ "*": listOf("A", "B") }), await freePort(), makeHome()];
  const feed = (id, attributes = 'schedule="0 0 1 1 *"', body = ITEM) =>
    `<feed id="${id}" ${attributes}><web url="${site.url}/${id}"/>${body}</feed>`;
  const define = (...feeds) => home.define(`<server port="${port}"/>${feeds.join("\n")}`);
  return { site, home, feed, define, address: `http://127.0.0.1:${port}/` };
}

test("it refreshes on schedule, serves, logs a line per refresh, refuses a second daemon, and stops cleanly", async () => {
  const { site, home, feed, define, address } = await setUp();
  define(feed("f", 'schedule="* * * * * *"'));
  const daemon = await home.programDaemon();
  await until(() => home.titles().length === 2);
  shortenTimeouts(0);
  expect(await home.cli("start")).toMatchObject({ status: 1, stderr: expect.stringContaining("already running") });
  site.pages["*"] = listOf("C", "A");
  await until(() => home.titles().length === 3);
  expect(daemon.stdout).toContain(`${address}f.xml`);
  expect(itemsOf(await (await fetch(`${address}f.xml`)).text())).toHaveLength(3);
  await until(async () => (await (await fetch(address)).text()).includes('<td class="number wide">3<'));

  const asked = site.requests.length;
  site.pages["*"] = () => {};
  await until(() => site.requests.length > asked);
  expect(await daemon.stop("SIGTERM")).toBe(0);
  expect(daemon.stderr).toMatch(/^\S+Z f: 1 new, 3 items, \d+\.\d s$/m);
  expect(home.state().error).toBeNull();
});

test("it follows edits, keeps a feed's last good definition, and unpublishes only while there is no mistake", async () => {
  const { site, home, feed, define } = await setUp();
  const often = 'schedule="* * * * * *"';
  define(feed("f", often), feed("g"));
  await home.daemon();
  await until(() => home.titles("g").length === 2);

  define(feed("f", often, "<iten/>"), feed("h"));
  await until(() => home.titles("h").length === 2);
  site.pages["*"] = listOf("C", "A");
  await until(() => home.titles("f").length === 3);
  expect(home.has("feeds/g.xml")).toBe(true);
  expect(home.items("status")).toMatchObject([{ description: expect.stringContaining("config/feeds.xml:2") }]);

  define(feed("f", often), feed("h", undefined, `${ITEM}<exclude>B</exclude>`));
  await until(() => !home.has("feeds/g.xml") && home.titles("h").join() === "C,A");
  expect(home.titles("status")).toEqual([TABLE_TITLES.recovery, TABLE_TITLES.onset]);

  define(feed("g"));
  await until(() => home.titles("g").join() === "C,A,B");
});

test("feeds that are removed are not published, whether their refresh is waiting or under way", async () => {
  const { site, home, feed, define } = await setUp();
  const held = [];
  site.pages["*"] = (_request, response) => held.push(response);
  const ids = Array.from({ length: 30 }, (_, n) => `f${n}`);
  define(...ids.map((id) => feed(id)));
  const daemon = await home.daemon();
  await until(() => held.length === 4);

  define(feed("f0"));
  await until(() => daemon.stderr.includes("defines 1 feed"));
  site.pages["*"] = listOf("A");
  for (const response of held) response.setHeader("content-type", "text/html").end(listOf("A"));
  await until(() => daemon.stderr.match(/unpublished/g)?.length >= 7);
  expect(ids.filter((id) => home.has(`feeds/${id}.xml`))).toEqual(["f0"]);
  expect(site.requests).toHaveLength(8);
});

test("a slow host holds back no other", async () => {
  const { home, feed, define } = await setUp();
  const slow = await startSite({ "*": () => {} });
  define(
    ...Array.from({ length: 40 }, (_, n) => `<feed id="slow${n}"><web url="${slow.url}/${n}"/></feed>`),
    feed("f"),
  );
  await home.daemon();
  await until(() => home.titles().length === 2 && slow.requests.length >= 4);
  expect(slow.requests).toHaveLength(4);
});

test("with many feeds the server answers while the daemon is held up, and it still answers when they are few", async () => {
  const { home, feed, define, address } = await setUp();
  define(feed("f"), feed("g"));
  const daemon = await home.daemon({ mostFeedsOnOneThread: 1 });
  await until(() => home.has("feeds/f.xml") && home.has("feeds/g.xml"));

  // This holds up the thread that the daemon runs on.
  const reader = `http.get("${address}f.xml", (response) => response.pipe(process.stdout))`;
  expect(itemsOf(execFileSync(process.execPath, ["-e", reader], { encoding: "utf8", timeout: 30_000 }))).toHaveLength(
    2,
  );

  define(feed("f"));
  await until(() => daemon.stderr.includes("unpublished"));
  expect(itemsOf(await (await fetch(`${address}f.xml`)).text())).toHaveLength(2);
});

test("a port in use is named, the feeds are still written, and they are served once it is free", async () => {
  const { site, home, feed } = await setUp();
  const { port } = site.server.address();
  home.define(`<server port="${port}"/>${feed("f")}`);
  const daemon = await home.daemon({ heartbeat: 100 });
  await until(() => home.titles().length === 2);
  expect(daemon.stderr).toContain("it is in use");

  site.server.close().closeAllConnections();
  await until(() => daemon.stderr.includes(`is served on 127.0.0.1:${port}`));
  expect(itemsOf(await (await fetch(`${site.url}/f.xml`)).text())).toHaveLength(2);
});

describe("time", () => {
  async function runningAt(time) {
    const scene = await setUp();
    scene.define(scene.feed("f", 'schedule="0 * * * *"'));
    const start = () => scene.home.daemon({ heartbeat: 50 });
    setClock(time);
    let daemon = await start();
    const ranAt = (when) => until(() => scene.home.state()?.lastRun === Date.parse(when));
    await ranAt(time);
    const restart = async () => {
      await daemon.stop();
      daemon = await start();
    };
    return { ...scene, ranAt, restart };
  }

  test("a restart runs nothing that is not due, and makes up a missed run once", async () => {
    const { site, ranAt, restart } = await runningAt("2030-01-01T00:10Z");
    await restart();
    await sleep(200);
    expect(site.requests).toHaveLength(1);
    setClock("2030-01-01T05:10Z");
    await restart();
    await ranAt("2030-01-01T05:10Z");
    await sleep(200);
    expect(site.requests).toHaveLength(2);
  });

  test.each([
    ["a week asleep", "2030-01-08T00:10Z"],
    ["a clock that is set back", "2020-01-01T00:10Z"],
  ])("after %s it runs once, and then on schedule", async (_, time) => {
    const { site, home, ranAt } = await runningAt("2030-01-01T00:10Z");
    setClock(time);
    await ranAt(time);
    await sleep(200);
    expect([site.requests.length, home.state().nextRun]).toEqual([2, Date.parse(time) + 50 * 60_000]);
  });

  test("a deleted feeds/ is rebuilt from the database", async () => {
    const { site, home } = await runningAt("2030-01-01T00:10Z");
    const file = home.read("feeds/f.xml");
    rmSync(home.feeds, { recursive: true });
    await until(() => home.has("feeds/f.xml") && home.has("feeds/index.html"));
    expect([home.read("feeds/f.xml"), site.requests.length]).toEqual([file, 1]);
  });
});

describe("a renamed feed", () => {
  const feed = (id) => `<feed id="${id}"><file path="page.html"/><item css="li"/></feed>`;
  const PAGE = { "config/page.html": listOf("One", "Two", "Three") };

  test("the daemon follows an id that is retyped in any editor", async () => {
    const server = `<server port="${await freePort()}"/>`;
    const home = makeHome(server + feed("old"), PAGE);
    await home.daemon();
    await until(() => home.items("old").length === 3);
    const before = home.items("old");
    home.define(server + feed("new"));
    await until(() => home.has("feeds/new.xml"));
    expect([home.items("new"), home.has("feeds/old.xml")]).toEqual([before, false]);
  });

  test("a refresh that waited through a rename does not start the old id afresh", async () => {
    const home = makeHome(feed("old"), PAGE);
    await home.cli("run");
    const { feeds } = readTable(home);
    home.define(feed("new"));
    await home.cli("run");
    const services = openServices(home, { address: "http://127.0.0.1:8480/" });
    await refresh(feeds[0], services, new SharedReads(feeds, home.data));
    await closeServices(services);
    expect(home.sql("SELECT DISTINCT feed FROM items")).toEqual([{ feed: "new" }]);
  });
});
