import { describe, expect, test } from "vitest";
import { structureOf } from "../../../src/auto/lists/repair.ts";
import {
  bareList,
  card,
  each,
  link,
  membersOf,
  numbersOf,
  type Post,
  page,
  posts,
  prose,
  regionOf,
  renamed,
  SITE,
  storiesIn,
} from "./pages.ts";

const stored = posts(10).map(({ title, href }) => ({ title, link: SITE + href }));
/** Two posts have come since, and the oldest have gone. */
const now = [...posts(2, 11), ...posts(6)];
const cards = (some: Post[]) => each(some, (post) => card(post));
const repaired = (html: string, examples = stored) => storiesIn(structureOf(regionOf(html), examples)?.members);

test("after the classes were renamed", () => {
  expect(repaired(renamed(page(cards(now))))).toEqual(numbersOf(now));
});

test("after cards became a table, and a table cards", () => {
  expect(repaired(page(`<table>${each(now, (p) => `<tr><td>${p.date}<td>${link(p)}`)}</table>`))).toEqual(
    numbersOf(now),
  );
  expect(repaired(page(each(now, (p) => `<a href="${p.href}"><h3>${p.title}</h3>${p.summary}</a>`)))).toEqual(
    numbersOf(now),
  );
});

test("by title, after the addresses changed", () => {
  const moved = now.map((p) => ({ ...p, href: `/2024/story-${p.n}.html`, title: `${p.title.toUpperCase()}.` }));
  expect(repaired(page(cards(moved)))).toEqual(numbersOf(now));
});

test("by link, after the titles changed and tracking was added", () => {
  const edited = now.map((p) => ({
    ...p,
    href: `${p.href}?utm_source=home`,
    title: `Report number ${p.n} from the coast`,
  }));
  expect(repaired(page(cards(edited)))).toEqual(numbersOf(now));
});

test("takes the main list, not recent posts that show more of the examples", () => {
  const main = [...posts(5, 11), ...posts(3)];
  const structure = structureOf(regionOf(page(cards(main), `<div><h3>Recent</h3>${bareList(posts(6))}</div>`)), stored);
  expect(storiesIn(structure?.members)).toEqual(numbersOf(main));
});

const filed = (folder: string, some: Post[]) => some.map((p) => ({ ...p, href: `/${folder}/story-${p.n}` }));
const examplesOf = (some: Post[]) => some.map(({ title, href }) => ({ title, link: SITE + href }));

test("takes the list that holds the examples, where the page's best is of other things", () => {
  const html = page(cards(filed("shop", posts(12, 11))), `<aside>${bareList(posts(10))}</aside>`);
  expect(repaired(html)).toEqual(numbersOf(posts(10)));
});

describe.each([
  ["an aside", `<aside>Most read${bareList(posts(4))}</aside>`],
  ["an unnamed column", `<div>${bareList(posts(4))}</div>`],
  [
    "cards under a heading",
    `<section><h2>Most read</h2><ol>${each(posts(4), (p) => `<li>${card(p, "top")}</li>`)}</ol></section>`,
  ],
])("with every stored item in %s", (_, side) => {
  const from = (first: number) => repaired(page(`<main>${cards(posts(4, first))}</main>`, side), stored.slice(0, 4));
  test("takes the main list that still has two", () => expect(from(3)).toEqual(numbersOf(posts(4, 3))));
  test("fails where the main list has one or none", () => expect([from(4), from(5)]).toEqual([[], []]));
});

describe("among like sections", () => {
  const sections = (...all: [id: string, Post[]][]) =>
    page(each(all, ([id, some]) => `<section id="${id}"><h2>Desk</h2><div>${cards(some)}</div></section>`));
  const [older, newer] = [posts(5), posts(5, 11)];

  test("keeps to the one that holds the stored items, wherever it moves", () => {
    const structure = structureOf(
      regionOf(sections(["politics", newer], ["sport", older])),
      examplesOf(older.slice(1)),
    );
    expect(storiesIn(structure?.members)).toEqual(numbersOf(older));
    const later = [...posts(1, 20), ...older];
    const moved = regionOf(sections(["sport", later], ["politics", newer]));
    expect(storiesIn(structure && membersOf(structure, moved))).toEqual(numbersOf(later));
  });

  test.each([
    ["", ""],
    ["year-2026", "year-2025"],
    ["upcoming", "past"],
  ])("takes them all where they are named %j and %j", (first, second) => {
    expect(repaired(sections([first, newer], [second, older]), examplesOf(older))).toEqual(
      numbersOf([...newer, ...older]),
    );
  });
});

test("repairs a feed of two items", () => {
  expect(repaired(page(cards(posts(3))), stored.slice(0, 2))).toEqual(numbersOf(posts(3)));
});

const form = '<h1>Sign in</h1><form><input type="password"></form>';

test.each([
  ["a login page", page(form)],
  ["a login page that shows recent posts", page(form, bareList(posts(5)))],
  ["a login page that shows every stored post", page(form, bareList(posts(10)))],
  ["an error page that shows recent posts", page("<h1>Not found</h1>", `<aside>${bareList(posts(5))}</aside>`)],
  ["an article that links to some of the posts", page(`<h1>The tide</h1>${prose(8)}${bareList(posts(4))}`)],
  ["another list", page(cards(posts(10, 11)))],
  ["a list with a single stored post", page(cards(posts(10, 10)))],
])("refuses %s", (_, html) => {
  expect(structureOf(regionOf(html), stored)).toBeUndefined();
});

test("refuses without examples", () => {
  expect(structureOf(regionOf(page(cards(now))), [])).toBeUndefined();
});
