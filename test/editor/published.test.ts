import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { makeHome, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { freePort } from "../support/ports.ts";
import { lacks } from "../support/tools.ts";
import { answer, listOf, startSite } from "../support/web.ts";
import { openTab } from "./browser.ts";

const HOSTILE = `</title><img src=x onerror="alert(1)"><script>alert(2)</script>${"long".repeat(30)}`;
const ESCAPED = HOSTILE.replaceAll("<", "&lt;").replaceAll('"', "&quot;");

test.skipIf(lacks("chromium"))(
  "the published pages show hostile text as text, within their policy and a phone",
  async () => {
    const port = await freePort();
    const text = '<b style="color:red" onclick="alert(3)">Bold</b><script>alert(4)</script>';
    const home = makeHome(
      `<server port="${port}"/>
    <feed id="f" title="${ESCAPED}"><file path="page.html"/><item css="li"/></feed>
    <feed id="m"><file path="mail.eml"/></feed>`,
      {
        "config/page.html": listOf({ title: ESCAPED, link: "/1", text }),
        "config/mail.eml": mailOf({ subject: HOSTILE, html: `<p>${text}</p>` }),
      },
    );
    await home.daemon();
    await until(() => home.has("feeds/index.html") && home.read("feeds/index.html").split('class="rss"').length === 3);
    const [mail] = readdirSync(join(home.feeds, "m"));

    const { page, complaints } = await openTab("about:blank");
    await page.setViewportSize({ width: 360, height: 700 });
    for (const path of ["index.html", "f.html", "m.html", `m/${mail}`]) {
      await page.goto(`http://127.0.0.1:${port}/${path}`);
      expect(await page.locator("h1, h2, th > a").allTextContents(), path).toContain(HOSTILE);
      expect(await page.locator("script, img, [onclick], [style]").count(), path).toBe(0);
      expect(await page.evaluate(() => getComputedStyle(document.body).maxWidth), path).not.toBe("none");
      expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(360);
      expect(complaints, path).toEqual([]);
    }
  },
);

const PHONE = { width: 360, height: 700 };
const pageOf = (home, path) => pathToFileURL(join(home.feeds, path)).href;

test.skipIf(lacks("chromium"))("sixty feeds take a line each on a phone, below the one that fails", async () => {
  const feeds = Array.from(
    { length: 60 },
    (_, n) =>
      `<feed id="f${n}" title="Town news ${n}"><file path="${n === 40 ? "gone" : "p"}.html"/><item css="li"/></feed>`,
  );
  const home = makeHome(feeds.join(""), { "config/p.html": listOf("A") });
  await home.cli("run");
  const { page } = await openTab(pageOf(home, "index.html"));
  await page.setViewportSize(PHONE);

  const failing = await page.getByText("Failing since").boundingBox();
  expect(failing.y + failing.height).toBeLessThan(PHONE.height / 2);
  const heights = await page.locator("tbody tr").evaluateAll((rows) => rows.map((row) => row.offsetHeight));
  expect(heights).toHaveLength(59);
  expect(Math.max(...heights)).toBeLessThan(48);
  expect((await page.getByRole("link", { name: "RSS of Town news 59" }).boundingBox()).height).toBeGreaterThan(36);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
});

test.skipIf(lacks("chromium"))("the search forms and the archive's link stay under the token", async () => {
  const port = await freePort();
  const home = makeHome(
    `<server port="${port}" token="t0ken"/><feed id="f" split="title"><file path="p.html"/><item css="li"/></feed>`,
    { "config/p.html": listOf("A") },
  );
  await home.daemon();
  await until(() => home.has("feeds/index.html") && home.has("feeds/f.html"));
  const root = `http://127.0.0.1:${port}/t0ken/`;

  const { page, complaints } = await openTab("about:blank");
  await page.route("**/search?*", (route) => route.fulfill({ contentType: "text/html", body: "Found" }));
  for (const [path, feed] of [
    ["", ""],
    ["f.html", "&feed=f"],
    ["f/by/a.html", "&feed=f"],
  ]) {
    await page.goto(root + path);
    if (feed) expect(await page.locator("footer a").evaluate((link) => link.href)).toBe(`${root}search?feed=f`);
    await page.getByRole("searchbox").fill("café & co");
    expect(complaints).toEqual([]);
    await page.keyboard.press("Enter");
    await page.getByText("Found").waitFor();
    expect(page.url()).toBe(`${root}search?q=caf%C3%A9+%26+co${feed}`);
  }
});

test.skipIf(lacks("chromium"))("in the dark theme a picture has a light ground, of its own shape", async () => {
  const drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="1600"><path d="M0 0h9v9z"/></svg>';
  const site = await startSite({ "*": answer(200, { "content-type": "image/svg+xml" }, drawing) });
  const text = `<img src="${site.url}/a.svg"><img src="${site.url}/b.svg" width="400" height="1600">`;
  const home = makeHome('<feed id="f"><file path="p.html"/><item css="li"/></feed>', {
    "config/p.html": listOf({ title: "A chart", text }),
  });
  await home.refresh();
  const { page } = await openTab(pageOf(home, "f.html"));
  await page.emulateMedia({ colorScheme: "dark" });

  const pictures = await page.locator("img").evaluateAll((all) =>
    Promise.all(
      all.map(async (img) => {
        await img.decode();
        const channels = getComputedStyle(img)
          .backgroundColor.match(/[\d.]+/g)
          .map(Number);
        return { isLight: channels.every((value) => value > 200), shape: img.offsetHeight / img.offsetWidth };
      }),
    ),
  );
  expect(pictures).toEqual(Array(2).fill({ isLight: true, shape: 4 }));
});
