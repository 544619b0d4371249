import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { createServer, request as secureRequest } from "node:https";
import { connect } from "node:net";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { proxyAgent } from "../../src/sources/http/proxy.ts";
import { makeCertificate, makeExpiredCertificate } from "../support/certificate.ts";
import { makeHome, setClock } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";

const html = (charset = "") => ({ "content-type": `text/html${charset && `; charset=${charset}`}` });
const bytes = (text) => Buffer.from(text, "latin1");

test.each([
  ["the header", html("euc-kr"), bytes("<li>\xc7\xd1\xb1\xdb"), "", "한글"],
  ["the page", html(), bytes(`<!--${" ".repeat(2000)}--><meta charset="windows-1251"><li>\xb8\xe6`), "", "ёж"],
  ["the header over the page", html("utf-8"), Buffer.from('<meta charset="koi8-r"><li>é'), "", "é"],
  ["a BOM over the header", html("latin1"), Buffer.from("\ufeff<li>é", "utf16le"), "", "é"],
  ["Latin-1 as windows-1252", html("iso-8859-1"), bytes("<li>\x80 \x93a\x94"), "", "€ “a”"],
  ["UTF-8 where nothing is said", html(), Buffer.from("<li>é"), "", "é"],
  ["the user over the header", html("utf-8"), bytes("<li>\xe9"), 'encoding="latin1"', "é"],
])("the charset is %s", async (_, headers, body, web, title) => {
  const { home, serve } = await watchedSite({ web });
  await serve(answer(200, headers, body));
  expect(home.titles()).toEqual([title]);
});

test.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
  ["deflate", deflateSync],
])("%s is decompressed", async (name, compress) => {
  const { home, serve } = await watchedSite();
  await serve(answer(200, { ...html(), "content-encoding": name }, compress(listOf("A"))));
  expect(home.titles()).toEqual(["A"]);
});

test("links resolve against where redirects end, and cookies are kept on the way", async () => {
  const { home, site, serve } = await watchedSite();
  site.pages["/new/"] = (request, response) =>
    response.end(request.headers.cookie === "ok=1" ? listOf({ title: "A", link: "a" }) : "");
  await serve(answer(302, { location: "/new/", "set-cookie": "ok=1; Path=/" }));
  expect(home.items()[0].link).toBe(`${site.url}/new/a`);
  expect(site.requests[0].headers["user-agent"]).toMatch(/^InfoScraper\/\d/);
});

test("headers go to the source's origin only", async () => {
  const other = await startSite({ "/": listOf("A") });
  const site = await startSite({ "/": answer(302, { location: `${other.url}/` }) });
  const home = makeHome(
    `<feed id="f"><web url="${site.url.replace("//", "//me:p%40ss@")}/"><header name="X-Key" value="k"/><header name="Cookie" value="a=1"/></web>${ITEM}</feed>`,
  );
  await home.refresh();
  expect(site.requests[0].headers).toMatchObject({
    "x-key": "k",
    cookie: "a=1",
    authorization: `Basic ${btoa("me:p@ss")}`,
  });
  expect(Object.keys(other.requests[0].headers).sort()).toEqual([
    "accept",
    "accept-encoding",
    "connection",
    "host",
    "user-agent",
  ]);
  expect(home.titles()).toEqual(["A"]);
});

test.each([
  ['{"q": 1}', "application/json"],
  ["q=1", "application/x-www-form-urlencoded"],
])("a body %s is posted", async (body, type) => {
  const { site, show } = await watchedSite({ web: `body='${body}'` });
  await show("A");
  expect(site.requests).toMatchObject([{ method: "POST", body, headers: { "content-type": type } }]);
});

test("a page is asked for conditionally, until its patterns are edited", async () => {
  const { home, site, serve, define } = await watchedSite();
  const validators = { etag: '"1"', "last-modified": "Tue, 05 Mar 2024 10:00:00 GMT" };
  await serve((request, response) =>
    response.writeHead(request.headers["if-none-match"] ? 304 : 200, validators).end(listOf("A")),
  );
  expect(await home.refresh()).toContain("0 new, 1 item");
  define('<item css="h2"/>');
  await home.refresh();
  expect(site.requests.map(({ headers }) => [headers["if-none-match"], headers["if-modified-since"]])).toEqual([
    [undefined, undefined],
    Object.values(validators),
    [undefined, undefined],
  ]);
});

