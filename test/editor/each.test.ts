import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { listOf, startSite } from "../support/web.ts";
import { openEditor } from "./browser.ts";

const soon = (read) => expect.poll(read, { timeout: 40_000 });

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
