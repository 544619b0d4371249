import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { describe, expect, onTestFinished, test } from "vitest";
import { makeCertificate } from "../support/certificate.ts";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome, setClock, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { answer, startSite } from "../support/web.ts";
import { openEditor, openEditorAt, soon } from "./browser.ts";
import { blog, digest, FORUM_CSS, forum, MEETINGS, NOTICES, PLUG, POSTS, STORIES, THREADS } from "./pages.ts";

const OPEN = "?file=feeds.xml";
const [IS, NOT] = ["This is an item", "Not this, nor its like"];
const PAGES = { "/": forum(), "/forum.css": answer(200, { "content-type": "text/css" }, FORUM_CSS) };

async function editingForum(patterns = "") {
  const site = await startSite(PAGES);
  const editor = await openEditor(makeHome(`<feed id="f">\n  <web url="${site.url}/"/>${patterns}\n</feed>`), OPEN);
  await soon(editor.titles).toEqual([...NOTICES, ...THREADS]);
  await editor.frame.locator("[data-infoscraper-match]").first().waitFor();
  await editor.frame.locator(".backdrop").waitFor({ state: "hidden" });
  return editor;
}

async function editingMail(body) {
  const files = { "config/issue.eml": mailOf({ subject: "Harbour News", ...body }) };
  const home = makeHome('<feed id="f">\n  <file path="issue.eml"/>\n</feed>', files);
  const editor = await openEditor(home, OPEN);
  await soon(editor.titles).toEqual(["Harbour News"]);
  return { home, ...editor };
}

async function saveAndRun({ click, text }, home, run = () => home.refresh()) {
  await click("Save");
  await soon(() => text("#notice")).toContain("Saved.");
  await run();
  return home.titles();
}

