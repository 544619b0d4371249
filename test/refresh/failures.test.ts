import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { BIN, makeHome, setClock } from "../support/home.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { answer, listOf } from "../support/web.ts";

test("the third failure in a row puts one item into status.xml, and recovery one more", async () => {
  const { home, show, serve } = await watchedSite();
  await show("A");
  const told = [];
  for (let failure = 1; failure <= 4; failure++) told.push((await serve(answer(404))) && home.titles("status").length);
  await show("A");
  await show("A");
  expect(told).toEqual([0, 0, 1, 1]);
  expect(home.items("status")).toMatchObject([
    { title: "f works again" },
    { title: "f is failing", description: expect.stringMatching(/404.*check the url/) },
  ]);
  expect(home.titles()).toEqual(["A"]);
});

test("a failure is retried with growing pauses, for ever", async () => {
  setClock("2030-01-01");
  const { home, serve } = await watchedSite();
  const minutes = [];
  for (let failure = 1; failure <= 7; failure++)
    minutes.push((await serve(answer(500))) && (home.state().nextRun - Date.now()) / 60_000);
  expect(minutes).toEqual([5, 10, 20, 40, 60, 60, 60]);
});

test("one source's failure does not hold back the others", async () => {
  const home = makeHome(`<feed id="f"><file path="gone.html"/><file path="p.html"/>${ITEM}</feed>`, {
    "config/p.html": listOf("A"),
  });
  expect(await home.refresh()).toMatch(/gone\.html: there is no file.*1 new/);
  expect(home.titles()).toEqual(["A"]);
});

test('with empty="ok", finding nothing is no failure', async () => {
  const { home, show } = await watchedSite({ attributes: 'empty="ok"' });
  expect([await show(), home.has("feeds/f.xml")]).toEqual([expect.stringContaining("0 new, 0 items"), true]);
  await show("A");
  await show();
  expect([home.titles(), home.state().error]).toEqual([["A"], null]);
});

test("a folder that cannot be written is a clear error, and loses nothing", async () => {
  const { home, show } = await watchedSite();
  await show("A", "B");
  // A file in its place stops root too, which permissions would not.
  rmSync(home.feeds, { recursive: true });
  home.write("feeds", "");
  expect(await show("C", "D")).toMatch(/failed: .*feeds.*is not a folder/);
  rmSync(home.feeds);
  await show("E", "F");
  expect(home.titles().join("")).toBe("EFCDAB");
});

test("a disk that takes no more is a clear error, and loses nothing", async () => {
  const posts = (titles) => listOf([...titles].map((title) => ({ title, text: "word ".repeat(40_000) })));
  const home = makeHome(`<feed id="f"><file path="p.html"/>${ITEM}</feed>`, { "config/p.html": listOf("A", "B") });
  await home.refresh();
  const file = home.read("feeds/f.xml");
  home.write("config/p.html", posts("CD"));
  const full = spawnSync("sh", ["-c", `ulimit -f 400; exec "$0" "$1" run`, process.execPath, BIN], {
    cwd: home.root,
    encoding: "utf8",
  });
  expect([full.status, full.stderr]).toEqual([1, expect.stringMatching(/disk/)]);
  expect(home.read("feeds/f.xml")).toBe(file);
  await home.refresh();
  expect(home.titles().join("")).toBe("CDAB");
});

test("a host that asks for a year's pause gets a day's, and status.xml tells at once", async () => {
  setClock("2030-01-01");
  const { home, serve } = await watchedSite();
  await serve(answer(429, { "retry-after": "31536000" }));
  expect([home.state().nextRun, home.titles("status")]).toEqual([Date.parse("2030-01-02"), ["f is failing"]]);
});
