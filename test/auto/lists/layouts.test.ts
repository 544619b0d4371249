import { describe, expect, test } from "vitest";
import { textOf } from "../../../src/html/text.ts";
import {
  bareList,
  card,
  chunks,
  each,
  link,
  listOf,
  membersOf,
  numbersOf,
  type Post,
  page,
  posts,
  prose,
  regionOf,
  renamed,
  storiesIn,
} from "./pages.ts";

const pager = `<div class="pages"><a href="?page=2">2</a> <a href="?page=3">3</a></div>`;
const cards = (some: Post[]) => `<div class="stream">${each(some, (post) => card(post))}</div>`;
const elsewhere = (count: number) => posts(count, 500).map((post) => ({ ...post, href: `/blog/2024/entry-${post.n}` }));
const product = ({ n, href }: Post) =>
  `<div class="tile"><a href="${href}"><img src="/${n}.jpg"></a><a href="${href}">Wool socks</a><b>€ ${n},50</b></div>`;
const hero = (post: Post) =>
  `<section class="splash"><figure><img src="/big.jpg"></figure><div><h2>${link(post)}</h2><p>${post.summary}</p></div></section>`;

const LAYOUTS: Record<string, (some: Post[]) => string> = {
  cards,
  "cards in a box whose class turns a margin off": (some) =>
    `<section class="box box--sidebar-off">${cards(some)}</section><div>${bareList(elsewhere(3))}</div>${prose(12)}`,
  "bare links": (some) => `<h1>Writing</h1>${bareList(some)}`,
  "cards wrapped in a link": (some) =>
    `<div class="grid">${each(some, (p) => `<a class="box" href="${p.href}"><div>${p.title}</div><div>${p.summary}</div></a>`)}</div>`,
  "empty overlay links": (some) =>
    each(
      some,
      (p) => `<div class="tile"><a class="cover" href="${p.href}"></a><h3>${p.title}</h3><p>${p.summary}</p></div>`,
    ),
  "image-only links": (some) =>
    `<div class="strips">${each(some, (p) => `<a href="${p.href}"><img src="/${p.n}.png" alt="${p.title}"></a>`)}</div>`,
  "terms and definitions": (some) => `<dl>${each(some, (p) => `<dt>${link(p)}</dt><dd>${p.summary}</dd>`)}</dl>`,
  "a list of terms for each day": (some) =>
    each(
      chunks(some, 2),
      (day, at) =>
        `<h3>${at + 1} May 2024</h3><dl>${each(day, (p) => `<dt><a href="${p.href}">Paper ${p.n} of the year</a></dt><dd>${p.summary}</dd>`)}</dl>`,
    ),
  "dates as terms": (some) => `<dl>${each(some, (p) => `<dt>${p.date}</dt><dd>${link(p)}</dd>`)}</dl>`,
  "headings and their paragraphs": (some) =>
    `<h1>News</h1><p>What is new.</p>${each(some, (p) => `<h2>${link(p)}</h2>${`<p>${p.summary}</p>`.repeat(1 + (p.n % 3))}`)}`,
  "plain headings with a link below": (some) =>
    each(some, (p) => `<h3>${p.title}</h3><p>${p.summary}</p><p><a href="${p.href}">Read more</a></p><hr>`),
  "summaries that end in their link": (some) =>
    each(
      some,
      (p) => `<div class="note"><h3>${p.title}</h3><p>${p.summary} <a href="${p.href}">Read more</a></p></div>`,
    ),
  "two table rows each": (some) =>
    `<table>${each(some, (p) => `<tr class="head"><td>${p.n}.</td><td>${link(p)}</td></tr><tr><td></td><td><a href="/u?id=${p.n}">ann</a> ${p.date}</td></tr>`)}</table>`,
  "two table rows each, without classes": (some) =>
    `<table>${each(some, (p) => `<tr><td>${link(p)}</td></tr><tr><td>${p.summary}</td></tr>`)}</table>`,
  "lines between breaks": (some) => `<div class="log">${each(some, (p) => `${link(p)} (${p.date})<br>`)}</div>`,
  "rows of a grid": (some) =>
    each(chunks(some, 3), (row) => `<div class="row">${each(row, (p) => `<div class="col-4">${card(p)}</div>`)}</div>`),
  "an archive by month": (some) =>
    each(chunks(some, 2), (group, at) => `<section><h2>Month ${at}</h2>${bareList(group)}</section>`),
  "headings of days among the items": (some) =>
    each(chunks(some, 2), (day, at) => `<h3>${at + 1} May 2024</h3>${each(day, (p) => card(p))}`),
  "a hero before the cards": ([first, ...rest]) => (first ? hero(first) : "") + cards(rest),
  "pinned topics in a box of their own": (some) =>
    `<div class="pinned"><b>Pinned</b>${each(some.slice(0, 2), (p) => card(p))}</div><div><div>${cards(some.slice(2))}</div></div>`,
  "the newest rows, then a folded table of the rest": (some) => {
    const table = (rows: Post[]) =>
      `<table><tr><th>Day<th>Case${each(rows, (p) => `<tr><td>${p.date}<td>${link(p)}`)}</table>`;
    return `<div id="rulings">${table(some.slice(0, 3))}<details><summary>More</summary>${table(some.slice(3))}</details></div>`;
  },
  "cards of two builds in turn": (some) =>
    `<div class="stream">${each(some, (p, at) => (at % 2 ? hero(p) : card(p)))}</div>`,
  "cards of which some have no picture or summary": (some) =>
    `<div class="stream">${each(some, (p) => (p.n % 3 ? card(p) : `<div class="teaser"><h2>${link(p)}</h2></div>`))}</div>`,
  "adverts between the items": (some) =>
    `<div class="stream">${each(some, (p, at) => card(p) + (at % 3 ? "" : `<div class="slot"><a href="https://ads.example/${at}"><img src="/ad.gif"></a>Advertisement</div>`))}</div>`,
  "full posts that recommend many links": (some) =>
    each(
      some,
      (p) =>
        `<div class="text"><h2>${link(p)}</h2><small>${p.date}</small>${prose(2)}${bareList(elsewhere(8).map((other) => ({ ...other, href: `https://other.example/${p.n}/${other.n}` })))}</div>`,
    ),
  "a table of meetings and their documents": (some) =>
    `<table><tr><th>Day<th>Body<th><th></tr>${each(some, (p) => `<tr><td>${p.date}<td>Planning board<td><a href="${p.href}">Agenda</a><td><a href="/minutes/${p.n}.pdf">Minutes</a>`)}</table>`,
  "a forum": (some) =>
    `<table>${each(some, (p) => `<tr class="${p.n % 2 ? "odd" : "even"}"><td>${link(p)}<td><a href="/member/${p.n}">walker${p.n}</a><td>${p.n * 3}<td>${p.n} hours ago`)}</table>`,
  "products above teasers of the shop's blog": (some) =>
    `<h1>Socks</h1><div class="shelf">${each(some, product)}</div>${prose(6)}<h2>From our blog</h2>${cards(elsewhere(3))}`,
  "products below tiles of categories": (some) =>
    `<h1>Socks</h1><div class="kinds">${each(["Hiking socks", "Dress socks", "Children's socks"], (name, at) => `<a href="/news/kind-${at}"><img src="/k.jpg"><h3>${name}</h3></a>`)}</div><div class="shelf">${each(some, product)}</div>`,
  "a list after a long introduction": (some) => `<h1>Guides</h1>${prose(4)}${cards(some)}`,
  "a paged list beside a longer one": (some) =>
    `<div class="latest">${bareList(some)}${pager}</div><div class="classics"><h3>Classics</h3><div>${bareList(elsewhere(14))}</div></div>`,
  "short Chinese titles": (some) =>
    `<ul class="xw">${each(some, (p) => `<li><a href="${p.href}">关于港口维修的公告</a><span>2024年3月${p.n}日</span></li>`)}</ul>`,
  "numbered issues": (some) => `<h1>Archive</h1>${bareList(some.map((p) => ({ ...p, title: `Issue ${p.n}` })))}`,
  "episodes with players": (some) =>
    `<ol>${each(some, (p) => `<li><button>Play</button><div><h4>${link(p)}</h4>${p.date} · 42 min</div><audio src="/${p.n}.mp3"></audio></li>`)}</ol>`,
};

