import { once } from "node:events";
import { symlinkSync, utimesSync } from "node:fs";
import { request } from "node:http";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../src/daemon/server.ts";
import { Database } from "../../src/store/database.ts";
import { makeHome, setClock } from "../support/home.ts";

const FEED = `<rss>${"x".repeat(5000)}</rss>`;

async function served(settings = {}, open = "all") {
  const home = makeHome("", {
    "feeds/f.xml": FEED,
    "feeds/mail.xml": "private",
    "feeds/mail/1.html": "private",
    "feeds/status.xml": "private",
    "feeds/index.html": "index",
    "feeds/.f.xml.tmp": "draft",
    "feeds-2/a": "secret",
  });
  symlinkSync(home.config, `${home.feeds}/out`);
  utimesSync(`${home.feeds}/f.xml`, 1e9, 1e9);
  const server = await serve(
    {
      host: "127.0.0.1",
      port: 0,
      address: "https://feeds.example/",
      ...settings,
    },
    { home, catalogue: () => ({ open, zones: new Map() }), database: () => new Database() },
  );
  onTestFinished(() => server.close().closeAllConnections());
  return async (path, headers = {}, method = "GET") => {
    const [response] = await once(
      request({ host: "127.0.0.1", port: server.address().port, path, headers, method }).end(),
      "response",
    );
    return { status: response.statusCode, headers: response.headers, body: Buffer.concat(await response.toArray()) };
  };
}

test("it compresses, and answers ETag and If-Modified-Since", async () => {
  const get = await served();
  const { headers, body } = await get("/f.xml", { "accept-encoding": "gzip" });
  expect([gunzipSync(body).toString(), headers["content-type"]]).toEqual([FEED, "application/xml; charset=utf-8"]);
  expect((await get("/f.xml", { "if-none-match": headers.etag })).status).toBe(304);
  expect((await get("/f.xml", { "if-modified-since": headers["last-modified"] })).status).toBe(304);
  expect((await get("/f.xml", { "if-modified-since": new Date(0).toUTCString() })).status).toBe(200);
});

test("a file that could still change within its second has no Last-Modified", async () => {
  const get = await served();
  setClock(1e12 + 500);
  const { status, headers } = await get("/f.xml");
  expect([status, headers["last-modified"]]).toEqual([200, undefined]);
});

test.each([
  "/../config/feeds.xml",
  "/%2e%2e/config/feeds.xml",
  "/..%2fconfig%2ffeeds.xml",
  "/..%2ffeeds-2/a",
  "/out/feeds.xml",
  "/.f.xml.tmp",
  "/%00",
  "/%",
  "//etc/passwd",
])("%s is not served", async (path) => expect((await (await served())(path)).status).toBe(404));

test("it answers only to this machine's names, and only reads", async () => {
  const get = await served();
  const statuses = await Promise.all(
    ["localhost:1", "[::1]", "feeds.example", "other.example"].map(async (host) => (await get("/", { host })).status),
  );
  expect([...statuses, (await get("/f.xml", {}, "PUT")).status]).toEqual([200, 200, 200, 403, 405]);
});

test.each([
  [{}, 200],
  [{ host: "localhost:9000" }, 200],
  [{ host: "[::1]:8480" }, 200],
  [{ host: "203.0.113.5" }, 403],
  [{ host: "feeds.example" }, 403],
  [{ "x-forwarded-for": "127.0.0.1" }, 403],
  [{ "x-forwarded-proto": "https" }, 403],
  [{ forwarded: "for=203.0.113.9" }, 403],
  [{ "x-real-ip": "203.0.113.9" }, 403],
  [{ via: "1.1 proxy" }, 403],
])("without a token, a request with %j gets %i for all that tells of a private feed", async (headers, status) => {
  const get = await served({}, new Set(["f", "search"]));
  const paths = [
    "/mail.xml",
    "/mail/1.html",
    "/f/..%2fmail.xml",
    "/f/%2e%2e/mail.xml",
    "/search?q=a",
    "/",
    "/status.xml",
  ];
  for (const path of paths) expect([path, (await get(path, headers)).status]).toEqual([path, status]);
  expect((await get("/f.xml", headers)).status).toBe(200);
});

test("with no private feed, a proxy gets everything", async () => {
  expect((await (await served())("/search", { "x-forwarded-for": "203.0.113.9" })).status).toBe(200);
});

test("with a token, everything lives under it", async () => {
  const get = await served({ token: "t0ken" });
  const statuses = await Promise.all(
    ["/", "/f.xml", "/wrong/f.xml", "/t0ken/f.xml", "/t0ken/", "/t0ken"].map(async (path) => (await get(path)).status),
  );
  expect(statuses).toEqual([404, 404, 404, 200, 200, 301]);
});
