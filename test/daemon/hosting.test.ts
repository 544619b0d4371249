/** What a container, a supervisor or a workflow relies on. */
import { expect, test } from "vitest";
import { beat, isHealthy, newPulse } from "../../src/daemon/health.ts";
import { buildTable } from "../../src/definition/table.ts";
import { Database } from "../../src/store/database.ts";
import { makeHome, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";

const FAILING = '<feed id="f" title="Town"><file path="none.html"/></feed>';

test("health needs a scheduler that has lately looked, and a database that answers", () => {
  const [pulse, db] = [newPulse(), new Database()];
  const states = [() => {}, () => beat(pulse), () => (pulse[0] -= 200), () => beat(pulse) ?? db.close()].map((step) => {
    step();
    return isHealthy(pulse, () => db);
  });
  expect(states).toEqual([false, true, false, false]);
});

test("run --allow-failures forgives a feed, but no mistake", async () => {
  const home = makeHome(FAILING);
  expect([(await home.cli("run")).status, (await home.cli("run --allow-failures")).status]).toEqual([1, 0]);
  home.define("<feed/>");
  expect((await home.cli("run --allow-failures")).status).toBe(2);
});

test("INFOSCRAPER_HOST is the server's host unless <server> names one", () => {
  const hostOf = (xml) =>
    buildTable([{ name: "a", folder: ".", text: `<feeds>${xml}</feeds>` }], { INFOSCRAPER_HOST: "0.0.0.0" }).server
      .host;
  expect(["", '<server port="81"/>', '<server host="::1"/>'].map(hostOf)).toEqual(["0.0.0.0", "0.0.0.0", "::1"]);
});

test("edit --host listens there", async () => {
  const editor = makeHome().spawn("edit --host 127.0.0.2");
  await until(() => editor.stdout.includes("\n"));
  expect(editor.stdout).toContain("//127.0.0.2:");
  expect((await fetch(editor.stdout.trim())).status).toBe(200);
});

test("a wrong address leads home, a row shows its id, and a mended mistake is no news", async () => {
  const port = await freePort();
  const table = `<server port="${port}"/><feed id="news" title="Town"><file path="a.html"/><item css="li"/></feed>`;
  const home = makeHome(`${table}<feed/>`, { "config/a.html": "<li>One</li>" });
  await home.cli("run");
  home.define(table);
  await home.cli("run");
  expect(home.read("feeds/index.html")).toContain('Town</a> <span class="note">news</span>');
  expect(home.read("feeds/index.html")).not.toContain("This week");
  await home.daemon();
  const response = await fetch(`http://127.0.0.1:${port}/news/gone.html`);
  expect([response.status, await response.text()]).toEqual([404, expect.stringContaining('href="../index.html"')]);
});
