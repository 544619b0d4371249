import { type Browser, chromium } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { findChromium } from "../../src/sources/browser/chromium.ts";
import { until } from "../support/home.ts";

const ARGS = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"];
let browser: Browser | undefined;
afterAll(() => browser?.close());

/** A tab of its own in Chromium. `complaints` has its errors and policy violations, and `requests` all that it asked for. */
export async function openTab(address) {
  browser ??= await chromium.launch({ executablePath: findChromium(), args: ARGS });
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, timezoneId: "UTC" });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const [complaints, requests] = [[], []];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  context.on("request", (request) => requests.push(request.url()));
  await page.goto(address);
  return { page, complaints, requests };
}

/** Runs `infoscraper edit`, and opens it at the query. */
export async function openEditor(home, query = "", env = {}) {
  const editor = home.spawn("edit", env);
  await until(() => editor.stdout.includes("\n"));
  const address = editor.stdout.trim();
  const tab = await openTab(address + query);
  const { page } = tab;
  const lines = page.locator("#xml .cm-line");
  return {
    ...tab,
    address,
    frame: page.frameLocator("#frame"),
    click: (name) => page.getByRole("button", { name, exact: true }).click(),
    choose: (name) => page.getByRole("menuitem", { name, exact: true }).click(),
    card: (title) => page.locator("#items article").filter({ has: page.getByRole("heading", { name: title }) }),
    titles: () => page.locator("#items article:not(.dropped) > h3").allTextContents(),
    xml: async () => (await lines.allTextContents()).join("\n"),
    text: (selector) => page.locator(selector).textContent(),
    /** Puts the cursor just after the text, by the keyboard. */
    async goAfter(text) {
      const line = lines.filter({ hasText: text }).first();
      const before = (await line.textContent()).trimStart();
      await line.click({ position: { x: 1, y: 5 } });
      await page.keyboard.press("Home");
      for (let step = before.indexOf(text) + text.length; step > 0; step--) await page.keyboard.press("ArrowRight");
    },
  };
}
