import { expect, test } from "vitest";
import { makeHome, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { listOf } from "../support/web.ts";
import { linksOn, textOn } from "./pages.ts";

const feed = (id, path = "p.html") => `<feed id="${id}" title="${id}"><file path="${path}"/><item css="li"/></feed>`;
const FILES = { "config/p.html": listOf("A") };

test("the longest failure comes first, then hints, then the others by title", async () => {
  const broken = ["recent", "old", "undated"].map((id) => feed(id, "gone.html")).join("");
  const home = makeHome(`${feed("b10")}<feed id="idle"><merge feeds="x-*"/></feed>${feed("b9")}${broken}`, FILES);
  await home.cli("run");
  home.sql(`UPDATE feeds SET failing_since = ${Date.parse("2020-03-04T05:06Z")} WHERE id = 'old'`);
  home.sql("UPDATE feeds SET failing_since = NULL WHERE id = 'undated'");
  await home.cli("run b9");

  const order = [...home.read("feeds/index.html").matchAll(/ id="feed-(.*?)"/g)].map(([, id]) => id);
  expect(order).toEqual(["undated", "old", "recent", "idle", "b9", "b10"]);
  expect(textOn(home, "index.html")).toMatch(
    /3 failing.*undated Failing gone.*old Failing since 4 Mar 2020, 05:06 gone/,
  );
});

test("a feed is linked, and in index.opml, only once it has a file", async () => {
  const home = makeHome(feed("f") + feed("broken", "gone.html") + feed("waiting"), FILES);
  const files = () => linksOn(home, "index.html").filter((link) => /^(?:f|broken|waiting)\./.test(link));
  const subscribed = () => home.read("feeds/index.opml").match(/\w+(?=\.xml")/g);
  await home.cli("run f broken");
  expect(files()).toEqual(["f.html", "f.xml"]);
  expect(subscribed()).toEqual(["f", "status"]);
  expect(textOn(home, "index.html")).toMatch(/No file yet.*Waiting for its first run.*It lacks 2 feeds/);

  home.write("config/gone.html", listOf("B"));
  await home.cli("run");
  expect(files()).toHaveLength(6);
  expect(subscribed()).toEqual(["f", "broken", "waiting", "status"]);
  expect(textOn(home, "index.html")).not.toMatch(/lacks|Failing|Needs attention/);
});

test("each item of status.xml has its one place on the index, and the week's repair stands out", async () => {
  const home = makeHome(feed("f") + feed("notice-1"), FILES);
  await home.cli("run");
  const add = (title, date, code = "NULL") =>
    home.sql(`INSERT INTO notices (date, title, text, code) VALUES (${date}, '${title}', '<b>Why</b>', ${code})`);
  add("notice-1 was narrowed", Date.parse("2020-01-01"));
  add("f was repaired", Date.now(), `'<item css="p"/>'`);
  for (let n = 0; n < 5; n++) add(`other has ${n} new feeds`, Date.now());
  add("f works again", Date.now());
  await home.cli("run");

  const index = home.read("feeds/index.html");
  const anchors = [...home.items("status").map(({ link }) => link), ...linksOn(home, "index.html")].flatMap(
    (link) => link.split("#")[1] ?? [],
  );
  expect(anchors).toEqual(expect.arrayContaining(["notice-1", "notice-8", "notices"]));
  for (const anchor of anchors) expect(index.split(` id="${anchor}"`), anchor).toHaveLength(2);
  const [above, log] = textOn(home, "index.html").split("when one breaks.");
  expect(above).toMatch(/This week f was repaired .* and 3 more All feeds .* f was repaired/);
  expect(above).not.toMatch(/narrowed|works again/);
  expect(log).toMatch(/f was repaired .* <b>Why<\/b> <item css="p"\/> notice-1 was narrowed 1 Jan 2020/);
});

test("under another address, search is offered only while the daemon runs", async () => {
  const home = makeHome(`<server port="${await freePort()}" url="https://example.org/feeds/"/>${feed("f")}`, FILES);
  const offers = () =>
    ["index.html", "f.html"].map((path) => /(?:action|href)="search/.test(home.read(`feeds/${path}`)));
  await home.cli("run");
  expect(offers()).toEqual([false, false]);

  const daemon = await home.programDaemon();
  await until(() => offers().every(Boolean));
  await home.cli("run");
  expect(offers()).toEqual([true, true]);

  await daemon.stop();
  await home.cli("run");
  expect(offers()).toEqual([false, false]);

  home.define(`<server host="0.0.0.0" url="http://attic.example:8480/"/>${feed("f")}`);
  await home.cli("run");
  expect(offers()).toEqual([true, true]);
});
