import { describe, expect, onTestFinished, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { itemsOf, makeHome, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { freePort } from "../support/ports.ts";
import { lacks } from "../support/tools.ts";
import { answer, listOf, startSite } from "../support/web.ts";
import { openEditor, soon } from "./browser.ts";
import { blog, POSTS } from "./pages.ts";

const OPEN = "?file=feeds.xml";

async function editing(patterns, pages = { "*": blog() }) {
  const site = await startSite(pages);
  const home = makeHome(`<feed id="f">\n  <web url="${site.url}/"/>\n  ${patterns}\n</feed>`);
  return { site, home, ...(await openEditor(home, OPEN)) };
}

describe.skipIf(lacks("chromium"))("the editor, in Chromium", () => {
  test("goes from a pasted address to a served feed by clicks alone", async () => {
    const [site, port] = [await startSite({ "/garden": blog() }), await freePort()];
    const home = makeHome(`<server port="${port}"/>`);
    await home.daemon();
    const { page, frame, click, choose, titles, xml, text, complaints } = await openEditor(home);
    await page.getByLabel("Paste the address").fill(`${site.url}/garden`);
    await click("Start");
    await soon(xml).toContain('<item auto="true"/>');
    await soon(titles).toEqual(POSTS);

    await soon(() => text("#list")).toMatch(/^List 1 of/);
    await click("Next list");
    await soon(titles).toContain("Rake for sale");
    await frame.getByText("number 2").click();
    await choose("Only this and its like");
    await soon(titles).toEqual(POSTS);

    for (const [part, name] of [
      [".kicker", "Title"],
      [".print", "Link"],
      [".revised", "Date"],
    ]) {
      await frame.locator(part).nth(1).click();
      await choose(name);
      await soon(() => text("#matches")).toContain(`5 matches of <field name="${name.toLowerCase()}"`);
    }
    await click("Undo");
    await soon(xml).not.toContain("revised");
    await page.locator("#xml .cm-content").press("ControlOrMeta+y");
    await soon(xml).toContain("revised");
    expect(site.paths()).toEqual(["/garden"]);

    await click("Save");
    const address = await page.locator("#notice a").textContent();
    const [, id] = /\/([\w-]+)\.xml$/.exec(address);
    expect(address).toBe(`http://127.0.0.1:${port}/${id}.xml`);
    expect(home.read(`config/${id}.xml`)).toContain('xsi:noNamespaceSchemaLocation="infoscraper.xsd"');
    expect(home.read(`config/${id}.xml`)).toContain(`
    <item auto="true">
      <example look="article.post">Bees at the door</example>
      <field name="title" css="span.kicker"/>
      <field name="link" css="a.print"/>
      <field name="date" css="span.revised"/>
    </item>`);
    await until(() => home.has(`feeds/${id}.xml`));
    const items = itemsOf(await (await fetch(address)).text());
    expect(items).toHaveLength(5);
    expect(items.find(({ link }) => link === `${site.url}/print/3`)).toMatchObject({
      title: "Part 4 of the diary",
      date: expect.stringMatching(/^2024-04-2[23]/),
    });
    expect(complaints).toEqual([]);
  });

  test("offers to render a pasted page that has no list without its scripts", async () => {
    const script = `document.body.innerHTML = ${JSON.stringify(blog())}`;
    const site = await startSite({ "/": `<!doctype html><title>App</title><body><script>${script}</script>` });
    const { click, xml, titles } = await openEditor(makeHome(), `?url=${site.url}/`);
    await click("Read it in Chromium");
    await soon(xml).toContain('render="true"/>');
    await soon(titles).toEqual(POSTS);
  });

  test("offers to watch a page that has no list", async () => {
    const { click, xml, titles } = await editing("", {
      "/": "<!doctype html><title>Baths</title><p>The pool is open</p>",
    });
    await click("Watch it for changes");
    await soon(xml).toContain("<watch/>");
    await soon(titles).toEqual(["Baths: The pool is open"]);
  });

  test("marks a broken regex, and shows the items and matches as it is mended", async () => {
    const { site, page, frame, titles, text, goAfter } = await editing('<item regex="<h2>(?<title>.*?</h2>"/>');
    await soon(() => text("#mistakes")).toContain("is not a regex");
    expect(await text(".cm-lintRange-error")).toBe('regex="<h2>(?<title>.*?</h2>"');
    await frame.getByText("Frost").waitFor();
    await goAfter(".*?");
    await page.keyboard.type(")");
    await soon(titles).toEqual(POSTS);
    expect(await text("#mistakes")).toBe("");
    await soon(() => frame.locator("[data-infoscraper-match]").allTextContents()).toEqual(POSTS);

    await goAfter("<title>");
    await page.keyboard.insertText("<a[^>]*>[BF]");
    await soon(titles).toEqual(["Bees at the door", "Frost"]);
    await page.getByRole("button", { name: "Text" }).click();
    await soon(() => page.locator("#text .match").allTextContents()).toEqual([
      '<h2><a href="/posts/2">Bees at the door</a></h2>',
      '<h2><a href="/posts/4">Frost</a></h2>',
    ]);
    expect(site.paths()).toEqual(["/"]);
  });

  test("gives up a runaway regex for the next edit", async () => {
    const pages = { "/": `${blog()}<p>${"a".repeat(60)}</p>` };
    const { page, titles, text, goAfter } = await editing('<item regex="<h2>(?<title>.*?)</h2>|q(a+)+!?x{9}"/>', pages);
    await soon(titles).toEqual(POSTS);
    await goAfter("|q");
    const asked = page.waitForRequest("**/api/trial");
    await page.keyboard.press("Backspace");
    const runaway = await asked;
    await page.keyboard.type("F");
    await page.waitForResponse("**/api/trial");
    expect([await titles(), await text("#problems")]).toEqual([POSTS, ""]);
    expect(runaway.failure()?.errorText).toContain("ABORTED");
  });

  test("completes from the language, with its descriptions", async () => {
    const { page, xml, text, goAfter } = await editing('<item css="article"/>');
    await goAfter('"article"');
    await page.keyboard.type(" unt");
    await soon(() => text(".cm-completionInfo")).toContain("add the siblings up to the next match");
    await page.getByRole("option", { name: "until" }).click();
    expect(await xml()).toContain('<item css="article" until/>');
  });

  test("greys out what a rule drops, and links to the rule", async () => {
    const { page, titles, text } = await editing("<exclude>orchard</exclude>");
    await soon(titles).toHaveLength(4);
    expect(await text(".dropped h3")).toBe("The orchard in March");
    expect(await text(".dropped .why")).toBe('Dropped: <exclude> "orchard" at line 4');
    expect(await text('[data-tally="drops 1"]')).toContain("<exclude>");
    await page.getByRole("button", { name: "line 4" }).click();
    expect(await text("#xml .cm-activeLine")).toContain("<exclude>");
  });

  test("requests neither a typed address nor a link until it is asked to", async () => {
    const { site, page, click, titles, text, goAfter } = await editing('<item css="article"><follow/></item>');
    await soon(titles).toEqual(POSTS);
    await goAfter(`${site.url}/`);
    await page.keyboard.type("new");
    await soon(() => text("#obstacle")).toContain("/new is not fetched yet");
    expect(site.paths()).toEqual(["/"]);
    await page.keyboard.press("ControlOrMeta+Enter");
    await page.locator("#obstacle").waitFor({ state: "hidden" });
    expect(site.paths()).toEqual(["/", "/new"]);

    site.pages["/new"] = blog().replace("Frost", "Thaw");
    await click("Fetch again");
    await soon(titles).toContain("Thaw");
    await click("Follow links");
    await soon(site.paths).toContain("/posts/4");
  });

  test("shows a page with its styles and pictures, in which nothing acts", async () => {
    const act = (name) => `parent.document.title='${name}';fetch('/${name}')`;
    const { site, address, page, frame, titles, requests } = await editing('<item css="h2"/>', {
      "/": blog(`<noscript><meta http-equiv="refresh" content="0;url=/refresh"></noscript><meta name="referrer" content="unsafe-url">
        <link rel="stylesheet" href="/site.css"><link rel="prefetch" href="/prefetch"><script src="/script.js"></script>
        <script>${act("script")}</script><body onload="${act("load")}"><iframe src="/frame"></iframe>
        <img src="/gone.png" name="body" referrerpolicy="unsafe-url" onerror="${act("error")}">
        <svg onload="${act("svg")}"><style>&lt;/style>&lt;script>${act("style")}&lt;/script></style></svg>
        <p><a href="javascript:${act("link")}">Scripted</a> <a href="/away" target="_top" ping="/ping">Away</a>
        <form action="/form"><button onclick="${act("click")}">Send</button></form>
        <h2>&lt;img src=x onerror="${act("title")}"&gt;</h2>`),
      "/site.css": answer(200, { "content-type": "text/css" }, "h2 { color: rgb(1, 2, 3); background: url(dot.png) }"),
    });
    await soon(titles).toEqual([`<img src=x onerror="${act("title")}">`, ...POSTS]);
    await frame.locator("[data-infoscraper-match]").first().waitFor();
    await soon(() =>
      frame
        .locator("main h2")
        .first()
        .evaluate((h2) => getComputedStyle(h2).color),
    ).toBe("rgb(1, 2, 3)");
    for (const label of ["Scripted", "Away", "Send"]) {
      await frame.getByText(label).click();
      await page.keyboard.press("Escape");
    }
    await soon(() => [...new Set(site.paths())].sort()).toEqual(["/", "/dot.png", "/gone.png", "/site.css"]);
    expect(await page.title()).toContain("feeds.xml");
    expect(await frame.locator("script, iframe, form, [onclick]").count()).toBe(0);
    expect(page.frames()[1].url()).toMatch(/\/sample\/\d+\/$/);
    expect(requests.filter((url) => !url.startsWith(address))).toEqual([]);
    expect(JSON.stringify(site.requests)).not.toContain(new URL(address).pathname.slice(1, -1));

    // Even a script that got into the frame would not run.
    await page.locator("#frame").evaluate(({ contentDocument: inner }) => {
      inner.body.append(Object.assign(inner.createElement("script"), { text: "parent.document.title = 'ran'" }));
    });
    expect(await page.title()).toContain("feeds.xml");
  });

  test("keeps comments and CRLF, also through a change made meanwhile", async () => {
    const written = `\ufeff<!-- Mine. -->\r\n<feeds>\r\n\t<feed id='f'>   <!-- why -->\r\n\t\t<file path="page.html"/>\r\n\t</feed>\r\n</feeds>`;
    const home = makeHome(undefined, { "config/feeds.xml": written, "config/page.html": blog() });
    const { page, click, xml, text } = await openEditor(home);
    await page.getByRole("link", { name: "f page.html" }).click();
    await soon(() => text("#list")).toMatch(/^List 1 of/);
    await click("Next list");
    await soon(xml).toContain("<item");
    await page.keyboard.press("ControlOrMeta+s");
    await soon(() => text("#notice")).toContain("Saved.");
    const saved = written.replace('html"/>', 'html"/>\r\n\t\t<item css="ul.tools > li"/>');
    expect(home.read("config/feeds.xml")).toBe(saved);

    const theirs = saved.replace("Mine", "Theirs");
    home.write("config/feeds.xml", theirs);
    await click("Undo");
    await click("Save");
    await soon(() => text("#notice")).toContain("merged");
    expect(home.read("config/feeds.xml")).toBe(written.replace("Mine", "Theirs"));
  });

  test.skipIf(lacks("dovecot"))("offers the latest issues of mail, and requests nothing in them", async () => {
    const [dovecot, tracker] = [await startDovecot(), await startSite()];
    onTestFinished(dovecot.stop);
    const account = dovecot.account();
    const issue = (number) =>
      mailOf({
        subject: `Issue ${number}`,
        html: `<link rel="stylesheet" href="${tracker.url}/css"><style>h2 { background: url(${tracker.url}/back) }</style>
          <div><h2>Story ${number}</h2><img src="${tracker.url}/photo.jpg" width="300"><a href="${tracker.url}/click">Read on</a></div>`,
      });
    await account.deliver([
      ...Array.from({ length: 12 }, (_, index) => issue(index + 1)),
      mailOf({ from: "a@b.example" }),
    ]);
    const home = makeHome(`${account.element()}<feed id="f"><mail from="news@"/><item css="div"/></feed>`);
    const { page, frame, titles, requests, address } = await openEditor(home, OPEN);
    await soon(titles).toEqual(["Story 12"]);
    expect(await page.locator("#issue option").count()).toBe(10);
    await page.getByLabel("Issue").selectOption({ index: 2 });
    await soon(titles).toEqual(["Story 10"]);
    await soon(() => frame.locator("[data-infoscraper-match] h2").textContent()).toBe("Story 10");
    await frame.getByText("Read on").click();
    await page.getByRole("menu").waitFor();
    expect(await page.locator("#items [href], #items img").count()).toBe(0);
    expect(tracker.paths()).toEqual([]);
    expect(requests.filter((url) => !url.startsWith(address))).toEqual([]);
  });
});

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

  test("finds one feed of many, and deletes it by keyboard once that is confirmed", async () => {
    const home = makeHome(Array.from({ length: 150 }, (_, index) => feed(`n${index}`)).join(""), PAGE);
    const before = home.read("config/feeds.xml");
    const { page, text } = await openEditor(home);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await soon(() => page.locator(".feed").count()).toBe(100);
    await page.getByLabel("Find a feed").fill("n140");
    await press("Tab", "Tab", "Enter");
    await page.getByRole("dialog", { name: 'Delete "n140"?' }).waitFor();
    await press("Enter");
    await page.locator("dialog").waitFor({ state: "detached" });
    expect(home.read("config/feeds.xml")).toBe(before);
    await press("Enter", "Tab", "Enter");
    await soon(() => text("#feeds header")).toContain("0 of 149 feeds");
    expect(home.read("config/feeds.xml")).toBe(before.replace(feed("n140"), ""));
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
    await home.refresh();
    expect(home.titles("bees-b-weekly-b")).toEqual(["hives"]);
  });
});
