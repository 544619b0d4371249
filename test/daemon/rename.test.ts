import { expect, test } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { refresh } from "../../src/refresh/refresh.ts";
import { closeServices, openServices } from "../../src/refresh/services.ts";
import { SharedReads } from "../../src/sources/shared-reads.ts";
import { makeHome } from "../cli/in-process.ts";
import { until } from "../support/home.ts";
import { freePort, listOf } from "../support/web.ts";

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
