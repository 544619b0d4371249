import { expect, test } from "vitest";
import { runAll, workersWith } from "../support/runs.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";

const scripted = (code, attributes = "") =>
  watchedSite({ attributes, body: `${ITEM}<script src="s.js"/>`, files: { "config/s.js": code } });

test("filter changes and drops items, and what it returns is still cleaned", async () => {
  const { home, show } = await scripted(`export async function filter(item) {
    return item.title === "B" ? null : { ...item, title: item.title + "!", category: "c", description: "<b onclick=x()>d</b>", link: "javascript:x()" };
  }`);
  await show("A", "B");
  expect(home.items()).toMatchObject([
    { title: "A!", categories: ["c"], description: "<p><b>d</b></p>", link: undefined },
  ]);
});

test.each([
  ["throws", 'if (item.title === "B") throw new Error("oops")', "s.js:1 failed: oops"],
  ["forgets to return", 'if (item.title === "B") return', "Return the item"],
  ["exits", 'if (item.title === "B") process.exit()', "process.exit"],
])("a filter that %s is reported, and its item is published once it is mended", async (_, fault, message) => {
  const { home, show } = await scripted(`export function filter(item) { ${fault}; return item }`);
  expect(await show("A", "B")).toContain(message);
  expect(home.titles()).toEqual(["A"]);
  home.write("config/s.js", "export const filter = (item) => item");
  await show("C", "D");
  expect(home.titles()).toEqual(["C", "D", "A", "B"]);
});

test.each([
  ["loops", 'while (item.title === "B");'],
  ["waits", 'if (item.title === "B") return new Promise(() => {})'],
])("a filter that %s for ever is stopped, and its item is published once it is mended", async (_, fault) => {
  const { home, show, site } = await scripted(`export function filter(item) { ${fault}; return item }`);
  site.pages["/"] = listOf("B");
  const line = await runAll(home, workersWith({ filterSeconds: 0.2 }));
  expect([line, home.titles()]).toEqual([
    expect.stringMatching(/script at .*feeds.xml:2 ran for the limit of 0.2 s/),
    [],
  ]);
  home.write("config/s.js", "export const filter = (item) => item");
  await show("C", "D");
  expect(home.titles()).toEqual(["C", "D", "B"]);
});

test("a script that is broken by an edit leaves the file as it was", async () => {
  const { home, show } = await scripted('export const filter = (item) => item.title === "B" ? null : item');
  await show("A", "B");
  home.write("config/s.js", "export const filter = (");
  expect(await home.refresh()).toContain("the script s.js failed");
  expect(home.titles()).toEqual(["A"]);
});

test("onChange hears of each new item once, after it is published, and is tried again if it fails", async () => {
  const hook = await startSite({ "/": "ok" });
  const { home, show } = await scripted(`import { readFileSync } from "node:fs";
    export const filter = (item) => (item.title === "Ad" ? null : item);
    export async function onChange(items, feed) {
      const file = readFileSync(new URL("../feeds/" + feed.id + ".xml", import.meta.url), "utf8");
      const response = await fetch("${hook.url}", { method: "POST", body: items.filter(({ guid }) => file.includes(guid)).map(({ title }) => title).join() });
      if (!response.ok) throw new Error("the hook is down");
    }`);
  await show("A", "B");
  hook.pages["/"] = answer(500);
  expect(await show("C", "Ad", "A")).toContain("the hook is down");
  expect(home.titles()).toEqual(["C", "A", "B"]);
  hook.pages["/"] = "ok";
  await home.refresh();
  await home.refresh();
  expect(hook.requests.map(({ body }) => body)).toEqual(["A,B", "C", "C"]);
});
