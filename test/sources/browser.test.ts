import { readFileSync } from "node:fs";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { closeBrowser, withBrowser } from "../../src/sources/browser/chromium.ts";
import { render } from "../../src/sources/browser/render.ts";
import { makeHome } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";
import { shortenPatience } from "./patience.ts";

beforeEach(shortenPatience);

const TITLES = ["Tides of the north", "A winter of repairs", "Counting the gulls", "The new harbour wall"];
const APP = `<!doctype html><title>App</title><noscript><p>Turn it on</p></noscript><main></main><script>
  fetch("/api").then((response) => response.json()).then((titles) => setTimeout(() => {
    document.querySelector("main").innerHTML = titles.map((title, n) => '<div class="card"><h2><a href="/posts/' + n + '">' + title + '</a></h2><p>More about it.</p></div>').join("");
  }, 700));</script>`;
const startApp = () =>
  startSite({ "/": APP, "/api": answer(302, { location: "/api2" }), "/api2": JSON.stringify(TITLES) });

test("without Chromium only the rendered feed fails, and says how to get it", async () => {
  const site = await startSite({ "/": listOf("A") });
  const home = makeHome(
    `<feed id="f"><web url="${site.url}/" render="true"/></feed><feed id="g"><web url="${site.url}/"/>${ITEM}</feed>`,
  );
  expect(await home.cli("run", { env: { PATH: "" } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("apt install chromium"),
  });
  expect(home.titles("g")).toEqual(["A"]);
});

test("a page whose turn comes after a stop is not rendered", async () => {
  const session = { headers: {}, signal: AbortSignal.abort() };
  await expect(render({ kind: "html", text: "<p>Late</p>" }, session, {})).rejects.toBe(session.signal.reason);
});

describe.skipIf(lacks("chromium"))("rendering", () => {
  afterAll(closeBrowser);

  test.each(["", '<item regex="<h2><a href=./posts/\\d.*?</h2>"/>'])("shows what scripts made, to %j", async (item) => {
    const site = await startApp();
    const home = makeHome(
      `<feed id="f"><web url="${site.url}/" render="true" wait=".card"><header name="X-Key" value="k"/></web>${item}</feed>`,
    );
    await home.refresh();
    expect(home.titles()).toEqual(TITLES);
    expect(site.requests.map(({ headers }) => `${headers["x-key"]} ${headers["user-agent"].split("/")[0]}`)).toEqual(
      Array(3).fill("k InfoScraper"),
    );
  });

  test("cookies reach the page's own requests", async () => {
    const { home, site, serve } = await watchedSite({ web: 'render="true"' });
    site.pages["/who"] = (request, response) => response.end(request.headers.cookie);
    await serve(
      answer(
        200,
        { "content-type": "text/html", "set-cookie": "a=1" },
        '<li></li><script>document.cookie = "b=2"; fetch("/who").then((r) => r.text()).then((t) => { document.querySelector("li").textContent = t })</script>',
      ),
    );
    expect(home.titles()).toEqual(["a=1; b=2"]);
  });

  test("detection passes over a list that a style sheet hides", async () => {
    const { home, serve } = await watchedSite({ web: 'render="true"', body: "" });
    const list = (name, count) =>
      `<div class="${name}">${Array.from({ length: count }, (_, n) => `<div><h2><a href="/${name}/${n}">The ${name} story number ${n}</a></h2><p>What it is all about.</p></div>`).join("")}</div>`;
    await serve(`<style>.other { display: none }</style>${list("other", 12)}${list("shown", 4)}`);
    expect(home.titles()).toEqual([0, 1, 2, 3].map((n) => `The shown story number ${n}`));
  });

  test("a page's requests cannot lead inward", async () => {
    const inner = await startSite({ "*": "private" });
    let connections = 0;
    inner.server.on("connection", () => connections++);
    const outer = await startSite({ "/hop": answer(302, { location: inner.url }) }, { host: "127.0.0.2" });
    outer.pages["/"] =
      `${listOf("A")}<link rel="preconnect" href="${inner.url}"><link rel="prefetch" href="${inner.url}/p"><iframe src="${inner.url}"></iframe><img src="${inner.url}/i">
      <script src="/hop"></script><script>fetch("${inner.url}/f"); new WebSocket("${inner.url.replace("http", "ws")}"); window.open("${inner.url}/w");
      new Worker(URL.createObjectURL(new Blob(['fetch("${inner.url}/k")'])))</script>`;
    const home = makeHome(`<feed id="f"><web url="${outer.url}/" render="true"/>${ITEM}</feed>`);
    await home.refresh();
    expect([home.titles(), outer.paths(), connections]).toEqual([["A"], ["/", "/hop"], 0]);
  });

  test.each([
    ["browser", "Chromium crashed or was killed"],
    ["renderer", "Chromium's tab crashed"],
  ])("a killed %s is named as the cause", async (kind, message) => {
    const kill = () =>
      withBrowser(async (browser) => {
        const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
        for (const { type, id } of processInfo) if (type === kind) process.kill(id, "SIGKILL");
      });
    const site = await startSite({ "/ready": kill });
    const page = { kind: "html", url: `${site.url}/`, text: '<script>fetch("/ready")</script>' };
    await expect(render(page, { home: new URL(site.url), headers: {} }, { wait: "p" })).rejects.toThrow(message);
  });

  test("a wait that is no selector is named as the cause", async () => {
    await expect(render({ kind: "html", text: "<p>" }, { headers: {} }, { wait: "p[" })).rejects.toThrow(
      "is not a CSS selector",
    );
  });

  test("add tries rendering when the plain page has no list", async () => {
    const [site, home] = [await startApp(), makeHome()];
    expect((await home.cli(`add ${site.url}/ --id f`)).status).toBe(0);
    expect(home.read("config/f.xml")).toContain('render="true"');
  });

  test("detect draws the structures", async () => {
    const [site, home] = [await startApp(), makeHome()];
    const [best] = JSON.parse((await home.cli(`detect ${site.url}/ --screenshot shot.png --json`)).stdout);
    expect(best.members.map(({ box }) => box.width)).toEqual(Array(4).fill(1264));
    expect(readFileSync(`${home.root}/shot.png`).toString("latin1", 1, 4)).toBe("PNG");
  });
});
