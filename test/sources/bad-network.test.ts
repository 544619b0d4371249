import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { request } from "../../src/sources/http/client.ts";
import { makeHome, setClock } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";

const PAGE = listOf("Half", "a page");
const gzipped = (body) => answer(200, { "content-encoding": "gzip" }, body);
const cutShort = (headers) => (_request, response) =>
  response.writeHead(200, headers).write(PAGE, () => response.destroy());

test.each([
  ["a reset", (request) => request.socket.resetAndDestroy(), "closed the connection"],
  ["a body cut short", cutShort({ "content-length": 9999 }), "before its answer was complete"],
  ["chunks cut short", cutShort({}), "before its answer was complete"],
  ["a gzip stream cut short", gzipped(gzipSync(PAGE).subarray(0, -12)), "damaged or cut short"],
  ["a gzip bomb", gzipped(gzipSync(Buffer.alloc(22e6))), "limit of 20 MB"],
  ["a huge page", answer(200, {}, Buffer.alloc(22e6)), "limit of 20 MB"],
  ["a redirect loop", answer(302, { location: "/" }), "limit of 10 times"],
  ["a 500", answer(500, {}, PAGE), "answered 500"],
  ["a 404", answer(404, {}, PAGE), "check the url"],
  ["a block", answer(403, { "cf-mitigated": "challenge" }, PAGE), "bot check"],
  ["a challenge that comes as a success", answer(202, { "x-amzn-waf-action": "challenge" }), "bot check"],
  ["a picture", answer(200, { "content-type": "image/png" }, PAGE), "not a page"],
  ["no HTTP at all", (request) => request.socket.end("SSH-2.0\r\n"), "did not answer in HTTP"],
  ["an empty page", "", "find nothing"],
])("%s is named, leaves the file alone, and passes", async (_, fault, message) => {
  const { home, show, serve } = await watchedSite();
  await show("A", "B");
  const file = home.read("feeds/f.xml");
  expect(await serve(fault)).toContain(message);
  expect(home.read("feeds/f.xml")).toBe(file);
  await show("C", "A");
  expect([home.titles(), home.state().error]).toEqual([["C", "A", "B"], null]);
});

test("a refused connection is named", async () => {
  const home = makeHome(`<feed id="f"><web url="http://127.0.0.1:${await freePort()}/"/></feed>`);
  expect(await home.refresh()).toContain("refused the connection");
});

test("a slow drip is stopped after 30 s", async () => {
  let drip: () => Promise<unknown>;
  const site = await startSite({
    "/": (_request, response) => {
      drip = () => new Promise((resolve) => response.write("x", resolve));
    },
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const result = request({ home: new URL(site.url), headers: {} }, site.url).catch((error) => error.message);
  while (!drip) await sleep(5);
  for (let second = 0; second < 30; second++) {
    await drip();
    vi.advanceTimersByTime(1000);
  }
  expect(await result).toContain("limit of 30 s");
});

describe("manners", () => {
  const feeds = (urls) => urls.map((url, index) => `<feed id="f${index}"><web url="${url}"/>${ITEM}</feed>`).join("");

  test("at most 4 requests at once go to a host", async () => {
    let [open, most] = [0, 0];
    const site = await startSite({
      "*": async (_request, response) => {
        most = Math.max(most, ++open);
        await sleep(100);
        open--;
        response.end(PAGE);
      },
    });
    await makeHome(feeds(Array.from({ length: 10 }, (_, index) => `${site.url}/${index}`))).refresh();
    expect([most, site.requests.length]).toEqual([4, 10]);
  });

  test("feeds that are due together share a request", async () => {
    const site = await startSite({ "/": PAGE });
    const home = makeHome(feeds(Array(6).fill(`${site.url}/`)));
    await home.cli("run");
    expect([site.requests.length, home.titles("f5")]).toEqual([1, ["Half", "a page"]]);
  });

  test("a new feed is not answered by another's 304", async () => {
    const site = await startSite({
      "/": (request, response) =>
        response.writeHead(request.headers["if-none-match"] ? 304 : 200, { etag: "1" }).end(PAGE),
    });
    const home = makeHome(feeds([`${site.url}/`]));
    await home.refresh();
    home.define(feeds([`${site.url}/`, `${site.url}/`]));
    await home.refresh();
    expect(home.titles("f1")).toHaveLength(2);
  });

  test.each([
    [429, "7200"],
    [503, "Tue, 01 Jan 2030 02:00:00 GMT"],
  ])("Retry-After on a %i holds for the whole host", async (status, header) => {
    setClock("2030-01-01T00:00:00Z");
    const site = await startSite({ "/busy": answer(status, { "retry-after": header }), "/other": PAGE });
    const home = makeHome(feeds([`${site.url}/busy`]));
    await home.refresh();
    expect(home.state("f0").nextRun).toBe(Date.parse("2030-01-01T02:00:00Z"));

    home.define(feeds([`${site.url}/other`]));
    expect(await home.refresh()).toContain("Retry-After");
    setClock("2030-01-01T02:00:01Z");
    await home.refresh();
    expect(site.paths()).toEqual(["/busy", "/other"]);
  });
});
