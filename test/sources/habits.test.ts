/** What a browser loads, we load. */

import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createSecureServer } from "node:https";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { request } from "../../src/sources/http/client.ts";
import { gapAt, politely } from "../../src/sources/http/manners.ts";
import { makeHome, setClock } from "../support/home.ts";
import { listen } from "../support/ports.ts";
import { proxyEnv, startProxy, tunnelTo } from "../support/proxy.ts";
import { lacks } from "../support/tools.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";
import { onlyProxies } from "./only-proxies.ts";

async function listening(onSocket) {
  const server = createServer((socket) => onSocket(socket.on("error", () => {})));
  onTestFinished(() => void server.close());
  return listen(server);
}

/** The body of an answer that is sent as it is written, at once or in pieces. */
async function bodyOf(bytes, piece = bytes.length) {
  const port = await listening((socket) =>
    socket.setNoDelay().once("data", async () => {
      for (let at = 0; at < bytes.length; at += piece) {
        socket.write(Buffer.from(bytes.slice(at, at + piece), "latin1"));
        await sleep(1);
      }
      socket.end();
    }),
  );
  const home = new URL(`http://127.0.0.1:${port}/`);
  return request({ home, headers: {} }, home.href).then(
    ({ body }) => body.toString(),
    ({ message }) => message,
  );
}
const ok = (headers, body = "hello") =>
  `HTTP/1.1 200 OK\r\n${headers}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
const encoded = (name, ...parts) =>
  ok(`Content-Encoding: ${name}`, Buffer.concat(parts.map((part) => Buffer.from(part))).toString("latin1"));
const named = Buffer.concat([
  Buffer.from([0x1f, 0x8b, 8, 8, 0, 0, 0, 0, 0, 3]),
  Buffer.from("page.html\0"),
  gzipSync("hello").subarray(10),
]);

test.each([
  ["bare line feeds", ok("A: b").replaceAll("\r", "")],
  ["a folded header", ok("A: b\r\n   c")],
  ["a control byte", ok("A: b\x01c")],
  ["a line that is no header", ok("Notice from the server")],
  ["two equal lengths", ok("Content-Length: 5")],
  ["a length beside chunks", ok("Transfer-Encoding: chunked", "5\r\nhello\r\n0\r\n\r\n")],
  ["early hints", `HTTP/1.1 103 Early Hints\nLink: </a>\n\n${ok("Content-Length: 5")}`],
  ["bytes after the body", `${ok("A: b")}\n<!-- served -->`],
  ["bytes after gzip", encoded("gzip", gzipSync("hello"), "\n<!-- served -->")],
  ["gzip without its trailer", encoded("gzip", gzipSync("hello").subarray(0, -8))],
  ["gzip with a file's name", encoded("gzip", named)],
  ["gzip in two members", encoded("gzip", gzipSync("hel"), gzipSync("lo"))],
  ["raw deflate", encoded("deflate", deflateRawSync("hello"))],
  ["deflate", encoded("deflate", deflateSync("hello"))],
])("%s", async (_, bytes) => expect([await bodyOf(bytes), await bodyOf(bytes, 3)]).toEqual(["hello", "hello"]));

test.each([
  ["two lengths that differ", ok("Content-Length: 3"), "length cannot be told"],
  ["a head that is cut short", "HTTP/1.1 200 OK\r\nA: b", "before its answer was complete"],
  [
    "a second gzip member that is cut short",
    encoded("gzip", gzipSync("a"), gzipSync("hello").subarray(0, 13)),
    "cut short",
  ],
])("%s is a failure", async (_, bytes, message) => expect(await bodyOf(bytes)).toContain(message));

describe("a refresh", () => {
  const meta = (content) => `<meta http-equiv="Refresh" content="${content}">`;

  test.each([
    [meta("0; URL='/new'"), "New"],
    [answer(200, { refresh: "2;url=/new" }), "New"],
    [`<noscript>${meta("0;url=/new")}</noscript>${listOf("Old")}`, "Old"],
    [`<!-- ${meta("0;url=/new")} -->${listOf("Old")}`, "Old"],
    [meta("1800;url=/new") + listOf("Old"), "Old"],
    [meta("5") + listOf("Old"), "Old"],
  ])("%# gives %s", async (page, title) => {
    const { site, serve, home } = await watchedSite();
    site.pages["/new"] = listOf("New");
    await serve(page);
    expect(home.titles()).toEqual([title]);
  });

  test("is followed from an item's link, in no circle, and with no other page's validators", async () => {
    const { site, serve, home } = await watchedSite({
      body: '<item css="li"><follow><field name="description" css="p"/></follow></item>',
    });
    Object.assign(site.pages, {
      "/new": answer(200, { etag: "1", "content-type": "text/html" }, listOf("A")),
      "/posts/A": meta("0;url=/text"),
      "/text": "<p>The text</p>",
      "/back": meta("0;url=/"),
    });
    await serve(meta("0;url=/new"));
    expect(home.items()[0].description).toBe("<p>The text</p>");
    expect(await serve(meta("0;url=/back"))).toContain("limit of 10 times");
    expect(site.requests.filter(({ headers }) => headers["if-none-match"])).toEqual([]);
  });
});

test("status reads that one status as a page, and a failure names the feed's place", async () => {
  const { serve, home } = await watchedSite({ web: 'status="404"' });
  await serve(answer(404, {}, listOf("A")));
  expect(home.titles()).toEqual(["A"]);
  expect(await serve(answer(500, {}, listOf("B")))).toMatch(/answered 500.*tried again\. \(config\/feeds.xml:2\)/);
});

describe("pace", () => {
  const feeds = (site, ...attributes) =>
    attributes.map((each, n) => `<feed id="f${n}"><web url="${site.url}/${n}" ${each}/>${ITEM}</feed>`).join("");
  /** A site that refuses a request which comes too soon after the last. */
  async function strictSite(milliseconds, status = 403) {
    let last = Number.NEGATIVE_INFINITY;
    return startSite({
      "*"(_, response) {
        response.writeHead(performance.now() - last < milliseconds ? status : 200).end(listOf("A"));
        last = performance.now();
      },
    });
  }

  test("one source's pause holds for all of its host, from one process to the next", async () => {
    const home = makeHome(feeds(await strictSite(950), 'pause="1"', ""));
    expect([(await home.cli("run")).status, (await home.program("run f1")).status]).toEqual([0, 0]);
  });

  test("a 429 after a success slows us down by itself, and status says so", async () => {
    setClock(Date.now());
    const site = await strictSite(450, 429);
    const home = makeHome(feeds(site, "", ""));
    expect((await home.cli("run")).status).toBe(1);
    // Half a second of the gap is left.
    vi.setSystemTime(Date.now() + 3500);
    expect((await home.cli("run f0")).status).toBe(0);
    const { host } = new URL(site.url);
    expect((await home.cli("status")).stdout).toContain(`${host} has refused requests, so they are 4 s apart until 2`);
    const [{ hosts }] = JSON.parse((await home.cli("status --json")).stdout);
    expect(hosts).toMatchObject([{ host, gap: 4, restsUntil: null }]);
    expect(Math.round((Date.parse(hosts[0].gapUntil) - Date.now()) / 86_400_000)).toBe(7);
  });

  test.each([
    ["pages that are always forbidden", "a200 b403 c403 a200 b403", [0, 0, 0, 0, 0]],
    ["403s of pages that were served", "a200 b200 b403 b403 a403", [0, 0, 4, 4, 16]],
    ["429s, of which a page's count once", "a200 b429 b429 c429 a200", [0, 4, 4, 16, 16]],
    ["a stray 429 at the slower pace", "a200 b429 a200 a200 a200 a429", [0, 4, 4, 4, 4, 4]],
  ])("the gaps after %s", async (host, answers, expected) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const gaps = [];
    for (const each of answers.split(" ")) {
      vi.advanceTimersByTime(20_000);
      await politely(host, { url: each[0] }, async () => ({ status: Number(each.slice(1)), headers: {} }));
      gaps.push(gapAt(host, {}) / 1000);
    }
    expect(gaps).toEqual(expected);
  });

  test("Retry-After outlasts a process", async () => {
    const site = await startSite({ "*": answer(429, { "retry-after": "600" }) });
    const home = makeHome(feeds(site, ""));
    await home.cli("run");
    expect([(await home.program("run")).stderr, site.requests.length]).toEqual([
      expect.stringContaining("Retry-After"),
      1,
    ]);
  });
});

describe.skipIf(lacks("openssl"))("a missing intermediate certificate", () => {
  /** A site that sends only its own certificate, which names the address of `issuer`'s. */
  async function siteWithout(served) {
    const files = await startSite();
    const home = makeHome("");
    const make = (name, more) =>
      execSync(
        `openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`,
        { cwd: home.root, stdio: "ignore" },
      );
    const by = (issuer) =>
      `-CA ${issuer}.pem -CAkey ${issuer}.key -addext 'authorityInfoAccess=caIssuers;URI:${files.url}/${issuer}'`;
    make("root", "");
    make("mid", by("root"));
    make("leaf", `${by("mid")} -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1`);
    for (const name of served)
      files.pages[`/${name}`] = execSync(`openssl x509 -in ${name}.pem -outform der`, { cwd: home.root });
    const [key, cert] = ["key", "pem"].map((ending) => readFileSync(`${home.root}/leaf.${ending}`));
    const site = await startSite(
      { "/": listOf("A") },
      { scheme: "https", create: (handler) => createSecureServer({ key, cert }, handler) },
    );
    home.define(`<feed id="f"><web url="${site.url}/"/>${ITEM}</feed>`);
    return { home, site, trusting: { NODE_EXTRA_CA_CERTS: `${home.root}/root.pem` } };
  }

  test("is fetched, also where the site is reached through a proxy", async () => {
    const { home, site, trusting } = await siteWithout(["mid"]);
    expect((await home.program("run", { env: trusting })).status).toBe(0);
    const { host, port } = new URL(site.url);
    const proxy = await startProxy({ [host]: Number(port) });
    expect((await home.program("run", { env: proxyEnv({ ...trusting, https_proxy: proxy.url }) })).status).toBe(0);
    expect([home.titles(), proxy.asked]).toEqual([["A"], [host, host]]);
  });

  test("is named where it cannot be, and never makes a root trusted", async () => {
    const [lacking, untrusted] = [await siteWithout([]), await siteWithout(["mid", "root"])];
    expect((await lacking.home.cli("run")).stderr).toContain("intermediate certificate");
    expect((await untrusted.home.cli("run")).stderr).toContain("does not trust");
    expect(untrusted.site.requests).toEqual([]);
  });
});

describe("a source's own proxy", () => {
  test("over HTTP serves it alone, and its failure names the attribute and no password", async () => {
    const [proxy, site] = [
      await startSite({ "http://far.test/": listOf("Far") }),
      await startSite({ "/": listOf("Near") }),
    ];
    const home = makeHome(
      `<feed id="f"><web url="http://far.test/" proxy="${proxy.url.replace("//", "//pat:s3cret@")}"/>${ITEM}</feed>
      <feed id="g"><web url="${site.url}/"/>${ITEM}</feed>`,
    );
    await home.cli("run", onlyProxies());
    expect([home.titles(), home.titles("g")]).toEqual([["Far"], ["Near"]]);
    expect(proxy.requests).toMatchObject([{ headers: { "proxy-authorization": `Basic ${btoa("pat:s3cret")}` } }]);
    proxy.close();
    expect((await home.cli("run f", onlyProxies())).stderr).toMatch(
      /^(?!.*s3cret).*refused the connection.*remove "proxy"/,
    );
  });

  test("over SOCKS is left to look the name up", async () => {
    const site = await startSite({ "/": listOf("Far") });
    const asked = [];
    const port = await listening(async (socket) => {
      await once(socket, "data");
      socket.write(Buffer.from([5, 0]));
      const [question] = await once(socket, "data");
      asked.push(question.subarray(5, -2).toString());
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      tunnelTo(Number(new URL(site.url).port), socket);
    });
    const home = makeHome(
      `<feed id="f"><web url="http://far.test/" proxy="socks5://127.0.0.1:${port}"/>${ITEM}</feed>`,
    );
    await home.cli("run", onlyProxies());
    expect([home.titles(), asked]).toEqual([["Far"], ["far.test"]]);
  });
});
