import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { listOf, startSite } from "../support/web.ts";
import { openEditor } from "./browser.ts";

const soon = (read) => expect.poll(read, { timeout: 40_000 });
const POSTS = [
  "Ferry fares are frozen",
  "Seals are back in the bay",
  "The market gets a roof",
  "Lifeboat crew is praised",
];
const PAGE = listOf(POSTS.map((title, at) => ({ title, link: `/posts/${at}`, text: "All about it, at some length." })));

test.skipIf(lacks("chromium"))("a feed is named and its rules are removed without the XML", async () => {
  const site = await startSite({ "/": PAGE });
  const home = makeHome(
    `<feed id="f"><web url="${site.url}/"/><exclude>seals</exclude><keyword>ferry</keyword></feed>`,
  );
  const { page, click, titles, text } = await openEditor(home, "?file=feeds.xml");
  await soon(titles).toEqual(POSTS.toSpliced(1, 1));
  expect(await text("#items h3 mark")).toBe("Ferry");
  await click("Hide XML");
  expect(await page.isVisible("#xml")).toBe(false);
  await click("Remove: Excludes “seals”");
  await soon(titles).toEqual(POSTS);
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
    await soon(titles).toEqual(POSTS);
    await soon(xml).toContain("<item");
    await soon(() => text("#notice")).toContain("subscribe to");
    expect([await xml(), await page.isVisible("#unsaved")]).toEqual([expect.not.stringContaining("xmlns"), false]);
  },
);
