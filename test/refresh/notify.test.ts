import { describe, expect, test } from "vitest";
import { makeHome, setClock } from "../support/home.ts";
import { runAll } from "../support/runs.ts";
import { ITEM, watchedSite } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";

const TOPIC = "/k7Qx2mVb9Lp4";

/** A feed that has made its first import, and the service that it posts to. */
async function notifying(attributes = "", more = "") {
  const service = await startSite({ "*": "ok" });
  const notify = `<notify url="${service.url}${TOPIC}" ${attributes}><header name="X-Key" value="k"/></notify>`;
  const watched = await watchedSite({
    body: ITEM + notify + more.replace("SERVICE", service.url),
    attributes: 'title="Town news"',
  });
  await watched.show("Old");
  return { ...watched, notify, service, bodies: () => service.requests.map(({ body }) => JSON.parse(body)) };
}
const titlesIn = (bodies) => bodies.map(({ items }) => items.map(({ title }) => title));

test("each new item is posted once, the oldest first, after it is published, and none of the import", async () => {
  const { show, service, bodies, home, site } = await notifying();
  service.pages["*"] = (_, response) => response.writeHead(home.titles().includes("Two") ? 200 : 500).end();
  await show("Two", "One", "Old");
  await show("Two", "Old", "One");
  expect(titlesIn(bodies())).toEqual([["One"], ["Two"]]);
  expect(bodies()[0]).toMatchObject({
    feed: { id: "f", title: "Town news", url: "http://127.0.0.1:8480/f.xml" },
    count: 1,
    items: [{ link: `${site.url}/posts/One`, guid: home.items()[1].guid }],
  });
  expect(service.requests[0]).toMatchObject({
    method: "POST",
    path: TOPIC,
    headers: { "x-key": "k", "content-type": "application/json" },
  });
});

test("what an edited rule lets in is no news", async () => {
  const { show, define, notify, home, service } = await notifying("", "<exclude>cats</exclude>");
  await show("Cats", "Old");
  define(ITEM + notify);
  await home.refresh();
  expect([home.titles(), service.requests]).toEqual([["Cats", "Old"], []]);
});

test("a row whose price comes under the limit is news", async () => {
  const { show, define, notify, bodies } = await notifying();
  define(`<item css="li"><field name="price" css="p"/></item><include field="price" below="40"/>${notify}`);
  for (const text of ["€49", "€39", "€38"]) await show({ title: "Lamp", text }, { title: "Desk", text: "€99" });
  expect(titlesIn(bodies())).toEqual([["Lamp"]]);
});

test("it is tried until it is delivered, while another listener hears once, and its address stays secret", async () => {
  const { show, service, home } = await notifying("", '<notify url="SERVICE/other"/>');
  for (const refusal of [answer(500), answer(302, { location: "/elsewhere" }), (request) => request.socket.destroy()]) {
    service.pages[TOPIC] = refusal;
    const line = await show("One", "Old");
    expect(line).toMatch(/the <notify> at config\/feeds.xml:2 is not delivered yet: its server/);
    expect(line + home.published()).not.toMatch(new RegExp(`${TOPIC}|${new URL(service.url).host}`));
  }
  service.pages[TOPIC] = "ok";
  const before = service.requests.length;
  await home.refresh();
  await home.refresh();
  expect(service.paths().slice(before)).toEqual([TOPIC]);
  expect(service.paths().filter((path) => path !== TOPIC)).toEqual(["/other"]);
});

test("feeds that share an address take turns, and wait out a short Retry-After", async () => {
  const site = await startSite({ "/a": listOf("Old"), "/b": listOf("Older") });
  const feed = (id) => `<feed id="${id}"><web url="${site.url}/${id}"/><item css="li"/></feed>`;
  const home = makeHome(`<notify url="${site.url}/hook"/>${feed("a")}${feed("b")}`);
  await home.refresh();
  const taken = [];
  let until: number;
  site.pages["/hook"] = (_, response, body) => {
    if (!until) {
      until = Date.now() + 290;
      return response.writeHead(429, { "retry-after": "0.3" }).end();
    }
    if (Date.now() >= until) taken.push(JSON.parse(body).items[0].title);
    response.end();
  };
  Object.assign(site.pages, { "/a": listOf("A2", "A1"), "/b": listOf("B2", "B1") });
  expect(await home.refresh()).not.toContain("failed");
  expect(taken.sort()).toEqual(["A1", "A2", "B1", "B2"]);
});

test("a long Retry-After is left to a later refresh", async () => {
  const { show, service, home } = await notifying();
  service.pages["*"] = answer(429, { "retry-after": "600" });
  expect(await show("Two", "One", "Old")).toContain("asked for no messages until");
  service.pages["*"] = "ok";
  await home.refresh();
  expect(service.requests).toHaveLength(1);
  setClock(Date.now() + 601_000);
  await home.refresh();
  expect(service.requests).toHaveLength(3);
});

test.each([[["Good"]], [[..."ABCDEF"]]])(
  "a refused message is reported in the service's words, and does not hold up %j",
  async (titles) => {
    const { show, service, home } = await notifying();
    const taken = [];
    service.pages["*"] = (_, response, body) => {
      if (body.includes("Bad")) return response.writeHead(400).end(`{"message": "Harmful link at ${TOPIC}"}`);
      taken.push(...titlesIn([JSON.parse(body)]).flat());
      response.end();
    };
    expect(await show(titles, "Bad", "Old")).toContain('400 Bad Request: {"message": "Harmful link at /***"}');
    for (const _ of [2, 3]) await home.refresh();
    expect(taken.sort()).toEqual(titles);
    expect(home.items("status")[0].description).toMatch(/Bad.*3 times.*Harmful link/);
    const before = service.requests.length;
    expect([await home.refresh(), service.requests.length]).toEqual([expect.not.stringContaining("failed"), before]);
  },
);

