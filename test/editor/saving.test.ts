import { describe, expect, test } from "vitest";
import { itemsOf, makeHome, until } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { freePort, listOf, startSite } from "../support/web.ts";
import { openEditor } from "./browser.ts";

const soon = (read) => expect.poll(read, { timeout: 40_000 });
const FEED = '<feed id="f">\n  <file path="page.html"/>\n  <item css="li"/>\n</feed>';

async function editing(feeds = FEED) {
  const home = makeHome(feeds, { "config/page.html": listOf("One", "Two") });
  const editor = await openEditor(home, "?file=feeds.xml&feed=f");
  const file = () => home.read("config/feeds.xml");
  return {
    ...editor,
    home,
    file,
    editOnDisk: (from, to) => home.write("config/feeds.xml", file().replace(from, to)),
    save: () => editor.page.keyboard.press("ControlOrMeta+s"),
    notice: () => editor.text("#notice"),
    async typeAfter(place, text) {
      await editor.goAfter(place);
      await editor.page.keyboard.insertText(text);
    },
  };
}

describe.skipIf(lacks("chromium"))("saving, in Chromium", () => {
  test("merges a change on disk, which Undo leaves alone", async () => {
    const { file, editOnDisk, typeAfter, save, notice, xml, click } = await editing();
    await typeAfter('css="li', " h2");
    editOnDisk('id="f"', 'id="f" keep="5"');
    await save();
    await soon(notice).toContain("merged with a change made on disk");
    expect(file()).toMatch(/keep="5".*<item css="li h2"/s);
    expect(await xml()).toBe(file());
    await click("Undo");
    expect(await xml()).toBe(file().replace("li h2", "li"));
  });

  test("gives the served file what the pane has shown: a corrected list and date, and what keep leaves out", async () => {
    const row = (kind, title, day) =>
      `<li class="${kind}"><a href="/${title}">${title}</a> <i>2024-01-${day}</i> <b>2020-02-${day}</b></li>`;
    const pageOf = (...days) => days.map((day) => row("news", `News${day}`, day)).join("") + row("offer", "Offer", 28);
    const [site, port] = [await startSite({ "/": pageOf(12, 11) }), await freePort()];
    const home = makeHome(
      `<server port="${port}"/>\n<feed id="f" keep="4">\n<web url="${site.url}/"/>\n<item css="li">\n<field name="date" css="i"/></item></feed>`,
    );
    await home.cli("run");
    site.pages["/"] = pageOf(14, 13, 12);
    await home.cli("run");
    await home.daemon();
    const { page, goAfter, titles, text, card } = await openEditor(home, "?file=feeds.xml&feed=f");
    await goAfter('css="li');
    await page.keyboard.insertText(".news");
    await goAfter('css="i');
    await page.keyboard.insertText(" + b");
    await soon(() => card("News13").textContent()).toContain("Feb 13, 2020");
    expect(await text("#problems")).toBe("This edit withdraws 1 item of the feed.");
    expect(await text("#count")).toBe("3 items, 1 earlier");
    const shown = await titles();

    await page.keyboard.press("ControlOrMeta+s");
    const served = async () => itemsOf(await (await fetch(`http://127.0.0.1:${port}/f.xml`)).text());
    await soon(async () => (await served()).map(({ title }) => title).sort()).toEqual(shown.toSorted());
    expect((await served())[0]).toMatchObject({ title: "News14", date: "2020-02-14T00:00:00.000Z" });
    await goAfter('id="f');
    await page.keyboard.insertText("2");
    await goAfter('keep="4');
    await page.keyboard.press("Backspace");
    await page.keyboard.insertText("1");
    await soon(() => card("News12").textContent()).toContain('keep="1" leaves it out');
    expect(await card("News11").textContent()).toContain("leaves it out");
  });

  test("asks about a real conflict alone, and writes nothing until it is answered", async () => {
    const { page, file, editOnDisk, typeAfter, save, notice, xml } = await editing();
    await typeAfter('id="f"', ' title="Mine"');
    await typeAfter('css="li', ".mine");
    editOnDisk('"li"/>', '"ul li"/><!-- theirs -->');
    const before = [file(), await xml()];
    await save();
    await soon(() => page.locator("dialog code").allTextContents()).toEqual([
      '  <item css="li.mine"/>',
      '  <item css="ul li"/><!-- theirs -->',
    ]);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Escape");
    await soon(notice).toContain("Nothing was saved");
    expect([file(), await xml()]).toEqual(before);

    await save();
    await page.getByRole("dialog").waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await soon(file).toBe(before[0].replace('id="f"', 'id="f" title="Mine"'));
  });

  test("keeps what is typed while a save is under way", async () => {
    const { page, file, typeAfter, save, notice, xml } = await editing(
      `${FEED}\n<feed id="m"><merge feeds="f"/></feed>`,
    );
    const held = [];
    await page.route("**/api/save", (route) => held.push(route), { times: 1 });
    await typeAfter('id="f', "ig");
    await save();
    await until(() => held.length > 0);
    await typeAfter('css="li', " h2");
    await held[0].continue();
    await soon(notice).toContain("Saved.");
    expect(file()).toContain('<merge feeds="fig"/>');
    expect(await xml()).toBe(file().replace('"li"', '"li h2"'));
    expect(await page.getByText("Not saved").isVisible()).toBe(true);
  });

  test("renames a feed beside a running daemon, with its GUIDs, and refuses an id in use", async () => {
    const port = await freePort();
    const other = FEED.replace('"f"', '"fi"');
    const { home, page, file, typeAfter, save, notice } = await editing(`<server port="${port}"/>\n${FEED}\n${other}`);
    await home.cli("run");
    home.write("config/page.html", listOf("Three"));
    await home.cli("run");
    await home.daemon();
    const served = (id) => fetch(`http://127.0.0.1:${port}/${id}.xml`);
    const before = itemsOf(await (await served("f")).text());
    expect(before).toHaveLength(3);

    await typeAfter('id="f', "i");
    await save();
    await soon(notice).toContain('The id "fi" is taken');
    expect(file()).toContain(FEED);
    await page.keyboard.type("g");
    await save();
    await soon(notice).toContain(
      `keeps its 3 stored items. Its address changes: http://127.0.0.1:${port}/f.xml no longer`,
    );
    await until(() => home.has("feeds/fig.xml"));
    expect(itemsOf(await (await served("fig")).text())).toEqual(before);
    expect((await served("f")).status).toBe(404);
  });

  test("offers an address only once the feed has a page and items", async () => {
    const site = await startSite();
    const { page, typeAfter, save, notice, click } = await editing(
      `<feed id="f">\n<web url="${site.url}/"/>\n<item css="u"/>\n</feed>`,
    );
    await click("Save");
    await soon(notice).toMatch(/nothing to subscribe to yet.*404/);
    site.pages["/"] = listOf("One");
    await click("Fetch again");
    await soon(notice).toContain("It has no items");
    expect(await page.locator("#notice a").count()).toBe(0);
    await typeAfter('css="u', "l");
    await save();
    await soon(notice).toContain("subscribe to http://127.0.0.1:8480/f.xml");
  });
});
