import { expect, test, vi } from "vitest";
import { DAY } from "../../src/base/time.ts";
import { answerSearch } from "../../src/daemon/search.ts";
import { Database } from "../../src/store/database.ts";
import { openTab } from "../editor/browser.ts";
import { command } from "../support/commands.ts";
import { makeHome, setClock, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { lacks } from "../support/tools.ts";
import { watchedSite } from "../support/watched-site.ts";
import { listOf } from "../support/web.ts";

const TOKEN = "a-long-token-0123456789";
const HOSTILE = `"></title><img src=x onerror=alert(1)> ${"long".repeat(30)}`;
const feedOf = (id, attributes = "") =>
  `<feed id="${id}" ${attributes}><file path="${id}.html"/><item css="li"/></feed>`;

test.skipIf(lacks("chromium"))("an item that has left its feed is found and read, on a phone", async () => {
  const port = await freePort();
  const gone = { title: "Café closed", link: "", text: `${"It was a long story. ".repeat(30)}The last word.` };
  const home = makeHome(`<server port="${port}" token="${TOKEN}"/>${feedOf("f", 'keep="2" title="Town"')}`, {
    "config/f.html": listOf(gone, { title: HOSTILE.replaceAll("<", "&lt;"), link: "" }),
  });
  const now = Date.now();
  setClock(now - 9 * DAY);
  await home.refresh();
  home.write("config/f.html", listOf(Array.from({ length: 30 }, (_, n) => `Post ${n}`)));
  setClock(now - 5 * DAY);
  await home.refresh();
  vi.useRealTimers();
  await home.daemon();
  await until(() => home.titles().length === 2);

  const { page, complaints } = await openTab(`http://127.0.0.1:${port}/${TOKEN}/search?feed=f`);
  await page.setViewportSize({ width: 360, height: 700 });
  const titles = () => page.locator("article h2").allTextContents();
  const follow = (action) => Promise.all([page.waitForEvent("load"), action()]);
  const seek = async (text) => {
    await page.getByRole("searchbox").fill(text);
    await follow(() => page.keyboard.press("Enter"));
  };
  const first = await titles();
  await follow(() => page.getByRole("link", { name: "Older" }).click());
  expect([first.length, new Set([...first, ...(await titles())]).size]).toEqual([25, 32]);
  expect(await page.getByRole("link", { name: "Older" }).count()).toBe(0);

  await seek(HOSTILE);
  expect([await titles(), await page.getByRole("searchbox").inputValue()]).toEqual([[HOSTILE], HOSTILE]);
  expect(await page.locator("script, img").count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await seek("cafe");
  expect([page.url().endsWith("q=cafe&feed=f"), await page.locator("h2 mark").textContent()]).toEqual([true, "Café"]);
  await follow(() => page.getByRole("link", { name: gone.title }).click());
  expect(await page.locator("main").textContent()).toContain("The last word.");
  expect(complaints).toEqual([]);
});

test.each([
  ["with the daemon", 250],
  ["on its own thread", 0],
])("the page %s is under the token, and shows nothing of a feed that was removed", async (_, mostFeedsOnOneThread) => {
  const port = await freePort();
  const table = (zone) => `<server port="${port}" token="${TOKEN}"/>${feedOf("a", `timezone="${zone}"`)}`;
  const home = makeHome(table("UTC") + feedOf("b"), {
    "config/a.html": listOf({ title: "Tide", date: "2024-03-01T20:00:00Z" }),
    "config/b.html": listOf("Private"),
  });
  await home.daemon({ mostFeedsOnOneThread });
  await until(() => home.has("feeds/a.xml") && home.has("feeds/b.xml"));
  const get = (query) => fetch(`http://127.0.0.1:${port}/${TOKEN}/search?${query}`);
  const text = async (query) => (await get(query)).text();
  const item = `feed=b&item=${home.items("b")[0].guid}`;
  expect([await text(""), await text(item)]).toEqual(Array(2).fill(expect.stringContaining("Private")));
  expect((await fetch(`http://127.0.0.1:${port}/search`)).status).toBe(404);

  home.define(table("Asia/Tokyo"));
  await until(async () => !(await text("")).includes("Private"));
  expect(await text("q=tide")).toContain("2 Mar 2024");
  const refused = { "feed=b": 404, [item]: 404, "feed=a&item=x": 404, "before=x": 400, [`q=${"x".repeat(201)}`]: 400 };
  for (const [query, status] of Object.entries(refused)) expect((await get(query)).status, query).toBe(status);
  expect((await home.cli("search private --feed b")).stdout).toContain("Private");
});

const [NIGHT, BY_NIGHT, FANTASY, SLEEPER, TOKYO] = [
  "Night ferry",
  "Ferry by night",
  "Night ferry fantasy",
  "Sleeper train",
  "東京 駅前 news",
];

test("search takes phrases, words to leave out and OR, and no query is an error", async () => {
  const { show, home } = await watchedSite({ attributes: 'title="Travel notes"' });
  await show(NIGHT, BY_NIGHT, FANTASY, SLEEPER, TOKYO);
  const db = new Database(`${home.root}/data`);
  const ask = (q) => answerSearch(db, new Map(), new URLSearchParams({ q }));
  const found = (q) => Array.from(ask(q).body.matchAll(/<h2.*?<\/h2>/g), ([html]) => html.replace(/<.*?>/g, ""));
  const expected = {
    '"night ferry"': [NIGHT, FANTASY],
    "“night ferry": [NIGHT, FANTASY],
    '"night ferry" OR sleeper -fantasy': [NIGHT, SLEEPER],
    'ferry -"night ferry"': [BY_NIGHT],
    "-ferry": [SLEEPER, TOKYO],
    "-fan fantasy": [FANTASY],
    "night-ferry OR": [NIGHT, BY_NIGHT, FANTASY],
    '"東京 駅前"': [TOKYO],
  };
  expect(Object.fromEntries(Object.keys(expected).map((q) => [q, found(q)]))).toEqual(expected);
  for (const q of ['"', "-", "OR", "OR OR -OR", '-""', "a AND (b", "NOT * ^:", '" - "'])
    expect(ask(q).status).toBe(200);
  expect(ask(Array.from({ length: 17 }, (_, n) => `-word${n}`).join(" ")).status).toBe(400);
  expect(ask("travel").body).toContain('<a href="f.html" dir="auto"><mark>Travel</mark> notes</a>');
  db.close();
  expect(JSON.parse((await command(home.root, "search night -fantasy --json")).stdout)).toHaveLength(2);
});
