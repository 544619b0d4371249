import { describe, expect, test } from "vitest";
import { makeHome, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { PROXIES } from "../support/proxies.ts";
import { lacks } from "../support/tools.ts";
import { listOf, startSite } from "../support/web.ts";

const TOKEN = "9f2c41d07be35a68";
const MAIL = "From: news@town.example\nSubject: Private issue\nMessage-ID: <1@town.example>\n\nFor you alone.\n";
const LETTERS = '<feed id="letters"><file path="a.eml"/></feed>';

const get = (url) =>
  fetch(url).then(
    async (response) => ({ status: response.status, text: await response.text() }),
    () => undefined,
  );

/** Publishes all feeds, and starts the daemon. */
async function running(server, feeds) {
  const port = await freePort();
  const home = makeHome(`<server port="${port}" ${server}/>${feeds}`, { "config/a.eml": MAIL });
  await home.cli("run");
  const status = JSON.parse((await home.cli("status --json")).stdout);
  const shares = Object.fromEntries(status.map(({ id, share }) => [id, share]));
  await home.daemon();
  return { home, port, shares, root: `http://127.0.0.1:${port}` };
}

test("a share address serves one feed and its page, and gives away nothing else", async () => {
  const site = await startSite({ "/a": listOf("Ferry"), "/b": listOf("Bridge") });
  const web = (id, more = "") => `<feed id="${id}" ${more}><web url="${site.url}/${id}"/><item css="li"/></feed>`;
  const merges =
    '<feed id="both"><merge feeds="a b"/></feed><feed id="all"><merge/></feed><feed id="top"><merge feeds="all"/></feed>';
  const { home, shares, root } = await running(
    `token="${TOKEN}"`,
    web("a", 'split="title"') + web("b") + LETTERS + merges,
  );
  expect(Object.keys(shares).filter((id) => shares[id])).toEqual(["a", "b", "both"]);

  for (const address of [shares.a, shares.both].flatMap((file) => [file, file.replace(/xml$/, "html")])) {
    const { text } = await get(address);
    expect(text).toContain("Ferry");
    expect(text).not.toMatch(new RegExp(`${TOKEN}|\\*\\*\\*|index.html|action=`));
    for (const own of text.match(new RegExp(`${root}[^"<\\]]*`, "g")))
      expect(own.replace(/\w+$/, "")).toBe(address.replace(/\w+$/, ""));
  }
  const others = ["b.xml", "letters.xml", "index.html", "search", "a", "a/by/ferry.xml", "..%2f..%2fb.xml", ""];
  for (const path of others) expect([path, (await get(shares.a.replace("a.xml", path))).status]).toEqual([path, 404]);
  expect((await get(`${root}/${TOKEN}/a.html`)).text).toContain(`href="${shares.a}"`);
  expect((await get(`${root}/${TOKEN}/letters.html`)).text).not.toContain("/share/");

  home.write(
    "config/feeds.xml",
    home.read("config/feeds.xml").replace(`${site.url}/a`, `${site.url.replace("//", "//me:pw@")}/a`),
  );
  await until(async () => (await get(shares.a)).status === 404);
  expect([(await get(shares.both)).status, (await get(shares.b)).status]).toEqual([404, 200]);
});

test.each(["ntfy", "slack", "discord"])(
  "no push to %s holds the token, and a burst leads to the share address",
  async (format) => {
    const site = await startSite({ "/": listOf("Old"), "/hook": "ok" });
    const port = await freePort();
    const feeds = `<notify url="${site.url}/hook" format="${format}"/><feed id="a"><web url="${site.url}/"/><item css="li"/></feed>${LETTERS}`;
    const home = makeHome(`<server port="${port}" token="${TOKEN}"/>${feeds}`, { "config/a.eml": MAIL });
    await home.cli("run");
    site.pages["/"] = listOf({ title: `See /${TOKEN}/`, link: `http://127.0.0.1:${port}/${TOKEN}/a.html` }, [
      ..."ABCDEF",
    ]);
    home.write("config/a.eml", MAIL.replace("<1@", "<2@").replace("Private", "Second"));
    await home.cli("run");
    const posts = JSON.stringify(site.requests.filter(({ method }) => method === "POST"));
    const [{ share }] = JSON.parse((await home.cli("status --json")).stdout);
    expect(posts).toContain("Second issue");
    expect(posts).toContain(share.replace(/xml$/, "html"));
    expect(posts).not.toContain(TOKEN);
  },
);

describe.each(Object.keys(PROXIES))("behind %s with its shortest settings", (name) => {
  test.skipIf(lacks(name))("private feeds and search need the token", async () => {
    const site = await startSite({ "/": listOf("Ferry") });
    const feeds = `<feed id="a"><web url="${site.url}/"/><item css="li"/></feed>${LETTERS}`;
    const { home, port, root } = await running("", feeds);
    const outer = await freePort();
    PROXIES[name](home, outer, port);
    const statuses = (base) =>
      Promise.all(
        ["a.xml", "letters.xml", "search?q=alone"].map(async (path) => (await get(`${base}/${path}`))?.status),
      );
    const proxy = `http://127.0.0.1:${outer}`;
    await until(() => get(proxy));
    expect([await statuses(root), await statuses(proxy)]).toEqual([
      [200, 200, 200],
      [200, 403, 403],
    ]);

    home.define(`<server port="${port}" url="${proxy}/" token="${TOKEN}"/>${feeds}`);
    await until(async () => (await get(`${proxy}/${TOKEN}/a.xml`))?.status === 200);
    expect([await statuses(`${proxy}/${TOKEN}`), await statuses(proxy)]).toEqual([
      [200, 200, 200],
      [404, 404, 404],
    ]);
  });
});
