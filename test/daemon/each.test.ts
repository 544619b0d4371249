import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { makeHome, ROOT, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { answer, startSite } from "../support/web.ts";

const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

test("under the daemon, rows give feeds and sources, come and go without repeats, and a failure is pushed", async () => {
  const api = (n) => JSON.stringify([{ name: "v1", url: `/${n}/1` }]);
  const site = await startSite(Object.fromEntries(numbers(1, 9).map((n) => [`/repos/${n}`, api(n)])));
  const [service, port] = [await startSite({ "*": "ok" }), await freePort()];
  site.pages["/shaky"] = api(0);
  const table = (some) => {
    const rows = some.map((n) => `<with n="${n}"/>`).join("");
    const web = `<web url="${site.url}/repos/$n$"/>`;
    const item = '<item json="$[*]"><field name="title" value="$n$: $title$"/></item>';
    return `<server port="${port}"/>
      <each>${rows}<feed id="repo-$n$">${web}${item}</feed></each>
      <feed id="all"><each>${rows}${web}</each>${item}</feed>
      <feed id="shaky" schedule="* * * * * *"><web url="${site.url}/shaky"/></feed>
      <feed id="trouble"><merge feeds="status"/><notify url="${service.url}/" body='{"text": "$title$"}'/></feed>`;
  };
  const home = makeHome(table(numbers(1, 8)));
  await home.daemon();
  const served = async (id) => (await fetch(`http://127.0.0.1:${port}/${id}.xml`)).text();
  await until(() => numbers(1, 8).every((n) => home.has(`feeds/repo-${n}.xml`)) && home.titles("all").length === 8);
  for (const n of numbers(1, 8)) expect(await served(`repo-${n}`)).toContain(`${n}: v1`);
  const guids = (id) => home.items(id).map(({ guid }) => guid);
  const before = [guids("all"), guids("repo-7")];

  home.define(table(numbers(1, 9)));
  await until(() => home.has("feeds/repo-9.xml") && home.titles("all").length === 9);
  home.define(table(numbers(2, 9)));
  await until(() => !home.has("feeds/repo-1.xml"));
  expect(home.titles("all").sort()).toEqual(
    numbers(1, 9)
      .map((n) => `${n}: v1`)
      .sort(),
  );
  expect([guids("all"), guids("repo-7")]).toEqual([expect.arrayContaining(before[0]), before[1]]);

  site.pages["/shaky"] = answer(404);
  await until(() => service.requests.length === 1);
  site.pages["/shaky"] = api(0);
  await until(() => service.requests.length === 2);
  const pushed = Date.now();
  await until(() => home.state("shaky").lastRun > pushed + 500);
  expect(service.requests.map(({ body }) => JSON.parse(body).text)).toEqual(home.titles("status").reverse());
  expect(home.titles("status")).toHaveLength(2);
});

test("the recipe's bodies reach each service in its own form, without the server's token", async () => {
  const [recipe] = /<feed id="trouble">.*?<\/feed>/s.exec(readFileSync(`${ROOT}/docs/pushes.md`, "utf8"));
  const service = await startSite({ "*": "ok" });
  const env = { PUSHOVER_TOKEN: "app-token", PUSHOVER_USER: "user-key" };
  for (const name of ["TELEGRAM", "GOTIFY", "PUSHOVER", "APPRISE"]) env[`${name}_URL`] = `${service.url}/${name}`;
  const home = makeHome(`<server token="0123456789abcdef"/>${recipe}`);
  await home.cli("run", { env });
  home.write("config/other.xml", '<feeds><feed id="a" keep="x"/></feeds>');
  await home.cli("run", { env });
  const [telegram, gotify, pushover, apprise] = service.requests;
  const [title, text] = [home.titles("status")[0], expect.stringContaining('keep="x"')];
  expect([telegram, gotify, apprise].map(({ body }) => JSON.parse(body))).toEqual([
    { chat_id: 42, text },
    { title, message: text },
    { title, body: text },
  ]);
  expect(pushover.headers["content-type"]).toBe("application/x-www-form-urlencoded");
  expect(Object.fromEntries(new URLSearchParams(pushover.body))).toEqual({
    token: "app-token",
    user: "user-key",
    message: title,
    url: "",
  });
});
