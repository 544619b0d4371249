import { expect, test } from "vitest";
import { mainList } from "../../../src/auto/lists/index.ts";
import { bareList, card, each, link, listOf, type Post, page, posts, prose, regionOf, renamed } from "./pages.ts";

const cards = (count: number) => `<div>${each(posts(count), (post) => card(post))}</div>`;
const form = `<h1>Sign in</h1><form><input name="user"><input type="password"><button>Go</button></form>`;
const comments = each(
  posts(14),
  ({ n, date, summary }) => `<li><b>Reader</b> <a href="/news/#c${n}">${date}</a><p>${summary}</p></li>`,
);
const sections = each(
  [1, 2, 3, 4, 5],
  (n) => `<h2>Part ${n} of the long story <a href="#part-${n}">¶</a></h2>${prose(2)}`,
);

test.each([
  [
    "an article with related links",
    page(`<h1>The tide</h1>${prose(8)}<h3>Elsewhere</h3>${bareList(posts(5))}`),
    /one article/,
  ],
  [
    "a short article with related cards",
    page(`<article><h1>The tide</h1>${prose(2)}</article>${cards(3)}`),
    /one article/,
  ],
  [
    "an article with many related cards",
    page(`<h1>The tide</h1>${prose(8)}<h2>Related</h2>${cards(12)}`),
    /one article/,
  ],
  [
    "an article with comments",
    page(`<article><h1>The tide</h1>${prose(8)}</article><ol>${comments}</ol>`),
    /one article/,
  ],
  ["an article in sections", page(`<h1>The tide</h1>${sections}`), /one article/],
  ["an article with a list in it", page(`<h1>The tide</h1>${prose(1)}${bareList(posts(4))}${prose(7)}`), /one article/],
  ["an article after its sidebar", page(`${bareList(posts(6))}<div><h1>The tide</h1>${prose(8)}</div>`), /one article/],
  [
    "a manual with numbered sections",
    page(each([1, 2, 3, 4], (n) => `<h3>2.1.${n}. Setting up</h3>${prose(2)}`)),
    /one article/,
  ],
  [
    "a text whose sections cite sources",
    page(each(posts(6), (p) => `<h2>${p.title}</h2>${prose(2)}${p.n % 3 ? `<p>See ${link(p)}</p>` : ""}`)),
    /one article/,
  ],
  ["a login form", page(form), /login form.*Cookie/],
  ["a login form beside recent posts", page(form, bareList(posts(5))), /login form/],
  [
    "a login form beside many recent posts",
    page(form, `<div><h3>Recent</h3>${bareList(posts(10))}</div>`),
    /login form/,
  ],
  [
    "a bot check",
    "<title>Just a moment...</title><h1>example.org</h1><p>Verify you are human.</p><script></script>",
    /bot check/,
  ],
  [
    "a shell",
    `<nav>${bareList(posts(8))}</nav><div id="app"></div><script src="/app.js"></script>`,
    /empty until.*render="true"/,
  ],
  ["an error beside recent posts", page("<h1>Not found</h1>", `<aside>${cards(6)}</aside>`), /no list/],
  ["nothing but menus", page("<h1>Welcome</h1>"), /no list/],
  ["nothing at all", "", /no list/],
])("%s has no list", (_, html, reason) => {
  expect(mainList(regionOf(html))).toEqual({ none: expect.stringMatching(reason) });
  expect(mainList(regionOf(renamed(html)))).toEqual({ none: expect.stringMatching(reason) });
});

test("a shell that was rendered is told to wait", () => {
  const scene = { ...regionOf('<div id="app"></div><script></script>'), boxes: new Map() };
  expect(mainList(scene)).toEqual({ none: expect.stringContaining("wait=") });
});

test("a login box does not hide the list below it", () => {
  expect(listOf(regionOf(page(`<header>${form}</header>${cards(4)}`))).members).toHaveLength(4);
  expect(listOf(regionOf(page(`${form}${cards(8)}`))).members).toHaveLength(8);
});

test("a post about bot checks is no bot check", () => {
  expect(
    listOf(regionOf(page(cards(3).replace("The ", "Captcha: the ").replace("A night", "Captcha: a night")))).members,
  ).toHaveLength(3);
});

test("articles in the main column are a list without links or dates", () => {
  const notices = each(posts(4), (p) => `<article><h2>${p.title}</h2><p>${p.summary}</p></article>`);
  expect(listOf(regionOf(page(`<main>${notices}</main>`))).members).toHaveLength(4);
});

test("a few products are a list, however long the text for search engines below them", () => {
  const product = (p: Post) => `<li><img src="/${p.n}.jpg"><h3>${link(p)}</h3><b>€ ${p.n},50</b></li>`;
  expect(listOf(regionOf(page(`<h1>Prints</h1><ul>${each(posts(4), product)}</ul>${prose(5)}`))).members).toHaveLength(
    4,
  );
});

test("the sections of a published text are no list, although each has a link and a picture", () => {
  const head = '<meta property="article:published_time" content="2024-03-01">';
  const section = (p: Post) => `<h2>${p.title}</h2><img src="/${p.n}.jpg">${prose(3)}<p>${link(p)}</p>`;
  const html = page(`<h1>The tide</h1>${prose(2)}${each(posts(6), section)}`, "", head);
  expect(mainList(regionOf(html))).toEqual({ none: expect.stringMatching(/one article/) });
});

test("a diary of long entries without links is a list", () => {
  const entries = each(posts(6), (p) => `<h2>${p.date}</h2>${prose(3)}`);
  expect(listOf(regionOf(page(`<h1>Log</h1>${entries}`))).members).toHaveLength(6);
});

test("a few dated cards after a long text are its related posts, whatever their heading", () => {
  const html = page(`<h1>The tide</h1><div>${prose(10)}</div><h2>Keep going</h2>${cards(4)}`);
  expect(mainList(regionOf(html))).toEqual({ none: expect.stringMatching(/one article/) });
});
