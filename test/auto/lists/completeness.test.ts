import { describe, expect, test } from "vitest";
import { inferFields } from "../../../src/auto/fields/index.ts";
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
  renamed,
  SITE,
  storiesIn,
} from "./pages.ts";

const found = (html: string) => storiesIn(listOf(regionOf(html)).members);
const tile = (p: Post) => `<div class="card"><img src="/${p.n}.jpg"><h3>${link(p)}</h3><p>${p.summary}</p></div>`;
const grid = (some: Post[]) => `<div class="grid">${each(some, tile)}</div>`;
const rows = (some: Post[]) =>
  `<ul class="rows">${each(some, (p) => `<li>${link(p)} <span>${p.date}</span></li>`)}</ul>`;

function fieldsOn(html: string) {
  const scene = regionOf(html);
  return inferFields(listOf(scene).members, { base: scene.base, url: scene.url, timezone: "UTC", now: 0 });
}

describe("a lead story in the page's first heading", () => {
  const hero = (rest: string) => `<div class="hero"><h1>${each(posts(1), link)}</h1>${rest}</div>`;
  test.each([
    ["with a few words", `${hero("<p>At last.</p>")}${grid(posts(6, 2))}`],
    ["alone", `<main>${hero("")}${grid(posts(6, 2))}</main>`],
    ["above the main column", `${hero("<p>At last.</p>")}<main>${grid(posts(6, 2))}</main>`],
  ])("is an item %s", (_, html) => expect(found(page(html))).toEqual(numbersOf(posts(7))));

  test("is none where it names the page", () => {
    const heading = '<div><h1><a href="/news/">All the news from along the coast</a></h1><p>Daily.</p></div>';
    const flat = posts(6).map((p) => ({ ...p, href: `/story-${p.n}/` }));
    expect(found(page(heading + grid(flat)))).toEqual(numbersOf(flat));
  });
});

describe("a short list below a featured block", () => {
  const front = (rest: Post[], heading = "Latest") =>
    page(
      `<section class="featured">${each(posts(3), (p) => card(p))}</section><section><h2>${heading}</h2>${rows(rest)}</section>`,
    );

  test.each([1, 2, 3])("of %i is kept, and so are its later items", (count) => {
    for (const disguise of [String, renamed]) {
      const list = listOf(regionOf(disguise(front(posts(count, 4)))));
      expect(storiesIn(membersOf(list, regionOf(disguise(front(posts(6, 4))))))).toEqual(numbersOf(posts(9)));
    }
  });

  test("is left out where it is a selection", () => {
    expect(found(front(posts(3, 4), "Most read"))).toEqual(numbersOf(posts(3)));
  });
});

test("two posts outweigh the recommendations below them", () => {
  const guides = posts(6, 11).map((p) => ({ ...p, href: `/guides/story-${p.n}` }));
  const html = `<div>${each(posts(2), (p) => card(p))}</div><section><h2>You may also like</h2>${grid(guides)}</section>`;
  expect(found(page(html))).toEqual(numbersOf(posts(2)));
});

test("a long plain list outweighs a row of teasers below it", () => {
  const jobs = posts(12).map((p) => ({ ...p, href: `/jobs/story-${p.n}`, title: `Harbour pilot, grade ${p.n}` }));
  const openings = each(jobs, (p) => `<div class="opening">${link(p)}<br><span>Northern docks, full time</span></div>`);
  expect(found(page(`<main>${openings}<h2>Life here</h2>${grid(posts(3, 21))}</main>`))).toEqual(numbersOf(jobs));
});

test.each(['data-href="HREF"', `onclick="location.href='HREF'"`])("cards that lead on by %s", (attribute) => {
  const html = each(
    posts(5),
    (p) => `<div class="card" ${attribute.replace("HREF", p.href)}><h3>${p.title}</h3><p>${p.summary}</p></div>`,
  );
  expect(fieldsOn(page(html))).toMatchObject(posts(5).map(({ title, href }) => ({ title, link: SITE + href })));
});

