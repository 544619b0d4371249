import { expect, test } from "vitest";
import { mainTextOf } from "../../src/auto/main-text/index.ts";
import { describe } from "../../src/html/describe.ts";
import { parsePage } from "../../src/html/parse.ts";
import { layoutOf } from "../../src/layout/walk.ts";

const base = "https://example.org/news/ferry";
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join("");
const prose = (topic) =>
  `The ${topic} was the first thing that the crew spoke of when the boat came in. Nobody on the quay had expected it so early in the year, and the harbour master wrote it down twice.`;

function read(main, head = "") {
  const page = `<!doctype html><title>Harbour</title>${head}
    <header><nav>${times(8, (n) => `<a href="/s${n}">Section ${n}</a> `)}</nav></header><main>${main}</main>
    <aside class="sidebar"><h3>Popular</h3><p>Subscribe to our newsletter, and never miss a tide.</p></aside>
    <footer><p>© Harbour News. All rights reserved.</p></footer>`;
  const found = mainTextOf(layoutOf({ root: parsePage(page), base }), "The ferry");
  expect(found.text).not.toMatch(/Section \d|Subscribe|rights reserved/);
  return { ...found, html: describe(found.nodes, base) };
}

test("an article keeps its headings, lists, pictures, tables and code, and loses its comments", () => {
  const { html, author, date } = read(`<article><h1>The ferry</h1>
    <p class="byline">By <a rel="author" href="/ann">Ann Lee</a> <time datetime="2024-03-05">Tuesday</time></p>
    <div class="entry-content"><p>${prose("fog")} See <a href="../tides">the tides</a>.</p>
    <h2>What it carries</h2><p>${prose("cargo")}</p><ul><li>Forty cars</li><li>Two lorries</li></ul>
    <figure><img data-src="deck.jpg"><noscript><img src="deck.jpg"></noscript></figure><p>${prose("deck")}</p>
    <table><tr><th></th><th>Leaves</th></tr><tr><td>Monday</td><td>early</td></tr></table><p>${prose("table")}</p>
    <pre><code><span>if</span><span> </span>late:\n  wait()</code></pre><p>${prose("delay")}</p></div></article>
    <section id="comments"><h2>2 comments</h2>${times(2, (n) => `<div class="comment"><p>I took it ${n + 2} times last week, and it was late every time.</p></div>`)}</section>`);
  for (const part of [
    '<a href="https://example.org/tides">the tides</a>',
    "<h2>What it carries</h2>",
    "<ul><li>Forty cars</li><li>Two lorries</li></ul>",
    '<figure><img src="https://example.org/news/deck.jpg"></figure>',
    "<tr><th></th><th>Leaves</th></tr>",
  ])
    expect(html).toContain(part);
  expect(html.replace(/<\/?span>/g, "")).toContain("<pre><code>if late:\n  wait()</code></pre>");
  expect(html).not.toMatch(/<h1>|I took it/);
  expect({ author, date }).toEqual({ author: "Ann Lee", date: "2024-03-05" });
});

test("a long article is kept to its end", () => {
  const { html } = read(
    `<article><h1>The ferry</h1>${times(150, (n) => `<h2>Day ${n}</h2><p>${prose(`storm ${n}`)}</p><p>It passed.</p>`)}</article>`,
  );
  expect(html.match(/<h2>|<p>/g)).toHaveLength(450);
});

test("a short notice is kept", () => {
  expect(read("<h1>The ferry</h1><p>No boat sails on Monday.</p><p>Tickets stay valid.</p>").text).toBe(
    "No boat sails on Monday.\nTickets stay valid.",
  );
});

test("a thread keeps every post, without its buttons", () => {
  const post = (n) => `<div class="post"><div class="user"><a href="/u/${n}">sailor${n}</a></div>
    <div class="post-body">${prose(`valve ${n}`)}</div><div class="actions"><a href="/reply">Reply</a> <a href="/quote">Quote</a></div></div>`;
  const { text } = read(`<h1>Which valve?</h1><div class="thread">${times(6, post)}</div>`);
  expect(text.match(/valve \d/g)).toHaveLength(6);
  expect(text).not.toContain("Reply");
});

test("a page of several sections keeps them all", () => {
  const section = (n) =>
    `<section class="band-${"abcd"[n]}"><div><h2>Service ${n}</h2><div><p>${prose(`mooring ${n}`)}</p></div></div></section>`;
  expect(read(`<h1>Moorings</h1>${times(4, section)}`).text.match(/mooring \d|Service \d/g)).toHaveLength(8);
});

test("a product keeps its description, without other products", () => {
  const card = (n) => `<div class="card"><a href="/p/${n}">Other lamp ${n}</a><p>$${n}9.00</p></div>`;
  const { text } = read(`<h1>Storm lamp</h1><form><button>Add to cart</button></form>
    <div class="description"><p>${prose("lamp")}</p><ul><li>Solid brass, with a glass chimney</li><li>Burns for twenty hours</li></ul></div>
    <div class="related"><h2>You may also like</h2>${times(4, card)}</div>`);
  expect(text).toMatch(/The lamp was.*Solid brass.*twenty hours/s);
  expect(text).not.toMatch(/Other lamp|Add to cart/);
});

test("the author and date that a page declares come first, and broken data is passed over", () => {
  const graph = [
    { "@type": "Article", author: { "@id": "#bob" }, datePublished: "2024-01-02" },
    { "@id": "#bob", name: "Bob Ray" },
  ];
  const head = ["{", "null", JSON.stringify({ "@graph": graph })].map(
    (data) => `<script type="application/ld+json">${data}</script>`,
  );
  expect(read(`<p>By Ann Lee</p><p>${prose("fog")}</p>`, head.join(""))).toMatchObject({
    author: "Bob Ray",
    date: "2024-01-02",
  });
});

test.each(["", "<p></p>", "<frameset></frameset>"])("a page with no text has none: %j", (page) => {
  expect(mainTextOf(layoutOf({ root: parsePage(page) }))).toMatchObject({ text: "", nodes: [] });
});

test.each([
  ["<div>5 December 2024</div>", "5 December 2024"],
  ["<p>The old bridge was closed on 3 March 2019.</p>", undefined],
  [
    '<p>Updated <time datetime="2024-12-20">Friday</time> Published <time datetime="2024-12-05">Thursday</time></p>',
    "2024-12-05",
  ],
])("an article that opens with %s is dated %s, whatever day its site's header shows", (head, date) => {
  const html = `<header><time datetime="2025-01-02">Today</time></header><article><h1>The ferry</h1>${head}<p>${prose("fog")}</p></article>`;
  expect(mainTextOf(layoutOf({ root: parsePage(html) })).date).toBe(date);
});

test("a byline goes before the publisher's name in the page's own tag", () => {
  const head = '<meta name="author" content="Town Post">';
  expect(read(`<p>By Ann Baker</p><p>${prose("fog")}</p>`, head).author).toBe("Ann Baker");
});
