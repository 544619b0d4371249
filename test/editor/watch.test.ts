import { describe, expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { site, TERMS, watching } from "../support/watching.ts";
import { listOf, startSite } from "../support/web.ts";
import { openEditor } from "./browser.ts";

const soon = (read) => expect.poll(read, { timeout: 40_000 });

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
    const online = (count) => site(`${TERMS}<p>Posted 3 hours ago</p><p class="online">${count} people are here</p>`);
    const { home, serve } = await watching(online(4));
    await serve(online(9));
    const { page, choose, xml } = await openEditor(home, "?file=feeds.xml");
    await soon(() => page.textContent("#problems")).toContain("Posted 3 hours ago");
    await page.click("#items .change");
    await choose("Ignore changes here");
    await soon(xml).toMatch(/<watch>\s*<cut css="p?\.online"\/>/);
  });
});
