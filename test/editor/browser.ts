import { type Browser, chromium, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { startEditor } from "../../src/editor/server.ts";
import { findChromium } from "../../src/sources/browser/chromium.ts";

const ARGS = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"];
let browser: Browser | undefined;
/** Playwright ends the browser with the process. The editor's tests share a tab, since a new one costs more than most of them. Each has an origin of its own. */
let editorTab: Page | undefined;

export const soon = (read) => expect.poll(read, { timeout: 40_000, interval: 100 });

async function newTab() {
  browser ??= await chromium.launch({ executablePath: findChromium(), args: ARGS });
  return browser.newPage({ viewport: { width: 1400, height: 900 }, timezoneId: "UTC" });
}

/** `complaints` has the tab's errors and policy violations, and `requests` all that it asked for. */
async function visit(page, address) {
  const [complaints, requests] = [[], []];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(address);
  return { page, complaints, requests };
}

/** A tab of its own in Chromium. */
export async function openTab(address) {
  const page = await newTab();
  onTestFinished(() => page.close());
  return visit(page, address);
}

/** Starts the editor in this process, and opens it at the query. */
export async function openEditor(home, query = "") {
  const { address, close } = await startEditor(home, 0);
  onTestFinished(close);
  return openEditorAt(address, query);
}

export async function openEditorAt(address, query) {
  editorTab ??= await newTab();
  const page = editorTab;
  onTestFinished(async () => {
    await page.goto("about:blank");
    for (const event of ["pageerror", "console", "request"]) page.removeAllListeners(event);
  });
  const lines = page.locator("#xml .cm-line");
  return {
    ...(await visit(page, address + query)),
    address,
    frame: page.frameLocator("#frame"),
    click: (name) => page.getByRole("button", { name, exact: true }).click(),
    choose: (name) => page.getByRole("menuitem", { name, exact: true }).click(),
    card: (title) => page.locator("#items article").filter({ has: page.getByRole("heading", { name: title }) }),
    titles: () => page.locator("#items article:not(.dropped) > h3").allTextContents(),
    xml: async () => (await lines.allTextContents()).join("\n"),
    text: (selector) => page.locator(selector).textContent(),
    /** Puts the cursor just after the text, by a click. */
    async goAfter(text) {
      const line = lines.filter({ hasText: text }).first();
      const { x, y } = await line.evaluate(pointAfter, text);
      await page.mouse.click(x, y);
    },
  };
}

/** Runs in the page. */
function pointAfter(line, text) {
  let index = line.textContent.indexOf(text) + text.length - 1;
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  while (walker.nextNode().length <= index) index -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, index);
  range.setEnd(walker.currentNode, index + 1);
  const { right, top, height } = range.getBoundingClientRect();
  return { x: right - 1, y: top + height / 2 };
}