test.each([404, 410])(
  "a webhook that answers %i rests until it is edited, and then gets what it missed",
  async (status) => {
    const { show, service, home, define, notify, bodies } = await notifying();
    service.pages["*"] = answer(status, {}, "Unknown Webhook");
    await show("One", "Old");
    service.pages["*"] = "ok";
    expect(await show("Two", "One", "Old")).toMatch(/Unknown Webhook.*until you edit/);
    // A new process must know it too.
    if (status === 404) await home.cli("run");
    expect(service.requests).toHaveLength(1);
    define(ITEM + notify.replace(TOPIC, `${TOPIC}#`));
    await home.refresh();
    expect([titlesIn(bodies().slice(1)), service.paths().at(-1)]).toEqual([[["One"], ["Two"]], TOPIC]);
  },
);

describe("formats", () => {
  const HOSTILE = {
    title: "@everyone &lt;!channel&gt; **é** [x](y)&#13;&#10;Priority: 5",
    link: "/p/1?a=1&amp;b=@here",
  };

  test("ntfy", async () => {
    const { show, service, site, define, notify } = await notifying('format="ntfy"');
    define(ITEM + notify, 'title="Café&#10;Priority: 5"');
    await show(HOSTILE, "Old");
    const [{ headers, body }] = service.requests;
    const link = `${site.url}/p/1?a=1&b=%40here`;
    expect(headers).toMatchObject({
      title: `=?UTF-8?B?${Buffer.from("Café Priority: 5").toString("base64")}?=`,
      click: link,
    });
    expect([headers.priority, body]).toEqual([undefined, `@everyone <!channel> **é** [x](y) Priority: 5\n${link}`]);
  });

  test("slack", async () => {
    const { show, bodies, site } = await notifying('format="slack"');
    await show(HOSTILE, "Old");
    const text = `Town news\n@\u200beveryone &lt;!channel&gt; **é** [x](y) Priority: 5\n${site.url}/p/1?a=1&amp;b=%40here`;
    expect(bodies()).toEqual([{ text, mrkdwn: false, unfurl_links: false }]);
  });

  test("discord", async () => {
    const { show, bodies, site } = await notifying('format="discord"');
    await show(HOSTILE, "Old");
    const title = String.raw`@${"\u200b"}everyone \<!channel\> \*\*é\*\* \[x\](y) Priority: 5`;
    expect(bodies()).toEqual([
      { content: `**Town news**\n${title}\n<${site.url}/p/1?a=1&b=%40here>`, allowed_mentions: { parse: [] } },
    ]);
  });

  test.each([
    ["json", (body) => JSON.parse(body).items.length === 30],
    ["ntfy", (body) => Buffer.byteLength(body) < 4096 && /…and \d+ more$/.test(body)],
    ["slack", (body) => JSON.parse(body).text.startsWith("Town news: 30 new items\n")],
    ["discord", (body) => JSON.parse(body).content.length <= 2000],
  ])("in %s, a burst is one message within the service's limit", async (format, isRight) => {
    const { show, service } = await notifying(`format="${format}"`);
    await show(Array.from({ length: 30 }, (_, n) => ({ title: `${n} ${"_長い".repeat(80)}`, link: `/${n}` })));
    expect(service.requests.map(({ body }) => isRight(body))).toEqual([true]);
  });
});

test("a rule that a member shares with its merge pushes once, and a new merge or member pushes nothing", async () => {
  const site = await startSite({ "/a": listOf("One"), "/b": listOf("Other"), "/all": "ok", "/own": "ok" });
  const feed = (id) => `<feed id="${id}"><web url="${site.url}/${id}"/><item css="li"/></feed>`;
  const start = `<everywhere><notify url="${site.url}/all"/></everywhere>${feed("a")}`;
  const merge = `<feed id="m"><merge/><notify url="${site.url}/own"/></feed>`;
  const home = makeHome(start);
  const posts = async (text, ...titles) => {
    const before = site.requests.length;
    site.pages["/a"] = listOf(titles);
    home.define(text);
    await runAll(home);
    return site.requests
      .slice(before)
      .flatMap(({ path, body }) => (body ? `${path} ${JSON.parse(body).items[0].title}` : []));
  };
  expect(await posts(start, "One")).toEqual([]);
  expect(await posts(start + merge, "Two", "One")).toEqual(["/all Two"]);
  expect(await posts(start + merge + feed("b"), "Three", "Two")).toEqual(["/all Three", "/own Three"]);
  expect(home.titles("m")).toHaveLength(4);
});

test("scripts get config/.env, also after an edit, and their errors do not repeat it", async () => {
  const script = `const { WORD } = process.env;
    export function filter(item) {
      if (item.title === "Bad") throw new Error("refused " + WORD);
      return { ...item, title: item.title + " " + WORD.length };
    }`;
  const files = { "config/s.mjs": script, "config/.env": "WORD=abc" };
  const { show, home } = await watchedSite({ body: `${ITEM}<script src="s.mjs"/>`, files });
  await show("One");
  expect(home.titles()).toEqual(["One 3"]);
  home.write("config/.env", "WORD=hunter2hunter2");
  expect(await show("Bad", "One")).toContain("refused ***");
  expect(home.titles()).toEqual(["One 14"]);
});
