import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { runAll } from "../support/runs.ts";
import { answer, listOf, startSite } from "../support/web.ts";

const SECRETS = {
  IN_URL: "url-s3cret/+&x",
  IN_HEADER: "session=h3ader-s3cret; theme=dark",
  PASSWORD: "pass-s3cret",
  SHORT: "s3cr",
};
const v = (name) => `\${${name}}`;

test("no secret shows in any feed, page, log line or error", async () => {
  const echo = (request, response) => {
    const echoed = `${request.url} ${decodeURIComponent(request.url)} ${request.headers.cookie.split(/[=;]/)[1]}`;
    response.end(
      listOf(
        { title: `Echo ${echoed}`, link: request.url.replace("list", "item"), text: echoed },
        { title: "Top", link: "#top" },
      ).replace("A site", echoed),
    );
  };
  const site = await startSite({
    "/list": echo,
    "/gone": answer(404),
    "/loop": (request, response) => response.writeHead(302, { location: request.url }).end(),
  });
  const web = (path) =>
    `<web url="${site.url.replace("//", `//me:${encodeURIComponent("x")}@`)}/${path}?pin=${v("SHORT")}&amp;key=${v("IN_URL")}"><header name="Cookie" value="${v("IN_HEADER")}"/></web>`;
  const home = makeHome(
    `<mailbox id="m" host="127.0.0.1" port="${await freePort()}" user="u" password="${v("PASSWORD")}"/>
     <feed id="f">${web("list")}<item css="li"><field name="author" value="$url$"/></item><keyword>s3cret</keyword></feed>
     <feed id="gone">${web("gone")}</feed><feed id="loop">${web("loop")}</feed><feed id="mail"><mail from="a"/></feed>
     <feed id="file"><file path="${v("PASSWORD")}.html"/></feed><feed id="mistake"><web url="${v("PASSWORD")}"/></feed>`,
    {
      "config/.env": Object.entries(SECRETS)
        .map(([name, value]) => `${name}=${value}`)
        .join("\n"),
    },
  );

  // A failure gets into status.xml the third time.
  let output = (await runAll(home)) + (await runAll(home));
  for (const command of [
    "run",
    "check",
    "status",
    "status --json",
    "preview f --explain",
    "preview f --rss",
    "preview gone",
  ]) {
    const { stdout, stderr } = await home.cli(command);
    output += stdout + stderr;
  }
  expect(site.requests[0].headers.cookie).toBe(SECRETS.IN_HEADER);
  expect([home.titles().length, home.titles("status").length]).toEqual([2, 5]);
  expect(`${output}\n${home.published()}`.match(/.{0,60}s3cr.{0,20}/g)).toBeNull();
});

test("a host or an everyday word in a variable leaves the items as they are", async () => {
  const site = await startSite({ "*": listOf("rust") });
  for (const origin of [v("SITE"), `http://${v("HOST")}`]) {
    const home = makeHome(`<feed id="f"><web url="${origin}/?q=${v("TOPIC")}"/><item css="li"/></feed>`, {
      "config/.env": `SITE=${site.url}\nHOST=${new URL(site.url).host}\nTOPIC=rust`,
    });
    await home.refresh();
    expect(home.items()).toMatchObject([{ title: "rust", link: `${site.url}/posts/rust` }]);
  }
});

test("a cookie that is typed straight into a header is masked too", async () => {
  const site = await startSite({ "/": listOf({ title: "Ferry", link: "/p/1?k=9f8e7d6c5b4a&lang=en" }, "Other") });
  const home = makeHome(
    `<feed id="f"><web url="${site.url}/"><header name="Cookie" value="lang=en; s=9f8e7d6c5b4a"/></web><item css="li"/></feed>`,
  );
  await home.refresh();
  expect(home.items()[0].link).toBe(`${site.url}/p/1?k=***&lang=en`);
});
