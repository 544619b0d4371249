import { describe, expect, test } from "vitest";
import { textOf } from "../../../src/html/text.ts";
import {
  card,
  each,
  link,
  listOf,
  membersOf,
  numbersOf,
  type Post,
  page,
  posts,
  regionOf,
  storiesIn,
} from "./pages.ts";

const found = (html: string) => storiesIn(listOf(regionOf(html)).members);

describe("a list in two columns that are built differently", () => {
  const entries = (some: Post[]) =>
    each(some, (p) => `<h2 class="headline">${link(p)}</h2><div class="blurb">${p.date}<p>${p.summary}</p></div>`);
  const columns = (left: Post[], right: Post[]) =>
    page(`<section>${entries(left)}</section><div class="briefs"><div>${entries(right)}</div></div>`);

  test("is one list, today and later", () => {
    const list = listOf(regionOf(columns(posts(6), posts(5, 7))));
    expect(storiesIn(list.members)).toEqual(numbersOf(posts(11)));
    expect(storiesIn(membersOf(list, regionOf(columns(posts(3, 20), posts(8, 23)))))).toEqual(numbersOf(posts(11, 20)));
  });

  test("is not joined by a column that leads to other things", () => {
    const offers = posts(4, 7).map((p) => ({ ...p, href: `/shop/offers/story-${p.n}` }));
    expect(found(columns(posts(8), offers))).toEqual(numbersOf(posts(8)));
  });
});

describe("a row among dated items", () => {
  const among = (row: string) =>
    page(`<div>${each(posts(4), (p) => card(p))}${row}${each(posts(5, 5), (p) => card(p))}</div>`);
  const odd = (change: Partial<Post>) => among(each(posts(1, 99), (p) => card({ ...p, ...change }, "teaser house")));

  test.each([{ date: "" }, { href: "https://other.example/story-99" }])(
    "is kept if it differs only by %o",
    (change) => {
      expect(found(odd(change))).toContain("99");
    },
  );
});

test("a table's pagers are no rows of it", () => {
  const pager = `<tr><td colspan="2">${each([1, 2, 3], (n) => `<a href="?page=${n}">${n}</a>`)}`;
  const rows = each(posts(10), (p) => `<tr><td>${p.date}<td>${link(p)}`);
  expect(found(page(`<table>${pager}${rows}${pager}</table>`))).toEqual(numbersOf(posts(10)));
});

test("a short menu does not join a list that is built like it", () => {
  const menu = each(["Home", "About", "Contact"], (name) => `<li><a href="/${name}">${name}</a></li>`);
  const list = each(posts(12), (p) => `<li>${link(p)} ${p.date}</li>`);
  expect(found(`<body><ul>${menu}</ul><h1>Blog</h1><ul>${list}</ul></body>`)).toEqual(numbersOf(posts(12)));
});

test("the reasons name what counted most", () => {
  expect(listOf(regionOf(page(each(posts(12), (p) => card(p))))).reasons).toMatch(
    /^count ×\d\.\d\d, .*dates or prices ×2/,
  );
});

test("a list of nothing but pictures is joined by its like", () => {
  const strips = (some: Post[]) =>
    each(some, (p) => `<a class="strip" href="${p.href}"><img src="/${p.n}.png" alt="${p.title}"></a>`);
  expect(found(page(`<p>${strips(posts(1))}</p><div>${strips(posts(8, 2))}</div>`))).toEqual(numbersOf(posts(9)));
});

describe("records whose lines are all built alike", () => {
  const row = (html: string) => `<tr><td>${html}</td></tr>`;
  const shapes = {
    "table rows under a linked one": (some: Post[]) =>
      `<table>${each(some, (p) => row(`<b>${link(p)}</b>`) + row(p.date) + row(p.summary) + row("Town desk"))}</table>`,
    "table rows under a bold one": (some: Post[]) =>
      `<table>${each(some, (p) => row(`<b>${p.title}</b>`) + row(p.summary) + row(`<a href="${p.href}">Notice ${p.n}</a> of ${p.date}`))}</table>`,
    "paragraphs under a linked one": (some: Post[]) =>
      each(some, (p) => `<p>${link(p)}</p><p>${p.date}</p><p>${p.summary}</p>`),
  };

  test.each(Object.entries(shapes))("are found whole as %s, today and later", (_, shape) => {
    const list = listOf(regionOf(page(shape(posts(7)))));
    const later = membersOf(list, regionOf(page(shape(posts(4, 11)))));
    expect(storiesIn(list.members)).toEqual(numbersOf(posts(7)));
    expect(later.map((member) => textOf(member))).toEqual(posts(4, 11).map((p) => expect.stringContaining(p.summary)));
  });
});
