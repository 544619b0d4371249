import { expect, test } from "vitest";
import { bareList, card, each, link, listOf, membersOf, type Post, page, posts, regionOf } from "./pages.ts";

const selectorFor = (render: (post: Post) => string, around = (list: string) => list) =>
  listOf(regionOf(page(around(each(posts(8), render))))).css;

test("leaves out what is true only of today's items", () => {
  const classes = ({ n }: Post) => `post-${n} status-publish has-post-thumbnail category-boats post`;
  expect(selectorFor((post) => card(post, classes(post)))).toBe("div.post");
});

test("prefers the page's structure to generated classes", () => {
  expect(
    selectorFor(
      (post) => card(post, "css-1x9f2ab"),
      (list) => `<main>${list}</main>`,
    ),
  ).toBe("main > div");
});

test("keeps the lasting part of a CSS module's class", () => {
  expect(selectorFor((post) => card(post, "Feed_story__a8Xk2"))).toBe('div[class*="Feed_story__"]');
});

test("does not rest on a class that any box may have", () => {
  const structure = listOf(regionOf(page(`<div id="stories">${each(posts(8), (post) => card(post, "card"))}</div>`)));
  const login = page(`<div class="card"><h2>Sign in</h2><a href="/forgot">Forgot your password?</a></div>`);
  expect(membersOf(structure, regionOf(login))).toEqual([]);
});

test("tells the list from the same cards in the sidebar and in a template", () => {
  const side = `<aside>${each(posts(3, 50), (post) => card(post))}</aside><template>${card(posts(1)[0] as Post)}</template>`;
  expect(
    listOf(
      regionOf(
        page(
          each(posts(8), (post) => card(post)),
          side,
        ),
      ),
    ).css,
  ).toBe("div.wide > div.teaser");
});

test("leaves out a table's header", () => {
  const row = (post: Post) => `<tr><td>${post.date}<td>${link(post)}`;
  expect(selectorFor(row, (rows) => `<table id="notices"><tr><td>Day<td>Notice${rows}</table>`)).toBe(
    "#notices tr:has(a[href])",
  );
});

test("leaves out no row for its class", () => {
  expect(selectorFor((post) => card(post, post.n === 3 ? "teaser sponsored" : "teaser"))).toBe("div.teaser");
});

test("survives names that a selector cannot hold as they are", () => {
  const html = page(each(posts(8), (post) => `<o:p class='w-1/2 md:flex 9x a"b'>${link(post)}, ${post.date}</o:p>`));
  expect(listOf(regionOf(html)).members).toHaveLength(8);
});

test("falls back on a position where nothing has a name", () => {
  const html = `<div>${bareList(posts(4).map((post) => ({ ...post, href: `/${post.n}`, title: "Menu" })))}</div><div><p>News</p><p><b>Of this year</b></p>${bareList(posts(9))}</div>`;
  expect(listOf(regionOf(html)).members).toHaveLength(9);
});

test("does not take a menu that the page gains later for a list that has only tags to go by", () => {
  const list = `<div><ul>${each(posts(8), (post) => `<li>${link(post)}</li>`)}</ul></div>`;
  const menu = '<nav><div><ul><li><a href="/">Home</a></li><li><a href="/about">About</a></li></ul></div></nav>';
  const structure = listOf(regionOf(`<body>${list}</body>`));
  expect(membersOf(structure, regionOf(`<body>${menu}${list}</body>`))).toHaveLength(8);
  expect(membersOf(structure, regionOf("<body><h1>Back soon</h1><ul><li>Mail us</li><li>Call us</li></ul>"))).toEqual(
    [],
  );
});
