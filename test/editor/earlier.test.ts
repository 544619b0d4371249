import { describe, expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { answer, freePort, listOf, startSite } from "../support/web.ts";
import { openEditor } from "./browser.ts";

const soon = (read) => expect.poll(read, { timeout: 40_000 });
const REMOVE = "Remove the earlier items";
const rowOf = (kind, title) => `<li class="${kind}"><a href="/${title}">${title}</a></li>`;
const pageOf = (offer) => rowOf("a", offer) + rowOf("ab", "News");

/** A feed, and a merge of it, that have followed the offers of a page. One of them has left it. */
async function editing() {
  const site = await startSite({ "/": pageOf("Lamp"), "/new": listOf("Other").replace("<li>", '<li class="a">') });
  const home = makeHome(`<server port="${await freePort()}"/>
<feed id="f">\n<web url="${site.url}/"/>\n<item css="li.a"/>\n</feed>\n<feed id="m"><merge/></feed>`);
  await home.cli("run");
  site.pages["/"] = pageOf("Sofa");
  await home.cli("run");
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
    const { home, saveWith, click, notice, published, undo, titles, complaints } = await editing();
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
    const { site, home, saveWith, click, notice, published, undo } = await editing();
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
    const { site, saveWith, click, notice, published, undo } = await editing();
    site.pages["/new"] = answer(404);
    await saveWith([`${site.url}/`, "new"]);
    await click(REMOVE);
    await soon(notice).toMatch(/They stay until the feed can be refreshed.*404/);
    undo("/new", "/");
    await click(REMOVE);
    await soon(notice).toContain("so nothing was removed");
    expect(published()).toEqual(both("Lamp", "Sofa"));
  });

  test("are not offered after an edit of a field, or where nothing is stored", async () => {
    const { page, home, saveWith, click, notice } = await editing();
    await page.locator("#xml .cm-line").filter({ hasText: "<item" }).click();
    await page.keyboard.press("End");
    for (const _ of "/>") await page.keyboard.press("Backspace");
    await page.keyboard.insertText('><field name="title" css="a"/></item>');
    await saveWith();
    expect(home.read("config/feeds.xml")).toContain('css="a"/></item>\n</feed>');
    expect(await notice()).not.toContain(REMOVE);

    await click("Dismiss");
    await home.cli("reset f");
    await saveWith(['css="li.a', "b"]);
    expect(await notice()).not.toContain(REMOVE);
  });
});
