import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readRunningTable, remember } from "../../src/definition/last-good.ts";
import { TABLE_TITLES } from "../../src/model/state.ts";
import { itemsOf, makeHome, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { ITEM } from "../support/watched-site.ts";
import { listOf, startSite } from "../support/web.ts";

const variable = (name) => `\${${name}}`;
const web = (id, title = "1") => `<feed id="${id}" title="${title}"><web url="https://example.org/"/></feed>`;
const broken = (id) => web(id).replace("title", "titel");
const MAILBOX = '<mailbox id="box" host="h" user="u" password="p"/>';
const MAIL = '<feed id="m" title="1"><mail from="news@"/></feed>';

/** Each call of `edit` writes the files that it names, and reads config/ as a new process, or a running daemon, would. */
function setUp(restarts: boolean) {
  const home = makeHome();
  let table: ReturnType<typeof readRunningTable> | undefined;
  const edit = (files = {}) => {
    for (const [name, text] of Object.entries(files)) home.write(`config/${name}.xml`, `<feeds>${text}</feeds>`);
    table = readRunningTable(home, restarts ? undefined : table);
    remember(home, table);
    return { ...table, running: table.feeds.map(({ id, channel }) => id + channel.title).sort() };
  };
  return { home, edit };
}

describe.each([
  ["across restarts", true],
  ["in a running daemon", false],
])("%s", (_, restarts) => {
  test("each feed keeps its own last good definition, however the mistakes follow each other", () => {
    const { home, edit } = setUp(restarts);
    edit({ x: web("a") + web("b"), y: web("c") });
    expect(edit({ x: broken("a") + web("b", "2") }).running).toEqual(["a1", "b2", "c1"]);
    expect(edit({ y: web("c", "2") + web("d") }).running).toEqual(["a1", "b2", "c2", "d1"]);
    expect(edit({ x: "<" }).running).toEqual(["a1", "b2", "c2", "d1"]);
    expect(edit({ y: "<" }).running).toEqual(["a1", "b2", "c2", "d1"]);
    expect(edit({ x: web("a", "3") + broken("b") }).running).toEqual(["a3", "b2", "c2", "d1"]);

    const kept = home.read("data/last-good.json");
    edit();
    expect(home.read("data/last-good.json")).toBe(kept);
    expect(edit({ x: web("a"), y: "" }).past.editions).toHaveLength(1);
  });

  test.each([
    ["its element is misspelt", '<fed id="a"/>'],
    ["its id is missing", web("a").replace('id="a"', "")],
    ["its id is not one", web("A!")],
    ["a rule of its file has a mistake", `<exclude/>${web("a", "2")}`],
  ])("a feed stays when %s", (_, text) => {
    const { edit } = setUp(restarts);
    edit({ x: web("a") });
    expect(edit({ x: text }).running).toEqual(["a1"]);
  });

  test("a feed stays when its mailbox has a mistake, or its file cannot be read", () => {
    const { home, edit } = setUp(restarts);
    edit({ x: MAIL, y: MAILBOX });
    expect(edit({ y: MAILBOX.replace("host", "hots") }).running).toEqual(["m1"]);
    rmSync(join(home.config, "x.xml"));
    mkdirSync(join(home.config, "x.xml"));
    expect(edit().running).toEqual(["m1"]);
  });

  test.each([
    ["from a file without mistakes", web("a")],
    ["beside a mistake", broken("a")],
    ["by a comment, beside a mistake", `${broken("a")}<!-- ${web("b")} -->`],
  ])("a feed that was removed %s does not come back", (_, text) => {
    const { edit } = setUp(restarts);
    edit({ x: web("a") + web("b") });
    expect(edit({ x: text }).running).toEqual(["a1"]);
    expect(edit({ x: "<" }).running).toEqual(["a1"]);
  });

  test("an ill-formed file keeps its <server>, under which no new feed runs", () => {
    const { edit } = setUp(restarts);
    const server = '<server url="https://example.org/"/>';
    const before = edit({ x: server + web("a") });
    expect(edit({ x: `${server}<`, y: MAILBOX + MAIL })).toMatchObject({ running: ["a1"], server: before.server });
  });

  test("a <server> that was edited wrongly lasts until a restart, and its address beyond", () => {
    const { edit } = setUp(restarts);
    const { server, address } = edit({ x: `<server token="old"/>${MAILBOX}${MAIL}` });
    const after = edit({ x: `<server tokn="new"/>${MAILBOX}${MAIL}` });
    expect(after).toMatchObject({ running: ["m1"], address, server: restarts ? undefined : server });
  });

  test.each([
    ["is misspelt", MAIL.replace("<mail", "<mial")],
    ["is removed, but still published", broken("z")],
  ])("nothing is served without a token while a feed's mail %s", (_, text) => {
    const { edit } = setUp(restarts);
    edit({ x: MAILBOX + MAIL + web("a") });
    edit({ x: MAILBOX + text + web("a") });
    expect(edit({ y: '<server host="0.0.0.0"/>' })).toMatchObject({ running: ["a1"], server: undefined });
    expect(edit({ y: '<server host="0.0.0.0" token="0123456789abcdef"/>' }).server).toMatchObject({ host: "0.0.0.0" });
  });

  test("the old server stops when the new one shows that others reach its mail, unless it had a token", () => {
    const { edit } = setUp(restarts);
    const proxied = '<server url="https://example.org/"/>';
    edit({ x: MAILBOX + MAIL + web("a") });
    expect(edit({ y: proxied })).toMatchObject({ running: ["a1"], server: undefined });
    const { server } = edit({ y: '<server token="t"/>' });
    expect(edit({ y: proxied })).toMatchObject({ running: ["a1", "m1"], server: restarts ? undefined : server });
  });

  test("secrets are not stored, and those of an earlier definition are still masked", () => {
    const { home, edit } = setUp(restarts);
    home.write("config/.env", "KEY=open-sesame");
    edit({ x: web("a").replace(".org/", `.org/?key=${variable("KEY")}`) });
    expect(edit({ x: "<" }).secrets).toEqual({ KEY: "open-sesame" });
    expect(home.read("data/last-good.json")).toContain(variable("KEY"));
    expect(home.read("data/last-good.json")).not.toContain("open-sesame");
    expect(statSync(join(home.data, "last-good.json")).mode & 0o077).toBe(0);

    home.write("config/.env", "");
    expect(edit().running).toEqual(restarts ? [] : ["a1"]);
    home.write("config/.env", "KEY=open-sesame");
    expect(edit().running).toEqual(["a1"]);
  });
});

describe("the commands", () => {
  async function scene() {
    const [site, port, home] = [await startSite({ "*": listOf("A") }), await freePort(), makeHome()];
    const good = `<server port="${port}"/><feed id="f" schedule="* * * * * *"><web url="${site.url}"/>${ITEM}</feed>`;
    home.define(good);
    return { site, home, good, url: `http://127.0.0.1:${port}/f.xml` };
  }

  test("a restarted daemon refreshes and serves the feed of an ill-formed file", async () => {
    const { site, home, good, url } = await scene();
    const first = await home.daemon();
    await until(() => home.titles().length === 1);
    await first.stop();
    home.define(good.replace("</feed>", ""));
    site.pages["*"] = listOf("B");
    await home.daemon();
    await until(() => home.titles().length === 2);
    expect(itemsOf(await (await fetch(url)).text())).toHaveLength(2);
    expect(home.titles("status")).toEqual([TABLE_TITLES.onset]);
  });

  test("run refreshes it and status lists it, while they and check report the mistake", async () => {
    const { site, home, good, url } = await scene();
    await home.cli("run");
    home.define(good.replace("schedule", "shedule"));
    site.pages["*"] = listOf("B");
    const reported = { status: 2, stderr: expect.stringContaining('no attribute "shedule"') };
    const run = await home.cli("run f");
    expect(run).toMatchObject(reported);
    expect(run.stderr).toContain("the last good definition stands in for f");
    const status = await home.cli("status --json");
    expect(status).toMatchObject(reported);
    expect(JSON.parse(status.stdout)).toMatchObject([{ id: "f", items: 2, url }]);
    expect(await home.cli("check")).toMatchObject({ ...reported, stdout: "1 mistake; 0 feeds can run.\n" });
  });

  test("a copy that can be neither read nor written holds back no sound feed", async () => {
    const { home, good } = await scene();
    home.define(good + broken("g"));
    mkdirSync(join(home.data, "last-good.json"), { recursive: true });
    const { status, stderr } = await home.cli("run");
    expect([status, home.titles()]).toEqual([2, ["A"]]);
    expect(stderr).toMatch(/last-good\.json cannot be read.*could not be saved/s);
  });
});
