import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { ITEM } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";

/** A site that shows two posts a page. */
async function pagedSite({ pages = 5, next = "", link = (href) => `<a rel="next" href="${href}">→</a>` } = {}) {
  const site = await startSite();
  const home = makeHome(`<feed id="f"><web url="${site.url}/1" pages="${pages}">${next}</web>${ITEM}</feed>`);
  const show = (titles, faults = {}) => {
    for (let page = 1; page <= titles.length / 2; page++) {
      site.pages[`/${page}`] =
        faults[page] ??
        listOf([...titles.slice(page * 2 - 2, page * 2)]) + (page * 2 < titles.length ? link(page + 1) : "");
    }
    site.requests.length = 0;
    return home.refresh();
  };
  return { site, home, show };
}

test.each([
  ["rel=next", {}],
  ["a link that says so", { link: (href) => `<a href="0">« Newer</a> <a href="${href}">Older posts »</a>` }],
  ["<next css>", { next: '<next css=".on"/>', link: (href) => `<a class="on" href="${href}">x</a>` }],
  [
    "<next regex value>",
    {
      next: '<next regex="go\\((\\d)\\)" value="/$next$"/>',
      link: (href) => `<button onclick="go(${href})">x</button>`,
    },
  ],
])("pages are found by %s, and stay in order", async (_, options) => {
  const { home, show } = await pagedSite(options);
  await show("ABCDEF");
  expect(home.titles().join("")).toBe("ABCDEF");
});

test("no more pages are read than were asked for, and none twice", async () => {
  const few = await pagedSite({ pages: 2 });
  await few.show("ABCDEF");
  const loop = await pagedSite({ link: () => '<a rel="next" href="1">→</a>' });
  await loop.show("ABCDEF");
  expect([few.site.paths(), loop.site.paths()]).toEqual([["/1", "/2"], ["/1"]]);
});

test("after the first import, paging stops at a page with nothing new", async () => {
  const { site, home, show } = await pagedSite();
  await show("ABCDEF");
  await show("WXYZABCDEF");
  expect([site.paths(), home.titles().join("")]).toEqual([["/1", "/2", "/3"], "WXYZABCDEF"]);
});

test("what a failed later page held is not lost", async () => {
  const { home, show } = await pagedSite();
  await show("AB");
  expect(await show("WXYZAB", { 2: answer(500) })).toMatch(/page 2: .* answered 500/);
  expect(home.titles().join("")).toBe("WXAB");
  await show("WXYZAB");
  expect(home.titles().sort().join("")).toBe("ABWXYZ");
});

test("a next page that does not exist is the end", async () => {
  const { home, show } = await pagedSite();
  await show("ABCD", { 2: answer(404) });
  expect([home.titles().join(""), home.state().error]).toEqual(["AB", null]);
});
