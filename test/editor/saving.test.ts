import { describe, expect, test } from "vitest";
import { itemsOf, makeHome, until } from "../support/home.ts";
import { freePort } from "../support/ports.ts";
import { lacks } from "../support/tools.ts";
import { answer, listOf, startSite } from "../support/web.ts";
import { openEditor, soon } from "./browser.ts";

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
    await home.refresh();
    site.pages["/"] = pageOf(14, 13, 12);
    await home.refresh();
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
    await home.refresh();
    home.write("config/page.html", listOf("Three"));
    await home.refresh();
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

const REMOVE = "Remove the earlier items";
const rowOf = (kind, title) => `<li class="${kind}"><a href="/${title}">${title}</a></li>`;
const offerPage = (offer) => rowOf("a", offer) + rowOf("ab", "News");

/** A feed, and a merge of it, that have followed the offers of a page. One of them has left it. */
async function editingOffers() {
  const site = await startSite({ "/": offerPage("Lamp"), "/new": listOf("Other").replace("<li>", '<li class="a">') });
  const home = makeHome(`<server port="${await freePort()}"/>
<feed id="f">\n<web url="${site.url}/"/>\n<item css="li.a"/>\n</feed>\n<feed id="m"><merge/></feed>`);
  await home.refresh();
  site.pages["/"] = offerPage("Sofa");
  await home.refresh();
  // The merge catches up.
  await home.refresh();
  const editor = await openEditor(home, "?file=feeds.xml&feed=f");
  const { page, goAfter, click, text } = editor;
  return {
    ...editor,
    site,
    home,
    notice: () => text("#notice"),
    published: (id = "f") => [home.titles(id).sort(), home.titles("m").sort()],
    undo: (from, to) => home.write("config/feeds.xml", home.read("config/feeds.xml").replace(from, to)),
    async saveWith(...insertions) {
      for (const [place, words] of insertions) {
        await goAfter(place);
        await page.keyboard.insertText(words);
      }
      await click("Save");
      await soon(() => text("#notice")).toContain("Saved.");
    },
  };
}

const both = (...titles) => [titles, titles];

describe.skipIf(lacks("chromium"))("the items of an earlier list or address, in Chromium", () => {
  test("go from a renamed feed that has not run since, and come back when the edit is undone", async () => {
    const { home, saveWith, click, notice, published, undo, titles, complaints } = await editingOffers();
    await saveWith(['css="li.a', "b"], ['id="f', "ig"]);
    await soon(titles).toEqual(["News", "Lamp"]);
    await click(REMOVE);
    await soon(notice).toContain('Removed 2 earlier items from "fig". Undoing the edit');
    expect(published("fig")).toEqual(both("News"));
    expect(home.read("feeds/status.xml")).toContain("1 item of its earlier list or address");
    await soon(titles).toEqual(["News"]);
    expect(complaints).toEqual([]);

    undo("li.ab", "li.a");
    await home.cli("run");
    expect(published("fig")).toEqual(both("Lamp", "Sofa"));
  });

  test("stay beside a daemon until the button is pressed", async () => {
    const { site, home, saveWith, click, notice, published, undo } = await editingOffers();
    await home.daemon();
    await saveWith([`${site.url}/`, "new"]);
    await soon(published).toEqual(both("Lamp", "Other", "Sofa"));
    await click(REMOVE);
    await soon(notice).toContain("Removed 2 earlier items");
    expect(published()).toEqual(both("Other"));

    undo("/new", "/");
    await soon(published).toEqual(both("Lamp", "Other", "Sofa"));
  });

  test("stay while the new address fails, and once the edit is undone on disk", async () => {
    const { site, saveWith, click, notice, published, undo } = await editingOffers();
    site.pages["/new"] = answer(404);
    await saveWith([`${site.url}/`, "new"]);
    await click(REMOVE);
    await soon(notice).toMatch(/They stay until the feed can be refreshed.*404/);
    undo("/new", "/");
    await click(REMOVE);
    await soon(notice).toContain("so nothing was removed");
    expect(published()).toEqual(both("Lamp", "Sofa"));
  });

  test("are not offered after an edit of a field, or while all of them are on the page", async () => {
    const { page, goAfter, saveWith, click, site, home } = await editingOffers();
    const isOffered = async () => {
      await page.locator("#notice a").waitFor();
      return page.getByRole("button", { name: REMOVE }).isVisible();
    };
    await goAfter('"li.a"/>');
    for (const _ of "/>") await page.keyboard.press("Backspace");
    await page.keyboard.insertText('><field name="title" css="a"/></item>');
    await saveWith();
    expect(home.read("config/feeds.xml")).toContain('css="a"/></item>\n</feed>');
    expect(await isOffered()).toBe(false);

    await click("Dismiss");
    site.pages["/"] = offerPage("Sofa") + rowOf("a", "Lamp");
    await home.refresh();
    await click("Fetch again");
    await page.frameLocator("#frame").getByText("Lamp").waitFor();
    await saveWith(['css="li.a', "b"]);
    expect(await isOffered()).toBe(false);
  });
});
