import { once } from "node:events";
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startEditor } from "../../src/editor/server.ts";
import { makeHome } from "../support/home.ts";
import { forwardOf, mailOf } from "../support/mail.ts";
import { startSite } from "../support/web.ts";
import { blog } from "./pages.ts";

const FEED = '<feed id="f"><file path="page.html"/></feed>';

async function editorOf(home) {
  const { address, close } = await startEditor(home, 0);
  onTestFinished(close);
  const { origin } = new URL(address);
  async function send(path, { body = undefined, headers = body ? { origin } : {} } = {}) {
    const asked = request(new URL(path, address), { method: body ? "POST" : "GET", headers });
    const [response] = await once(asked.end(body && JSON.stringify(body)), "response");
    return { status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() };
  }
  const ask = async (name, body) => {
    const { status, text } = await send(`api/${name}`, { body });
    return status === 200 ? JSON.parse(text) : { status, text };
  };
  return { address, origin, send, ask };
}

describe("access", () => {
  test("needs the token, for every request", async () => {
    const { send, origin } = await editorOf(makeHome(FEED));
    expect((await send("")).status).toBe(200);
    for (const path of ["/", "/main.js", "/sample/1/", `/${"0".repeat(32)}/`, "//"])
      expect((await send(origin + path)).status, path).toBe(403);
    expect((await send("/api/overview", { body: {} })).status).toBe(403);
  });

  test("refuses a foreign Host or Origin", async () => {
    const { send, origin } = await editorOf(makeHome(FEED));
    const host = `example.org:${new URL(origin).port}`;
    const foreign = [{ host, origin: `http://${host}` }, { origin: "http://127.0.0.1:1" }, { origin: "null" }];
    for (const headers of foreign) {
      expect((await send("", { headers })).status).toBe(403);
      expect((await send("api/overview", { body: {}, headers })).status).toBe(403);
    }
    expect((await send("", { headers: { host } })).status).toBe(403);
    expect((await send("api/overview", { body: {}, headers: {} })).status).toBe(403);
    expect((await send("api/overview", { body: {} })).status).toBe(200);
  });

  test("opens and saves the config files, and no others", async () => {
    const home = makeHome(FEED, { "config/.env": "A=b", "other.xml": "<feeds/>", "config/sub/x.xml": "<feeds/>" });
    const { ask } = await editorOf(home);
    for (const name of [".env", "../other.xml", "sub/x.xml", join(home.root, "other.xml")]) {
      expect((await ask("open", { name })).status).toBe(404);
      expect((await ask("save", { name, text: "", version: "1" })).status).toBe(404);
    }
    expect((await ask("save", { name: "x.xml", text: '<feeds><feed id="../x"/></feeds>' })).status).toBe(400);
    expect(readdirSync(home.root).sort()).toEqual(["config", "other.xml"]);
  });

  test("sends no secret, even one that the page echoes, and keeps the offsets of matches", async () => {
    const secret = "sesame-0123456789";
    const site = await startSite({ [`/${secret}/`]: blog(`<p>Key: ${secret}</p><img src="logo.png">`) });
    const home = makeHome(`<feed id="f"><web url="${site.url}/\${KEY}/"/><item css="h2, p"/></feed>`, {
      "config/.env": `KEY=${secret}`,
    });
    const { ask, send } = await editorOf(home);
    const file = await ask("open", { name: "feeds.xml" });
    const trial = await ask("trial", file);
    const view = await ask("view", { sample: trial.sample.id });
    const failed = await ask("trial", { ...file, text: file.text.replace("}/", "}/gone"), fetch: true });
    expect(failed.obstacle.message).toContain("404");
    const rest = [await send(view.frame), await send(`${view.frame}0`), await ask("begin", file)];
    expect(JSON.stringify([file, trial, view, failed, rest, await ask("overview", {})])).not.toContain(secret);
    const [{ start, end }] = trial.result.patterns[0].spans[1];
    expect(view.text.slice(start, end)).toMatch(/^<h2>.*<\/h2>$/);
    expect(site.paths()).toContain(`/${secret}/logo.png`);
  });

  test("the command says when its port is taken", async () => {
    const { port } = new URL((await startSite()).url);
    expect(await makeHome(FEED).program(`edit --port ${port}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("is not free"),
    });
  });
});

describe("saving", () => {
  const table = (encoding, word) =>
    `<?xml version="1.0" encoding="${encoding}"?>\r\n<feeds>\n<!-- ${word} -->\r\n${FEED}\r\n</feeds>`;
  const bytes = (word, encoding) => Buffer.from(table(encoding, word), "latin1");
  const wide = (word) => Buffer.from(`\ufeff${table("UTF-16", word)}`, "utf16le");

  test.each([
    ["windows-1252", bytes("caf\xe9", "windows-1252"), "café", "5 €", bytes("5 \x80", "windows-1252")],
    ["Shift_JIS", bytes("\x93\xfa", "Shift_JIS"), "日", "日本", bytes("\x93\xfa\x96\x7b", "Shift_JIS")],
    ["UTF-16LE", wide("é"), "é", "😀", wide("😀")],
    ["UTF-16BE", wide("é").swap16(), "é", "😀", wide("😀").swap16()],
  ])("keeps %s, and each line's end", async (_, before, word, typed, after) => {
    const home = makeHome(undefined, { "config/a.xml": before });
    const { ask } = await editorOf(home);
    const file = await ask("open", { name: "a.xml" });
    await ask("save", { ...file, text: file.text.replace(word, typed) });
    expect(readFileSync(join(home.config, "a.xml"))).toEqual(after);
  });

  test("refuses what the file's encoding cannot hold, or could not read", async () => {
    const home = makeHome(undefined, { "config/a.xml": bytes("x", "latin1"), "config/b.xml": bytes("\xe9", "UTF-8") });
    const { ask } = await editorOf(home);
    const file = await ask("open", { name: "a.xml" });
    expect((await ask("save", { ...file, text: `${file.text}<!--★-->` })).text).toContain("Write &#9733;");
    expect((await ask("save", await ask("open", { name: "b.xml" }))).text).toContain("would be lost");
  });

  test("keeps a file's permissions, and a link to it", async () => {
    const home = makeHome(FEED, { "real.xml": "<feeds/>" });
    chmodSync(join(home.root, "real.xml"), 0o600);
    symlinkSync("../real.xml", join(home.config, "link.xml"));
    const { ask } = await editorOf(home);
    await ask("save", { ...(await ask("open", { name: "link.xml" })), text: "<feeds></feeds>" });
    expect(home.read("real.xml")).toBe("<feeds></feeds>");
    expect(statSync(join(home.root, "real.xml")).mode & 0o777).toBe(0o600);
    expect(lstatSync(join(home.config, "link.xml")).isSymbolicLink()).toBe(true);
  });

  test("writes a file anew only where no other is, and never so that its feed is there twice", async () => {
    const home = makeHome(FEED);
    const { ask } = await editorOf(home);
    const file = { ...(await ask("open", { name: "feeds.xml" })), anew: true };
    expect((await ask("save", file)).status).toBe(409);
    for (const name of ["../x.xml", ".env", "s.js"]) expect((await ask("save", { ...file, name })).status).toBe(400);
    renameSync(join(home.config, "feeds.xml"), join(home.config, "moved.xml"));
    expect((await ask("save", file)).text).toContain("taken by a feed in config/moved.xml");
    renameSync(join(home.config, "moved.xml"), join(home.root, "moved.xml"));
    await ask("save", file);
    expect(home.read("config/feeds.xml")).toBe(file.text);
  });

  test("names a new file after its feed, and never writes it over another", async () => {
    const home = makeHome();
    const { ask } = await editorOf(home);
    const file = await ask("create", { url: "example.org/news" });
    expect(await ask("save", file)).toMatchObject({ address: "http://127.0.0.1:8480/example-news.xml" });
    expect(home.has("config/infoscraper.xsd")).toBe(true);
    expect((await ask("save", { ...file, text: `${file.text}\n` })).text).toContain("is taken");
    expect(home.read("config/example-news.xml")).toBe(file.text);
    expect((await ask("save", { ...file, text: file.text.replace("example-news", "mine") })).name).toBe("mine.xml");
  });
});

test("a trial runs a script's filter, and never its onChange", async () => {
  const home = makeHome('<feed id="f"><file path="page.html"/><script src="s.js"/></feed>', {
    "config/page.html": blog(),
    "config/package.json": '{"type":"module"}',
    "config/s.js": `export const filter = (item) => item.title === "Frost" ? null : item;
      export function onChange() { throw new Error("called"); }`,
  });
  const { ask } = await editorOf(home);
  const { result } = await ask("trial", await ask("open", { name: "feeds.xml" }));
  expect(result).toMatchObject({ shown: 4, dropped: 1, drops: [{ line: 2, count: 1 }], problems: [] });
});

test("each mail of a saved forward can be tried", async () => {
  const mails = ["First", "Second"].map((subject) => mailOf({ subject, Date: "4 Mar 2024 08:00 +0000" }));
  const { ask } = await editorOf(
    makeHome('<feed id="f"><file path="m.eml"/></feed>', { "config/m.eml": forwardOf(mails) }),
  );
  const { sample, result } = await ask("trial", { ...(await ask("open", { name: "feeds.xml" })), issue: 1 });
  expect(sample.issues.map(({ heading }) => heading)).toEqual(["2024-03-04 · First", "2024-03-04 · Second"]);
  expect(result.items).toMatchObject([{ fields: { title: "Second" } }]);
});

test("a source is fetched once whatever its patterns, and waits when its request changes", async () => {
  const site = await startSite({ "/": blog() });
  const { ask } = await editorOf(makeHome(`<feed id="f"><web url="${site.url}/"/><item css="article"/></feed>`));
  const file = await ask("open", { name: "feeds.xml" });
  const tried = (from, to) => ask("trial", { ...file, text: file.text.replace(from, to) });
  expect((await ask("trial", file)).result.shown).toBe(5);
  expect((await tried("article", "li")).result.shown).toBe(4);
  for (const attribute of ['render="true"', 'method="POST"', 'encoding="latin1"'])
    expect((await tried("<web", `<web ${attribute}`)).obstacle.needsFetch).toBe(true);
  expect(site.paths()).toEqual(["/"]);
});

test("a click on one feed's page writes nothing into another feed", async () => {
  const site = await startSite({ "/": blog() });
  const feeds = ["/", "/gone"].map((path, index) => `<feed id="f${index}"><web url="${site.url}${path}"/></feed>`);
  const { ask } = await editorOf(makeHome(feeds.join("\n")));
  const file = await ask("open", { name: "feeds.xml" });
  const { sample } = await ask("trial", file);
  const target = { at: blog().indexOf("Rake for") };
  const click = { kind: "correct", correction: "only", target, members: [] };
  expect((await ask("edit", { ...file, sample: sample.id, click })).changes).toHaveLength(1);
  expect((await ask("edit", { ...file, cursor: file.text.indexOf("/gone"), sample: sample.id, click })).status).toBe(
    409,
  );
});

test("a trial sees each change to another config file", async () => {
  const home = makeHome(FEED, { "config/page.html": blog() });
  const { ask } = await editorOf(home);
  const draft = await ask("open", { name: "feeds.xml" });
  const droppedBy = async (regex) => {
    const rules = `<feeds><everywhere><exclude regex="${regex}"/></everywhere></feeds>`;
    writeFileSync(join(home.config, "rules.xml"), rules);
    return (await ask("trial", draft)).result.dropped;
  };
  expect(await droppedBy("q{9}")).toBe(0);
  expect(await droppedBy(".{1}")).toBeGreaterThan(0);
});
