import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { site as pageWith, TERMS, watching } from "../support/watching.ts";
import { answer, listOf, startSite } from "../support/web.ts";
import { openEditor, soon } from "./browser.ts";
import { blog, FORUM_CSS, forum, POSTS } from "./pages.ts";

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

  test("writes an end tag, and gives it once if it is typed too", async () => {
    const { page, xml, goAfter } = await editing("<!-- here -->");
    await goAfter("here -->");
    const typed = "<not>B</not><item><item></item></item><cut><end>a</b></end></cut>";
    await page.keyboard.type(`${typed}<not>C`);
    expect(await xml()).toContain(`here -->${typed}<not>C</not>\n\t</feed>`);
  });

  test("offers common schedules, in the header and as completions", async () => {
    const { page, xml, goAfter } = await editing('<item css="article"/>');
    const menu = page.getByLabel("Schedule");
    await menu.waitFor();
    await menu.selectOption("Every 30 minutes");
    await soon(xml).toContain('<feed id="f" schedule="*/30 * * * *">');
    await menu.selectOption("Hourly (default)");
    await soon(xml).toContain('<feed id="f">');
    await goAfter('id="f"');
    await page.keyboard.type(' schedule="');
    await page.keyboard.press("Control+Space");
    await page.locator("#xml").getByRole("option", { name: "Daily at 7:00" }).click();
    expect(await xml()).toContain('<feed id="f" schedule="0 7 * * *">');
    await soon(() => menu.inputValue()).toBe("Daily at 7:00");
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

const NEWS = [
  "Ferry fares are frozen",
  "Seals are back in the bay",
  "The market gets a roof",
  "Lifeboat crew is praised",
];
const PAGE = listOf(NEWS.map((title, at) => ({ title, link: `/posts/${at}`, text: "All about it, at some length." })));

test.skipIf(lacks("chromium"))("a feed is named and its rules are removed without the XML", async () => {
  const site = await startSite({ "/": PAGE });
  const home = makeHome(
    `<feed id="f"><web url="${site.url}/"/><exclude>seals</exclude><keyword>ferry</keyword></feed>`,
  );
  const { page, click, titles, text } = await openEditor(home, "?file=feeds.xml");
  await soon(titles).toEqual(NEWS.toSpliced(1, 1));
  expect(await text("#items h3 mark")).toBe("Ferry");
  await click("Hide XML");
  expect(await page.isVisible("#xml")).toBe(false);
  await click("Remove: Excludes “seals”");
  await soon(titles).toEqual(NEWS);
  await page.getByLabel("Title", { exact: true }).fill("Town & bay");
  await page.getByLabel("Id", { exact: true }).fill("Town News");
  await click("Save");
  await soon(() => home.read("config/feeds.xml")).toMatch(
    /<feed id="town-news" title="Town &amp; bay"><web [^>]*><keyword>/,
  );
});

test.skipIf(lacks("chromium"))(
  "a new feed shows no schema link, and one that is saved at once stays saved",
  async () => {
    const site = await startSite({ "/": (_, response) => setTimeout(() => response.end(PAGE), 500) });
    const { page, click, titles, xml, text } = await openEditor(makeHome(), `?url=${site.url}/`);
    await click("Save");
    await soon(titles).toEqual(NEWS);
    await soon(xml).toContain("<item");
    await soon(() => text("#notice")).toContain("subscribe to");
    expect([await xml(), await page.isVisible("#unsaved")]).toEqual([expect.not.stringContaining("xmlns"), false]);
  },
);

test.skipIf(lacks("chromium")).each([
  ["feeds", (rows, web) => `<each>${rows}<feed id="$town$">${web}<item css="li"/></feed></each>`],
  ["sources", (rows, web) => `<feed id="f"><each>${rows}${web}</each><item css="li"/></feed>`],
])("the editor tries the row of %s at the cursor", async (_, table) => {
  const site = await startSite({ "/ash": listOf("Fair"), "/elm": listOf("Flood") });
  const home = makeHome(table('\n<with town="ash"/>\n<with town="elm"/>\n', `<web url="${site.url}/$town$"/>`));
  const { page, titles } = await openEditor(home, "?file=feeds.xml");
  await soon(titles).toEqual(["Fair"]);
  await page.locator(".cm-line").getByText('"elm"').click();
  await soon(titles).toEqual(["Flood"]);
});

describe.skipIf(lacks("chromium"))("a watch in the editor", () => {
  test("is how a product's page begins, and List and Watch switch at any time", async () => {
    const lamp = JSON.stringify({ "@type": "Product", name: "Lamp", offers: { price: 8, priceCurrency: "EUR" } });
    const others = ["Other lamp", "Small bulb", "Long cable", "Red shade"];
    const { url } = await startSite({
      "/": `<script type="application/ld+json">${lamp}</script>${listOf(others.map((title, at) => ({ title, link: `/shop/${at}`, text: "It goes well with this lamp." })))}`,
    });
    const { page, titles } = await openEditor(makeHome(), `?url=${url}/`);
    await soon(titles).toEqual(["Lamp: €8"]);
    await page.click("#as-list");
    await soon(titles).toEqual(others);
    await page.click("#as-watch");
    await soon(titles).toEqual(["Lamp: €8"]);
  });

  test("lists what is muted, and a click on a change writes its cut", async () => {
    const online = (count) =>
      pageWith(`${TERMS}<p>Posted 3 hours ago</p><p class="online">${count} people are here</p>`);
    const { home, serve } = await watching(online(4));
    await serve(online(9));
    const { page, choose, xml } = await openEditor(home, "?file=feeds.xml");
    await soon(() => page.textContent("#problems")).toContain("Posted 3 hours ago");
    await page.click("#items .change");
    // The menu outlasts the page's loading, which may end only now.
    await soon(() => page.textContent("#hint")).toContain("Click to correct");
    await choose("Ignore changes here");
    await soon(xml).toMatch(/<watch>\s*<cut css="p?\.online"\/>/);
  });
});

test.skipIf(lacks("chromium"))("while the XML is hidden the items are framed, wherever its cursor is", async () => {
  const site = await startSite({ "/": forum(), "/forum.css": answer(200, { "content-type": "text/css" }, FORUM_CSS) });
  const home = makeHome(`<feed id="f">\n  <web url="${site.url}/"/>\n</feed>`);
  const { frame, click, choose, text } = await openEditor(home, "?file=feeds.xml");
  await frame.locator("[data-infoscraper-match]").first().waitFor();
  await frame.locator(".backdrop").waitFor({ state: "hidden" });
  await click("Hide XML");
  await frame.locator(".solved").first().click();
  await choose("Author");
  await soon(() => text("#notice")).toContain("That author is missing");
  expect(await text("#matches")).toContain("of <item");
  await click("Show XML");
  await soon(() => text("#matches")).toContain('of <field name="author"');
  await click("Hide XML");
  await soon(() => text("#matches")).toContain("of <item");
});