describe.skipIf(lacks("chromium"))("corrections, in Chromium", () => {
  test.skipIf(lacks("openssl"))("mend a styled page under an overlay and a sticky header, over HTTPS", async () => {
    const home = makeHome();
    const paths = makeCertificate(home.root);
    const [key, cert] = [readFileSync(paths.key), readFileSync(paths.cert)];
    const site = await startSite(PAGES, { scheme: "https", create: (handler) => createServer({ key, cert }, handler) });
    home.define(`<feed id="f">\n  <web url="${site.url}/"/>\n  <item css="li.thread"/>\n</feed>`);
    const env = { NODE_EXTRA_CA_CERTS: paths.cert };
    const command = home.spawn("edit", env);
    await until(() => command.stdout.includes("\n"));
    const editor = await openEditorAt(command.stdout.trim(), OPEN);
    const { page, frame, choose, titles, xml, text, complaints } = editor;
    await soon(titles).toEqual([...NOTICES, ...THREADS]);
    await frame.locator(".consent").waitFor({ state: "attached" });
    const header = () =>
      page.locator("#frame").evaluate(({ contentDocument }) => {
        const { backgroundColor, position } = getComputedStyle(contentDocument.querySelector("header"));
        return [backgroundColor, position];
      });
    await soon(header).toEqual(["rgb(39, 65, 60)", "static"]);

    const before = await xml();
    await frame.getByText("Library", { exact: true }).click();
    await page.getByRole("menu").waitFor();
    await page.keyboard.press("Escape");
    expect(await xml()).toBe(before);

    await frame.getByText(NOTICES[1]).click();
    await choose(NOT);
    await soon(titles).toEqual(THREADS);
    expect(await text("#notice")).toContain("Left out 2 items, which makes 6.");
    expect(await xml()).toContain('<example look="li.thread">');
    expect(await xml()).toContain(`<not look=".pinned">${NOTICES[1]}</not>`);

    await frame.getByText(MEETINGS[0]).click();
    await choose(IS);
    await soon(titles).toEqual([...THREADS, ...MEETINGS]);
    await editor.card(MEETINGS[1]).getByRole("button", { name: NOT }).click();
    await soon(titles).toEqual(THREADS);
    expect(await saveAndRun(editor, home, () => home.program("run", { env }))).toEqual(THREADS);
    expect(complaints).toEqual([]);
  });

  test("split an HTML mail, leave a story out, bring it back, and make the mail whole again", async () => {
    const editor = await editingMail({ html: digest("html") });
    const { frame, click, choose, titles, xml, home } = editor;
    const marked = () => frame.locator("h2[data-infoscraper-match]").allTextContents();
    await click("Stories");
    await soon(titles).toEqual([...STORIES, PLUG]);
    await frame.getByText("two desks").click();
    await choose(NOT);
    await soon(titles).toEqual(STORIES);
    await soon(marked).toEqual(STORIES);
    expect(await xml()).toContain(`<not look="mail[from='news@example.org'][titles='h2 24px']">${PLUG}</not>`);
    expect(await saveAndRun(editor, home)).toEqual(STORIES);

    await frame.getByText(PLUG).click();
    await choose(IS);
    await soon(titles).toEqual([...STORIES, PLUG]);
    expect(await xml()).not.toContain("<not");
    await click("Whole");
    await choose("Replace it");
    await soon(titles).toContain("Harbour News");
    expect(await xml()).not.toContain("<item");
  });

  test("split a plain-text mail at a clicked title, by mouse and by keyboard", async () => {
    const editor = await editingMail({ text: digest("text") });
    const { page, choose, card, titles, home } = editor;
    const marked = async () => (await page.locator("#text .match").allTextContents()).join("\n");
    await page.locator("#text").getByText(STORIES[1]).click();
    await choose(IS);
    await soon(titles).toEqual([...STORIES, PLUG]);
    await card(PLUG).getByRole("button", { name: NOT }).click();
    await soon(titles).toEqual(STORIES);
    expect(await marked()).toContain(`== ${STORIES[0]} ==`);
    expect(await marked()).not.toMatch(/Good morning|desks/);

    await page.locator("#text .cm-content").focus();
    for (const key of ["ControlOrMeta+Home", "End", "End", "ArrowRight", "ArrowRight", "Enter", "Enter"])
      await page.keyboard.press(key);
    await soon(titles).toEqual(STORIES.slice(1));
    expect(await saveAndRun(editor, home)).toEqual(STORIES.slice(1));
  });

  test("exclude and highlight the words that are selected, in the source and on a card", async () => {
    const { page, frame, click, card, titles, xml } = await editingForum();
    const { x, y, width, height } = await frame.getByText(THREADS[1]).boundingBox();
    // Playwright's own drag waits for a timer in the frame, where none runs.
    const input = await page.context().newCDPSession(page);
    for (const [type, along] of [
      ["mousePressed", 1],
      ["mouseMoved", width / 2],
      ["mouseMoved", width - 12],
      ["mouseReleased", width - 12],
    ])
      await input.send("Input.dispatchMouseEvent", {
        type,
        x: x + along,
        y: y + height / 2,
        button: "left",
        buttons: 1,
        clickCount: 1,
      });
    await click("Exclude items with these words");
    await soon(titles).toEqual([...NOTICES, ...THREADS.toSpliced(1, 1)]);
    expect(await xml()).toContain(`<exclude>${THREADS[1]}</exclude>`);

    await card(THREADS[0])
      .getByText("Any advice")
      .dblclick({ position: { x: 45, y: 8 } });
    await click("Highlight these words");
    await soon(xml).toContain("<keyword>advice</keyword>");
    await soon(() => card(THREADS[0]).locator("mark").allTextContents()).toEqual(["advice"]);
  });

  test("work by keyboard alone", async () => {
    const { page, titles, xml } = await editingForum();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.locator("#fetch").focus();
    await press("Tab", "ArrowRight", "Enter", "Enter");
    await soon(titles).toEqual(THREADS);

    // The focus is back in the page, and Tab leads past List and Watch to the first card.
    await press("ArrowRight", "ArrowRight", "Enter", "ArrowUp", "Enter");
    expect(await page.getByLabel("Words", { exact: true }).last().inputValue()).toBe(THREADS[1]);
    await page.keyboard.type("dial & <b>");
    await press("Enter", "ArrowDown", "Enter");
    await soon(xml).toContain("<keyword>dial &amp; &lt;b&gt;</keyword>");
    await page.getByText("is highlighted").waitFor();
    await press("Tab", "Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "Enter");
    await soon(titles).toEqual(THREADS.toSpliced(2, 1));
    await press("Enter");
    await soon(titles).toEqual(THREADS.toSpliced(2, 2));
  });

  test("say when a field gets worse, and can be taken back", async () => {
    const { page, frame, click, choose, text, xml } = await editingForum();
    for (const [part, name, warning] of [
      [".by", "Date", "“Ada” cannot be read as a date"],
      [".solved", "Author", "That author is missing from 6 of 8 items."],
      [".help", "Title", "Every item now has the same title: “Help”."],
    ]) {
      await frame.locator(part).first().click();
      await choose(name);
      await soon(() => text("#notice")).toContain(warning);
      await click("Take it back");
      await soon(xml).not.toContain("<field");
      await soon(() => text("#matches")).toContain("of <item");
    }
    await frame.locator("time").first().click();
    await choose("Date");
    await soon(() => text("#matches")).toContain('of <field name="date"');
    expect(await page.locator("#notice").textContent()).toBe("");
  });

  test("never show another feed's page for one that fails, and say how old a kept one is", async () => {
    setClock(Date.now() - 2.5 * 3600_000);
    const waiting = [];
    const site = await startSite({ "/": blog(), "/down": (_request, response) => waiting.push(response) });
    const feed = (id, path) => `<feed id="${id}"><web url="${site.url}${path}"/></feed>`;
    const { page, frame, titles, text } = await openEditor(makeHome(feed("f", "/") + feed("g", "/down")), OPEN);
    await frame.getByText("Frost").waitFor();
    expect(await text("#age")).toBe("Fetched 2 hours ago");
    const leftOver = async () => [await titles(), await page.locator("#frame").isVisible(), await text(".foot")];

    await page.locator("#feed").selectOption("g");
    await soon(() => waiting.length).toBe(1);
    expect(await leftOver()).toEqual([[], false, ""]);
    waiting[0].writeHead(404).end();
    await soon(() => text("#obstacle")).toContain("404");
    expect(await leftOver()).toEqual([[], false, ""]);

    await page.locator("#feed").selectOption("f");
    await soon(titles).toEqual(POSTS);
    await frame.getByText("Frost").waitFor();
    expect(site.paths()).toEqual(["/", "/down"]);
  });
});

const TOPICS = [
  "Ferry timetable changes",
  "New roof for the market",
  "Seals on the outer bank",
  "Lifeboat crew is praised",
];
const named = (name, n) => TOPICS.map((topic) => `${topic} in ${name} ${n}`);
const linked = (title, style = "") =>
  `<h2 style="${style}"><a href="https://example.org/${title.replaceAll(" ", "-")}">${title}</a></h2><p>All about ${title}.</p>`;

const ISSUES = {
  // Its adverts are green.
  port: (n) =>
    [
      ...named("port", n).map((each) => linked(each)),
      linked(`Crew wanted now ${n}`, "color:green"),
      linked(`Cook wanted now ${n}`, "color:green"),
    ].join(""),
  // Nothing sets its titles off.
  quay: (n) =>
    named("quay", n)
      .map(
        (title) => `<p>${title}<br>The board met on Monday and heard everyone who had asked to speak of ${title}.</p>`,
      )
      .join(""),
  dock: (n) =>
    named("dock", n)
      .map((each) => linked(each))
      .join(""),
};

describe.skipIf(lacks("chromium") || lacks("dovecot"))("a folder of newsletters, in Chromium", () => {
  test("has three senders mended by clicks, each alone, and the served feeds agree", async () => {
    const dovecot = await startDovecot();
    onTestFinished(dovecot.stop);
    const account = dovecot.account();
    const issuesOf = ([name, html]) =>
      [1, 2].map((n) =>
        mailOf({ from: `${name} <${name}@example.org>`, subject: `Letter ${n} of ${name}`, html: html(n) }),
      );
    const busy = Array.from({ length: 12 }, (_, n) =>
      mailOf({ from: "daily@example.org", subject: `Day ${n}`, text: `Note ${n}` }),
    );
    await account.deliver([...Object.entries(ISSUES).flatMap(issuesOf), ...busy]);
    const home = makeHome(
      `${account.element()}<feed id="f" split="sender" keep="10">\n<mail from="@example.org"/>\n<item auto="true"/>\n</feed>`,
    );
    await home.refresh();
    const { page, frame, click, choose, card, titles, text, xml } = await openEditor(home, "?file=feeds.xml");
    const open = (name) => page.getByLabel("Sender").selectOption(`${name} <${name}@example.org>`);

    await open("port");
    await soon(titles).toHaveLength(6);
    expect(await page.locator("#issue option").count()).toBe(2);
    await card("Crew wanted now 2").getByRole("button", { name: "Not this, nor its like" }).click();
    await soon(titles).toEqual(named("port", 2));
    expect(await text("#notice")).toMatch(
      /With it go “Cook wanted now 2”.*“Letter 1 of port” gives 4 items instead of 6/,
    );

    await open("quay");
    await soon(titles).toEqual(["Letter 2 of quay"]);
    await frame
      .getByText(named("quay", 2)[1])
      .first()
      .click({ position: { x: 20, y: 5 } });
    await choose("This is an item");
    await soon(titles).toEqual(named("quay", 2));

    await open("dock");
    await soon(titles).toEqual(named("dock", 2));
    await click("Whole");
    await soon(titles).toEqual(["Letter 2 of dock"]);
    expect(await xml()).toContain("<whole>dock@example.org</whole>");
    expect(await page.locator("#whole").getAttribute("aria-pressed")).toBe("true");

    await click("Save");
    await soon(() => text("#notice")).toContain("Saved.");
    await home.refresh();
    const served = (name) => home.titles(`f/by/${name}-example-org`).sort();
    expect(served("port")).toEqual([...named("port", 1), ...named("port", 2)].sort());
    expect(served("quay")).toEqual([...named("quay", 1), ...named("quay", 2)].sort());
    expect(served("dock")).toEqual(["Letter 1 of dock", "Letter 2 of dock"]);
  });
});