describe.each(Object.entries(LAYOUTS))("%s", (_, layout) => {
  const today = posts(12);

  test("is found among larger menus", () => {
    expect(storiesIn(listOf(regionOf(page(layout(today)))).members)).toEqual(numbersOf(today));
  });

  test("is found under meaningless names", () => {
    expect(storiesIn(listOf(regionOf(renamed(page(layout(today))))).members)).toEqual(numbersOf(today));
  });

  test("gets a selector that finds later items", () => {
    const later = posts(17, 30);
    const structure = listOf(regionOf(page(layout(today))));
    expect(storiesIn(membersOf(structure, regionOf(page(layout(later)))))).toEqual(numbersOf(later));
  });
});

test.each([2, 3])("a blog of %i posts has a list", (count) => {
  expect(storiesIn(listOf(regionOf(page(cards(posts(count))))).members)).toEqual(numbersOf(posts(count)));
});

test("a long archive is its posts, however many months it has", () => {
  const html = page(each(chunks(posts(120), 2), (month) => `<div><h2>May</h2>${bareList(month)}</div>`));
  expect(storiesIn(listOf(regionOf(html)).members)).toEqual(numbersOf(posts(120)));
});

test("a day with two posts is two items, where every other day has one", () => {
  const post = (p: Post) => `<div class="post"><h3>${link(p)}</h3>${prose(1)}</div>`;
  const days = [...chunks(posts(6), 1), posts(2, 7)];
  const html = page(each(days, (day) => `<div class="day"><b>${day[0]?.date}</b><div>${each(day, post)}</div></div>`));
  expect(storiesIn(listOf(regionOf(html)).members)).toEqual(numbersOf(posts(8)));
});