describe("a server that says that nothing has changed", () => {
  async function stubborn(validators) {
    const scene = await watchedSite();
    const posts = ["A"];
    await scene.serve(({ headers }, response) =>
      response
        .writeHead(headers["if-none-match"] || headers["if-modified-since"] ? 304 : 200, validators)
        .end(listOf(posts)),
    );
    return { ...scene, posts };
  }

  test("is not believed for ten refreshes on end, nor at all once it was wrong", async () => {
    const { home, posts } = await stubborn({ etag: '"1"' });
    posts.unshift("B");
    const counts = [];
    for (let run = 0; run < 10; run++) counts.push((await home.refresh()) && home.items().length);
    expect(counts).toEqual([...Array(9).fill(1), 2]);
    posts.unshift("C");
    await home.refresh();
    expect(home.titles()).toEqual(["C", "B", "A"]);
  });

  test("nor for six hours", async () => {
    const { home, posts } = await stubborn({ etag: '"1"' });
    posts.unshift("B");
    setClock(Date.now() + 6 * 3_600_000);
    await home.refresh();
    expect(home.titles()).toEqual(["B", "A"]);
  });

  test("is not asked about a date in the future", async () => {
    const { home, posts } = await stubborn({ "last-modified": "Tue, 05 Mar 2999 10:00:00 GMT" });
    posts.unshift("B");
    await home.refresh();
    expect(home.titles()).toEqual(["B", "A"]);
  });
});

test("the channel defaults from the page", async () => {
  const { home, serve, site } = await watchedSite();
  await serve(
    `<html lang="de"><title>Ein &amp; Aus</title><meta name="description" content="Über"><link rel="icon" href="/i.png"><li>A`,
  );
  expect(home.read("feeds/f.xml")).toContain(
    `<title><![CDATA[Ein & Aus]]></title><description><![CDATA[Über]]></description><link>${site.url}/</link><image><url>${site.url}/i.png`,
  );
  expect(home.read("feeds/f.xml")).toContain("<language><![CDATA[de]]>");
});

describe.skipIf(lacks("openssl"))("TLS and proxies", () => {
  async function secureSite(home, make) {
    const { key, cert } = make(mkdtempSync(`${home.root}/tls-`));
    const create = (handler) => createServer({ key: readFileSync(key), cert: readFileSync(cert) }, handler);
    const site = await startSite({ "/": listOf("A") }, { create, scheme: "https" });
    home.define(`<feed id="f"><web url="${site.url}/"/>${ITEM}</feed>`);
    return { site, trust: { NODE_EXTRA_CA_CERTS: cert } };
  }

  /** Makes the proxy lead every tunnel to the site, and gives the list of the hosts that were asked for. */
  function tunnel(proxy, site) {
    const asked = [];
    proxy.server.on("connect", (request, socket) => {
      asked.push(request.url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket
        .on("error", () => {})
        .pipe(connect(site.server.address().port, "127.0.0.1").on("error", () => {}))
        .pipe(socket);
    });
    return asked;
  }

  test("certificates are checked", async () => {
    const home = makeHome();
    const { trust } = await secureSite(home, makeCertificate);
    expect((await home.cli("run")).stderr).toContain("does not trust");
    expect((await home.program("run", { env: trust })).status).toBe(0);
    const expired = await secureSite(home, makeExpiredCertificate);
    expect((await home.program("run", { env: expired.trust })).stderr).toContain("has an expired certificate");
  });

  test("a request gets its tunnel only after the handshake", async () => {
    const { site, trust } = await secureSite(makeHome(), makeCertificate);
    const proxy = await startSite();
    tunnel(proxy, site);
    const ca = readFileSync(trust.NODE_EXTRA_CA_CERTS);
    const request = secureRequest(site.url, { agent: proxyAgent(proxy.url, true), ca }).end();
    const wasSecure = new Promise((resolve) => request.on("socket", (socket) => resolve(socket.authorized)));
    const [response] = await once(request, "response");
    response.resume();
    expect([await wasSecure, response.statusCode]).toEqual([true, 200]);
  });

  test("the proxy variables are obeyed", async () => {
    const home = makeHome();
    const { site, trust } = await secureSite(home, makeCertificate);
    const plain = await startSite();
    const proxy = await startSite({ [`${plain.url}/`]: listOf("Through the proxy") });
    const tunnels = tunnel(proxy, site);
    home.write("config/g.xml", `<feeds><feed id="g"><web url="${plain.url}/"/>${ITEM}</feed></feeds>`);
    await home.program("run", {
      env: {
        ...trust,
        http_proxy: proxy.url,
        https_proxy: proxy.url,
        no_proxy: "",
        NO_PROXY: "",
        npm_config_proxy: "",
        npm_config_https_proxy: "",
      },
    });
    expect([home.titles("f"), home.titles("g"), tunnels, plain.requests]).toEqual([
      ["A"],
      ["Through the proxy"],
      [new URL(site.url).host],
      [],
    ]);
  });
});
