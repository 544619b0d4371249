import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { openTab } from "../editor/browser.ts";
import { makeHome, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { PROXIES } from "../support/proxies.ts";
import { lacks } from "../support/tools.ts";
import { answer, listOf, startSite } from "../support/web.ts";

const [TOKEN, ADD] = ["feeds-0123456789ab", "add-0123456789abcd"];
const POSTS = [
  "Ferry fares are frozen",
  "Seals are back in the bay",
  "The market gets a roof",
  "Lifeboat crew is praised",
];
const PAGES = {
  "/news": listOf(
    POSTS.map((title, at) => ({ title, link: `/posts/${at}`, text: "All about it, at some length." })),
  ).replace("<ul>", '<link rel="alternate" type="application/rss+xml" href="/own.xml"><ul>'),
  "/lamp":
    '<script type="application/ld+json">{"@type": "Product", "name": "Lamp", "offers": {"price": 8, "priceCurrency": "EUR"}}</script>',
};
const textAt = (url) =>
  fetch(url).then(
    (response) => (response.ok ? response.text() : ""),
    () => "",
  );

/** The user's own feed names the site's host, which may then be private. */
async function running({ outer = 0, settings = {} } = {}) {
  const [site, port] = [await startSite(PAGES), await freePort()];
  const root = `http://127.0.0.1:${outer || port}`;
  const server = `<server port="${port}" url="${root}/" token="${TOKEN}" add="${ADD}"/>`;
  const home = makeHome(`${server}<feed id="own"><web url="${site.url}/gone"/></feed>`);
  await home.daemon(settings);
  const look = async (url) => (await fetch(`${root}/${ADD}/add?${new URLSearchParams({ url })}`)).text();
  const send = (page, change = {}, headers = {}) => {
    const [, key] = /name="key" value="(.*?)"/.exec(page);
    const body = new URLSearchParams({ key, choice: "list", ...change });
    return fetch(`${root}/${ADD}/add`, { method: "POST", body, headers });
  };
  const added = () =>
    readdirSync(`${home.root}/config`).filter((name) => name.endsWith(".xml") && name !== "feeds.xml");
  return { site, port, root, server, home, look, send, added };
}

test.skipIf(lacks("chromium", "nginx"))(
  "on a phone and behind nginx, a list and a price are added and served",
  async () => {
    const outer = await freePort();
    const { site, port, root, home } = await running({ outer });
    PROXIES.nginx(home, outer, port);
    await until(() => textAt(`${root}/health`));
    const { page, complaints } = await openTab(`${root}/${ADD}/add`);
    await page.setViewportSize({ width: 360, height: 740 });
    const choose = async (label) => {
      await page.getByRole("button", { name: label }).waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      await page.getByRole("button", { name: label }).click();
      const address = await page.getByRole("link").getAttribute("href");
      expect(address).not.toContain(TOKEN);
      await until(() => textAt(address));
      return textAt(address);
    };
    await page.getByRole("textbox").fill(`${site.url}/news`);
    await page.keyboard.press("Enter");
    await page.getByText(`${site.url}/own.xml`).waitFor();
    expect(await page.getByRole("listitem").allTextContents()).toEqual(POSTS);
    expect(await choose("Add the list")).toContain(POSTS[3]);

    await page.goto(`${root}/${ADD}/add?${new URLSearchParams({ text: `Look at this ${site.url}/lamp` })}`);
    expect(await choose("Watch it")).toContain("Lamp: €8");
    expect(complaints).toEqual([]);
  },
);

describe("the add page", () => {
  test("writes what add would, once, and only for its own form", async () => {
    const { site, root, home, look, send, added } = await running();
    const page = await look(`${site.url}/news`);
    const refused = [
      await send(page, { key: "0" }),
      await send(page, {}, { "sec-fetch-site": "cross-site" }),
      await send(page, { choice: "script" }),
      await send(page, {}, { origin: "https://example.org" }),
      await fetch(`${root}/${TOKEN}/add`),
      await fetch(`${root}/${ADD}/own.xml`),
    ];
    expect([refused.map(({ status }) => status), added()]).toEqual([[403, 403, 403, 403, 404, 404], []]);
    for (const _ of [1, 2]) await send(page, { choice: "full" });
    const other = makeHome();
    await other.cli(`add ${site.url}/news --full`);
    const [name, second] = added();
    expect([home.read(`config/${name}`).replace(' trusted="false"', ""), second]).toEqual([
      other.read(`config/${name}`),
      undefined,
    ]);
  });

  test("expands no variable, and reads a private host only while the user's own file names it", async () => {
    const { site, server, home, look, send, added } = await running();
    await look(`${site.url}/news?key=\${HOME}&day=$today$`);
    expect(site.requests.at(-1).path).toBe("/news?key=$%7BHOME}&day=%24today$");
    await send(await look(`${site.url}/news`));
    const id = added()[0].replace(".xml", "");
    await until(() => home.has(`feeds/${id}.xml`));

    home.define(server);
    await until(() => !home.has("feeds/own.html") && home.read("feeds/index.html").includes("1 feed"));
    const { length } = site.requests;
    expect(await look(`${site.url}/lamp`)).toContain("a private address");
    expect((await home.cli(`run ${id}`)).stderr).toContain("a private address");
    expect(site.requests).toHaveLength(length);
  });

  test.each([
    ["a missing page", answer(404), "answered 404 Not Found."],
    ["a forbidden page", answer(403), "answered 403 Forbidden."],
    ["an empty text", answer(200, { "content-type": "text/plain" }), 'class="error"'],
  ])("gives no advice on XML for %s", async (_, page, words) => {
    const { site, look } = await running();
    site.pages["/page"] = page;
    const html = (await look(`${site.url}/page`)).split("</header>")[1];
    expect(html).toContain(words);
    expect(html).not.toMatch(/&lt;|=&quot;|infoscraper /);
  });

  test("and /health work on the server's own thread too", async () => {
    const { site, root, look } = await running({ settings: { mostFeedsOnOneThread: 0 } });
    expect(await textAt(`${root}/health`)).toBe("ok\n");
    expect(await look(`${site.url}/news`)).toContain(POSTS[0]);
  });
});
