import { describe, expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { site, TERMS, watching } from "../support/watching.ts";
import { listOf } from "../support/web.ts";

import { offer, shown } from "../watch/shop.ts";

describe("a product", () => {
  test("below admits it once it is cheap", async () => {
    const { titles, home } = await watching(shown("", offer(49)), '<watch/><include field="price" below="40"/>');
    expect([home.titles(), await titles(shown("", offer(40))), await titles(shown("", offer(39)))]).toEqual([
      [],
      [],
      ["Desk lamp: €40 → €39"],
    ]);
  });

  test("status says that a compared field never comes", async () => {
    const { home, serve } = await watching(site(TERMS), '<watch/><include field="price" below="40"/>');
    expect((await home.cli("status")).stdout).toContain('compares the field "price", which its source has never given');
    await serve(shown(""));
    expect((await home.cli("status")).stdout).not.toContain("never given");
  });

  test("add watches it, unless a list is asked for", async () => {
    const others = ["Other lamp", "Small bulb", "Long cable", "Red shade"];
    const home = makeHome(undefined, {
      "lamp.html": shown(
        listOf(others.map((title, at) => ({ title, link: `/shop/${at}`, text: "It goes well with this lamp." }))),
      ),
    });
    expect((await home.cli("add lamp.html --id a")).stdout).toContain("use --list");
    expect(await home.cli("add lamp.html --id b --list")).toMatchObject({ stderr: "" });
    expect([home.read("config/a.xml").includes("<watch/>"), home.read("config/b.xml").includes("<item")]).toEqual([
      true,
      true,
    ]);
  });

  describe("falls and rises", () => {
    const row = (price) =>
      `<ul><li><a href="/lamp">Desk lamp</a> <b>€${price}</b></li><li><a href="/b">Bulb</a> <b>€3</b></li></ul>`;
    const PRICES = [99, 96, 90, 85, 120, 81, 89];

    const told = ({ home }) =>
      home
        .titles()
        .map((title) => Number(/\d+$/.exec(title)))
        .reverse();

    test("compare a watch's price with the last that was admitted", async () => {
      const watch = await watching(shown("", offer(100)), '<watch/><include field="price" falls="10%"/>');
      for (const price of PRICES) await watch.serve(shown("", offer(price)));
      expect(told(watch)).toEqual([90, 81]);
    });

    test("judge a list's stored changes when they are written afterwards", async () => {
      const PRICED = '<item css="li"><field name="price" css="b"/></item>';
      const list = await watching(row(100), PRICED, 'changes="price"');
      for (const price of PRICES) await list.serve(row(price));
      for (const [limits, admitted] of [
        ['falls="10%"', [90, 81]],
        ['falls="5"', [90, 85]],
        ['rises="20"', [120]],
        ['falls="10%" rises="10%"', [90, 120, 81]],
        ['falls="5" below="88"', [85]],
      ]) {
        list.define(`${PRICED}<include field="price" ${limits}/>`);
        await list.home.refresh();
        expect(told(list), `${limits}`).toEqual(admitted);
      }
    });

    test("are a mistake where nothing has an earlier value", async () => {
      const home = makeHome('<feed id="f"><web url="https://example.org/"/><include field="title" falls="5"/></feed>');
      await expect(home.refresh()).rejects.toThrow('or changes="title"');
    });
  });
});