test("an item without a wrapper starts at its date", () => {
  const { members } = listOf(regionOf(page(each(posts(5), (p) => `<h4>${p.date}</h4><p>${link(p)}</p>`))));
  expect(members.map((member) => textOf(member))).toEqual(posts(5).map(({ date, title }) => `${date} ${title}`));
});

test("a date before a link is not given to the link above it", () => {
  const { members } = listOf(regionOf(page(`<div>${each(posts(6), (p) => `${p.date}: ${link(p)}<br>`)}</div>`)));
  expect(textOf(members[0])).toContain(posts(2)[0].title);
  expect(textOf(members[0])).not.toContain(posts(2)[1].date);
});

test("a changelog without links is its releases", () => {
  const change = (n: number) =>
    `<li>Reading a damaged index no longer stops the import (<a href="/pull/${n}">#${n}</a>)</li>`;
  const release = (n: number) => `<h2>Version 2.${n}.0</h2><ul>${each([1, 2, 3, 4], (at) => change(n * 10 + at))}</ul>`;
  const { members } = listOf(regionOf(page(`<h1>Changes</h1>${each([6, 5, 4, 3, 2, 1], release)}`)));
  expect(members.map((member) => textOf(member).slice(0, 21))).toEqual(
    [6, 5, 4, 3, 2, 1].map((n) => `Version 2.${n}.0 Reading`),
  );
});

test("a richer list in the sidebar does not win", () => {
  const html = page(`<h1>Notices</h1>${bareList(posts(10))}`, `<aside>${cards(elsewhere(6))}</aside>`);
  expect(storiesIn(listOf(regionOf(html)).members)).toEqual(numbersOf(posts(10)));
});

test("JSON-LD decides between two like lists", () => {
  const itemListElement = posts(6).map(({ href }) => ({ url: `https://example.org${href}` }));
  const head = `<script type="application/ld+json">${JSON.stringify({ "@type": "ItemList", itemListElement })}</script>`;
  const html = page(`<ol>${each(elsewhere(7), (p) => `<li>${link(p)}</li>`)}</ol>${bareList(posts(6))}`, "", head);
  expect(storiesIn(listOf(regionOf(html)).members)).toEqual(numbersOf(posts(6)));
});
