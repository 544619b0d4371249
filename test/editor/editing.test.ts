import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { startSite } from "../support/web.ts";
import { openEditor } from "./browser.ts";
import { blog, POSTS } from "./pages.ts";

const soon = (read) => expect.poll(read, { timeout: 40_000 });

async function editing(patterns, content = blog(), path = "page.html") {
  const table = `<feeds>\n\t<feed id="f">\n\t\t<file path="${path}"/>\n\t\t${patterns}\n\t</feed>\n</feeds>`;
  const home = makeHome(undefined, { "config/feeds.xml": table, [`config/${path}`]: content });
  return { home, ...(await openEditor(home, "?file=feeds.xml&feed=f")) };
}

describe.skipIf(lacks("chromium"))("editing, in Chromium", () => {
  test("a click replaces a regex only by a choice from the menu", async () => {
    const { page, frame, xml, click } = await editing('<item regex="<h2>(?<title>.*?)</h2>"/>');
    const choose = (name) => page.getByRole("menuitem", { name }).click();
    await page.locator("#lists").waitFor();
    await click("Next list");
    await choose("Keep it");
    await frame.getByText("Rake").click();
    await choose("Only this and its like");
    await page.getByRole("menu", { name: "replace the regex of <item>" }).waitFor();
    expect(await xml()).toContain("<item regex=");
    await choose("Replace it");
    await soon(xml).toContain('<example look="ul.tools > li">');
  });

  test.each([
    ["a stretched link", blog('<style>h2 a::after { content: ""; position: absolute; inset: 0 }</style>')],
    ["an empty link", blog().replaceAll("</h2>", '</h2><a href="/x" style="position: absolute; inset: 0"></a>')],
  ])("a click picks what is seen under %s", async (_, html) => {
    const { page, frame, xml } = await editing(
      '<item css="article"/>',
      `${html}<style>article { position: relative }</style>`,
    );
    await frame.locator("[data-infoscraper-match]").first().waitFor();
    await frame.getByText("number 1").click({ force: true });
    await page.getByRole("menuitem", { name: "Description" }).click();
    await soon(xml).toContain('<field name="description" css="p"/>');
  });

  test("saving follows a new id, warns of a mistake, and brings back a deleted file", async () => {
    const { home, page, titles, text, click, goAfter } = await editing('<item css="article"/>');
    await soon(titles).toEqual(POSTS);
    await goAfter('id="f');
    await page.keyboard.type("ig");
    await page.keyboard.press("ControlOrMeta+s");
    await soon(() => text("#notice.good a")).toMatch(/\/fig\.xml$/);
    expect(page.url()).toMatch(/&feed=fig$/);

    await page.keyboard.type('"');
    await click("Save");
    await soon(() => text("#notice.warning")).toContain("keeps its last good definition");

    await click("Undo");
    rmSync(join(home.config, "feeds.xml"));
    await click("Save");
    await click("Write it anew");
    await page.locator("#notice.good").waitFor();
    expect(home.read("config/feeds.xml")).toContain('<item css="article"/>');
  });

  test("completes within empty quotes, and indents as the file does", async () => {
    const { page, xml, goAfter } = await editing('<item css="article"><field name=""/></item>');
    await goAfter('name="');
    await page.keyboard.press("Control+Space");
    await page.getByRole("option", { name: "author" }).click();
    expect(await xml()).toContain('<field name="author"/>');
    await goAfter('page.html"/>');
    await page.keyboard.press("Enter");
    expect(await xml()).toContain('page.html"/>\n\t\t\n');
  });

  test.each([
    ["<keyword>Bees</keyword><exclude>Frost</exclude>"],
    ["<section><section></section></section>"],
    ["<cut><regex>a</b></regex></cut>"],
  ])("typing %s gives each end tag once", async (typed) => {
    const { page, xml, goAfter } = await editing("<!-- here -->");
    await goAfter("here -->");
    await page.keyboard.type(typed);
    expect(await xml()).toContain(`here -->${typed}\n\t</feed>`);
  });

  test("offers common schedules, in the header and as completions", async () => {
    const { page, xml, goAfter } = await editing('<item css="article"/>');
    const menu = page.getByLabel("Schedule");
    await menu.waitFor();
    await menu.press("ArrowDown");
    await menu.press("ArrowDown");
    expect(await xml()).toContain('<feed id="f" schedule="*/30 * * * *">');
    await menu.selectOption("Hourly (default)");
    expect(await xml()).toContain('<feed id="f">');
    await goAfter('id="f"');
    await page.keyboard.type(' schedule="');
    await page.keyboard.press("Control+Space");
    await page.locator("#xml").getByRole("option", { name: "Daily at 7:00" }).click();
    expect(await xml()).toContain('<feed id="f" schedule="0 7 * * *">');
    await soon(() => menu.inputValue()).toBe("0 7 * * *");
  });

  test("shows a picture that is attached to a mail", async () => {
    const dot = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
    const mail = mailOf({
      "Content-Type": "multipart/related; boundary=b",
      text: `--b\nContent-Type: text/html\n\n<p>Hello</p><img src="cid:dot@example.org">
--b\nContent-Type: image/gif\nContent-ID: <dot@example.org>\nContent-Transfer-Encoding: base64\n\n${dot}\n--b--`,
    });
    const { frame } = await editing("", mail, "issue.eml");
    await soon(() => frame.locator("img").evaluate(({ naturalWidth }) => naturalWidth)).toBe(1);
  });

  test("says when a pasted address has a feed already", async () => {
    const site = await startSite({ "/garden": blog('<link rel="alternate" type="application/rss+xml" href="/rss">') });
    const home = makeHome(`<feed id="mine"><web url="${site.url}/garden/"/></feed>`);
    const { page, text } = await openEditor(home, `?url=${site.url}/garden`);
    await soon(() => text("#notice")).toMatch(/of this address already: mine.*The site already has a feed/);
    expect(await page.locator("#notice a").getAttribute("href")).toBe("?file=feeds.xml&feed=mine");
  });
});
