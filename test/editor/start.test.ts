import { describe, expect, onTestFinished, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { listOf } from "../support/web.ts";
import { openEditor } from "./browser.ts";

const soon = (read) => expect.poll(read, { timeout: 40_000 });
const feed = (id, page = "page.html") => `<feed id="${id}"><file path="${page}"/><item css="li"/></feed>\n`;
const PAGE = { "config/page.html": listOf("One", "Two") };

describe.skipIf(lacks("chromium"))("the start screen, in Chromium", () => {
  test("shows each feed's health, with those in trouble first", async () => {
    const home = makeHome(feed("good") + feed("slip") + feed("lost", "&lt;b>gone.html"), PAGE);
    await home.cli("run");
    home.sql(`UPDATE feeds SET failing_since = failing_since - ${3 * 86_400_000}`);
    home.write("config/feeds.xml", home.read("config/feeds.xml").replace('"slip"', '"slip" kep="1"'));
    const { page, text } = await openEditor(home);
    await soon(() => page.locator(".feed").allTextContents()).toEqual([
      expect.stringMatching(/^lost<b>gone\.html.*Failing for 3 days.*<b>gone\.html/),
      expect.stringMatching(/^slip.*Has a mistake.*last good definition/),
      expect.stringMatching(/^good.*Working2 itemsLast new item \d+ min agoNext run.*127\.0\.0\.1:8480\/good\.xml/),
    ]);
    expect(await page.locator(".feed b, .feed [href$='lost.xml']").count()).toBe(0);
    expect(await text("#feeds")).toContain("feeds.xml has 1 mistake");
  });

  test("finds one feed of a thousand, and deletes it by keyboard once that is confirmed", async () => {
    const home = makeHome(Array.from({ length: 1000 }, (_, index) => feed(`n${index}`)).join(""), PAGE);
    const before = home.read("config/feeds.xml");
    const { page, text } = await openEditor(home);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await soon(() => page.locator(".feed").count()).toBe(100);
    await page.getByLabel("Find a feed").fill("n777");
    await press("Tab", "Tab", "Enter");
    await page.getByRole("dialog", { name: 'Delete "n777"?' }).waitFor();
    await press("Enter");
    await page.locator("dialog").waitFor({ state: "detached" });
    expect(home.read("config/feeds.xml")).toBe(before);
    await press("Enter", "Tab", "Enter");
    await soon(() => text("#feeds header")).toContain("0 of 999 feeds");
    expect(home.read("config/feeds.xml")).toBe(before.replace(feed("n777"), ""));
  });

  test.skipIf(lacks("dovecot"))("starts a feed from a newsletter, and shows no password", async () => {
    const dovecot = await startDovecot({ password: "sesame-0123456789" });
    onTestFinished(dovecot.stop);
    const account = dovecot.account();
    const issue = (name, subject) =>
      mailOf({ from: `"${name}" <${subject}@example.org>`, subject, "List-Id": `<${subject}.example.org>` });
    await account.deliver([issue("Bees <b>weekly</b>", "hives"), issue("For sesame-0123456789", "other")]);
    const home = makeHome(account.element(`port="${dovecot.port}" security="none" password="\${PASS}"`), {
      "config/.env": "PASS=wrong",
    });
    const { page, click, titles, text } = await openEditor(home);
    await click('Look in "m"');
    await soon(() => text("#newsletters")).toContain("refused");
    home.write("config/.env", "PASS=sesame-0123456789");
    await click('Look in "m"');
    await soon(() => page.locator("#newsletters strong").allTextContents()).toEqual(["Bees <b>weekly</b>", "For ***"]);
    await page.keyboard.press("Enter");
    await soon(titles).toEqual(["hives"]);
    await click("Save");
    await soon(() => text("#notice")).toContain("/bees-b-weekly-b.xml");
    await home.cli("run");
    expect(home.titles("bees-b-weekly-b")).toEqual(["hives"]);
  });
});