test.each([
  ["plain", '<a href="../">../</a>\n', ""],
  [
    "with icons and sortable columns",
    '<img src="/b.gif"> <a href="?C=N">Name</a>   <a href="?C=M">Last modified</a>   <a href="?C=S">Size</a><hr><img src="/up.gif"> <a href="/">Parent Directory</a>      -\n',
    '<img src="/file.gif"> ',
  ],
])("a directory index, %s, gives all its files", (_, top, icon) => {
  const files = [1, 2, 3, 4].map((n) => ({ title: `tool-1.${n}.tgz`, date: `0${n}-Mar-2024 10:15` }));
  const lines = each(
    files,
    ({ title, date }) => `${icon}<a href="${title}">${title}</a>${" ".repeat(40)}${date}     12K`,
  );
  expect(fieldsOn(`<h1>Index of /news/</h1><hr><pre>${top}${lines}\n</pre><hr>`).slice(-4)).toMatchObject(
    files.map((file) => ({ ...file, link: `${SITE}/news/${file.title}` })),
  );
});

test("a row with a link to its author's page is one item", () => {
  const row = (p: Post) =>
    `<tr><td><a href="/org/${p.n % 5}">Harbour board number ${p.n % 5}</a><td>${link(p)}<td>${p.date}`;
  expect(found(page(`<table>${each(posts(15), row)}</table>`))).toEqual(numbersOf(posts(15)));
});

test("the dated list under the page's title outweighs the promotions below it", () => {
  const goods = posts(8, 11).map((p) => ({ ...p, href: `/products/story-${p.n}` }));
  expect(found(page(`<h1>News</h1>${rows(posts(5))}<h2>Our products</h2>${grid(goods)}`))).toEqual(numbersOf(posts(5)));
});

test("recent posts that repeat a short list add nothing to it", () => {
  const html = page(
    each(posts(3), (p) => card(p)),
    `<h3>Recent posts</h3>${rows(posts(5))}`,
  );
  expect(found(html)).toEqual(numbersOf(posts(3)));
});

test("large cards with small ones between them are all items", () => {
  const all = posts(16).map((p) => ({ ...p, href: `/story-${p.n}/` }));
  const small = (p: Post) => `<div class="teaser brief"><h3>${link(p)}</h3><time>${p.date}</time></div>`;
  expect(found(page(each(all, (p, at) => (at % 4 ? small(p) : card(p)))))).toEqual(numbersOf(all));
});

test("sections that are built differently are one list, up to its pager", () => {
  const [top, side, rest] = [posts(2), posts(3, 3), posts(12, 6)];
  const briefs = `<ol>${each(side, (p) => `<li class="brief"><h4>${link(p)}</h4></li>`)}</ol>`;
  const html = `<section>${grid(top)}${briefs}</section><div>${each(rest, (p) => card(p))}</div>`;
  const older = `<h2>From the archive</h2>${grid(posts(3, 21))}`;
  expect(found(page(`${html}<a href="?page=2">Next</a>${older}`))).toEqual(numbersOf(posts(17)));
});

test("records of three table rows start at their first, so that each has its own link", () => {
  const record = (p: Post) =>
    `<tr><td colspan="2"><b>Question ${p.n} of ${p.date}</b> <nobr><a href="${p.href}"><img src="/pdf.gif"></a></nobr>
    <tr><td><a href="/find?like=${p.n}"><img src="/more.gif"></a><td>Answered by the council
    <tr><td><img src="/dot.gif"><td><i></i>${p.title}`;
  const { members } = listOf(regionOf(page(`<table>${each(posts(9), record)}</table>`)));
  expect(storiesIn(members)).toEqual(numbersOf(posts(9)));
  expect(members.map((member) => textOf(member))).toEqual(posts(9).map((p) => expect.stringContaining(p.title)));
});
