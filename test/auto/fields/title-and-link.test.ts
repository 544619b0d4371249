import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inferFields } from "../../../src/auto/fields/index.ts";
import { parseFragment } from "../../../src/html/parse.ts";
import { toHtml } from "../../../src/html/serialize.ts";
import { context, infer, list, SITE, TITLES } from "./lists.ts";

const BLURB =
  "Neighbours gathered on day {n} to hear what the council had to say about it, and most of them stayed late.";

/** In each, the item's own link is /p/{n}. */
const LAYOUTS = {
  "a category, an author and a comment count around a heading": `<div class=i><a href=/category/c{n}>Local news {n}</a><h2><a href=/p/{n}>TITLE</a></h2><a href=/author/a{n}>Ann {n}</a><a href=/p/{n}#comments>{n} comments</a></div>`,
  "a category in a heading of its own": `<div class=i><h5><a href=/s/{n}>Sport {n}</a></h5><h3><a href=/p/{n}>TITLE</a></h3></div>`,
  "a date in a heading of its own": `<div class=i><h4>March {n}, 2024</h4><p><a href=/p/{n}>TITLE</a></p></div>`,
  "a kicker inside the heading": `<div class=i><a href=/p/{n}><h2><span class=kicker>Nature {n}</span> <span class=headline>TITLE</span></h2></a></div>`,
  "a badge and a date inside the link": `<li class=i><a href=/p/{n}><span class=date>2024-03-0{n}</span> TITLE <span class=badge>New</span></a></li>`,
  "a date, a label and a title in boxes": `<li class=i><a href=/p/{n}><span>2024.03.0{n}</span> <span>Notice</span> <span>TITLE</span></a></li>`,
  "a card that is one link, with no telling classes": `<a class=i href=/p/{n}><div>Topic {n}</div><div class="text-xl font-bold">TITLE</div><div>${BLURB}</div></a>`,
  "a card of bare boxes": `<a class=i href=/p/{n}><div>TITLE</div><div>${BLURB}</div><div>{n} min</div></a>`,
  "a card of spans": `<a class=i href=/p/{n}><span>TITLE</span><span>${BLURB}</span></a>`,
  "a link around the member": `<a href=/p/{n}><div class=i><h3>TITLE</h3><p>${BLURB}</p></div></a>`,
  "an empty link over the card": `<div class=i><a href=/t/{n} class=tag>Topic {n}</a><h3>TITLE</h3><a href=/p/{n}></a></div>`,
  "read more after a text with links": `<div class=i><h2>TITLE</h2><p>As was said by <a href=/elsewhere/{n}>the council's planning department</a>, ${BLURB}</p><a href=/p/{n}>Read more</a></div>`,
  "read more after a person": `<div class=i><h2>TITLE</h2><p><a href=/staff/{n}>Ann Lee-Smith {n}</a></p><p>${BLURB}</p><a href=/p/{n}>Continue reading</a></div>`,
  "read more that repeats the title for screen readers": `<div class=i><p><b>TITLE</b></p><a href=/p/{n}>Read more<span class=sr-only> about TITLE</span></a></div>`,
  "share buttons": `<div class=i><a href="https://social.test/share?u={n}">Share</a><h3>TITLE</h3><a href=/p/{n}><img src=/{n}.jpg></a></div>`,
  "a picture and nothing else": `<div class=i><a href=/p/{n}><img src=/{n}.jpg alt="TITLE"></a></div>`,
  "a picture with a caption unlike the title": `<div class=i><a href=/p/{n}><img src=/{n}.jpg alt="A view from hill number {n} at dawn"></a><div>TITLE</div></div>`,
  "a title cut short": `<li class=i><a href=/p/{n} title="TITLE">CUT…</a></li>`,
  "a product with a brand and a price": `<div class=i><a class=brand href=/b/{n}>Maker {n}</a><h4>$1{n}.00</h4><a href=/p/{n}>TITLE</a><a href="/cart?add={n}">Add to cart</a></div>`,
  "a job with its company": `<div class=i><a href=/companies/{n}><img src=/{n}.png></a><a href=/companies/{n}>Firm {n} Ltd</a><a href=/p/{n}>TITLE</a></div>`,
  "a forum row": `<tr class=i><td><a href=/f/{n}>Board {n}</a><td><a href=/p/{n}>TITLE</a> <a href=/p/{n}?page=2>2</a><td><a href=/u/{n}>someone{n}</a><td><a href=/p/{n}?last>Last post</a></tr>`,
  "a table whose link is a file": `<tr class=i><td>2024-03-0{n}<td>24/{n}<td>TITLE<td><a href=/p/{n}>PDF ({n}20 KB)</a></tr>`,
  "a table whose link is a reference number": `<tr class=i><td><a href=/p/{n}>2024-00{n}</a><td>TITLE<td>Open</tr>`,
  "a row that a script opens": `<tr class=i onclick="location.href='/p/{n}'"><td>{n}<td>TITLE</tr>`,
  "a script in the link": `<li class=i><a href="javascript:window.open('/p/{n}')">TITLE</a></li>`,
  "votes, a source and comments": `<li class=i><a href="/vote?id={n}">▲</a> <a href=/p/{n}>TITLE</a> (<a href="/from?site={n}">site{n}.test</a>) <a href=/c/{n}>{n}2 comments</a></li>`,
  "a link and a remark": `<li class=i><a href=/p/{n}>TITLE</a> – ${BLURB}</li>`,
  "a bold lead-in": `<p class=i><strong>TITLE</strong> ${BLURB} <a href=/p/{n}>Link</a></p>`,
  "a plain-text story": `<div class=i><p>TITLE<br>${BLURB}</p><p><a href=/p/{n}>https://example.org/p/{n}</a></p></div>`,
  "an episode with its file": `<div class=i><a href=/{n}.mp3>Download episode {n}</a><h3><a href=/p/{n}>TITLE</a></h3></div>`,
  "a post with subheadings": `<article class=i><h1><a href=/p/{n}>TITLE</a></h1><h2><a href=/other/{n}>Something that is related, part {n}</a></h2></article>`,
  "a wrapper with the classes of the post's tags": `<li class=i><article class="post category-news tag-a author-b"><h2><a href=/p/{n}>TITLE</a></h2><p>${BLURB}</p></article></li>`,
};

describe("the title and the item's own link", () => {
  test.each(Object.entries(LAYOUTS))("%s", (_, template) => {
    const html = TITLES.reduce((page, title) => page.replace("CUT", title.slice(0, 10)), list(template));
    const expected = TITLES.map((title, index) => ({ title, link: `${SITE}/p/${index + 1}` }));
    expect(infer(html)).toMatchObject(expected);
    expect(infer(html.replace(/(?<=class=i\b.*)class=i\b/g, ""))).toMatchObject(expected.slice(0, 1));
  });

  test("a run of siblings", () => {
    const found = infer(list("<dt class=i>March {n}, 2024</dt><dd><a href=/p/{n}>TITLE</a></dd>"), { runs: true });
    expect(found[1]).toMatchObject({ title: TITLES[1], link: `${SITE}/p/2`, date: "March 2, 2024" });
  });

  test("siblings correct a member that would mislead on its own", () => {
    const odd = "<li class=i><i><a href=/s/4>Public finances</a></i> <a href=/p/4>Up</a></li>";
    const found = infer(list("<li class=i><i><a href=/s/art>Art</a></i> <a href=/p/{n}>TITLE</a></li>") + odd);
    expect(infer(odd)[0]?.link).toBe(`${SITE}/s/4`);
    expect(found[3]).toMatchObject({ title: "Up", link: `${SITE}/p/4` });
  });

  test("items may all have one title, or one link", () => {
    expect(
      infer(list("<li class=i><h3><a href=/p/{n}>Minutes</a></h3><p>Room {n}, town hall</p></li>"))[0]?.title,
    ).toBe("Minutes");
    expect(infer(list("<li class=i><a href=/news>TITLE</a></li>"))[0]).toMatchObject({
      title: TITLES[0],
      link: `${SITE}/news`,
    });
  });

  test("a list of tags or people links to them", () => {
    expect(infer(list("<li class=i><a href=/tags/{n}>TITLE</a></li>"))[0]?.link).toBe(`${SITE}/tags/1`);
  });

  test("a link in a sentence is the link, and the sentence the title", () => {
    expect(infer("<li class=i>We have opened <a href=/p/1>a new room</a> for children.</li>")).toMatchObject([
      { title: "We have opened a new room for children.", link: `${SITE}/p/1` },
    ]);
  });

  test("a changelog's entry links to its heading", () => {
    const entry = `<h2 class=i id=v1-{n}>v1.{n} (2024-03-0{n})</h2><h3>Fixed</h3><ul><li>A crash at start (<a href=https://bugs.test/{n}>#{n}</a>)</ul>`;
    expect(infer(list(entry), { runs: true })[0]).toMatchObject({
      title: "v1.1 (2024-03-01)",
      link: `${SITE}/list#v1-1`,
      date: "2024-03-01",
    });
  });

  test("a heading's anchor mark is no part of the title", () => {
    const found = infer(
      list(`<section class=i><h2>TITLE<a class=headerlink href="#s{n}">¶</a></h2><p>${BLURB}</p></section>`),
    );
    expect(found[0]).toMatchObject({ title: TITLES[0], link: `${SITE}/list#s1` });
  });
});

describe("no link of its own", () => {
  test.each([
    `<a href="javascript:void(0)">TITLE</a>`,
    `<a href=" JAVA\nSCRIPT:go({n})">TITLE</a>`,
    `<a href="#">TITLE</a>`,
    `<h3><a href="#panel{n}" data-toggle=collapse>TITLE</a></h3>`,
    `<h3 id=entry-{n}>TITLE</h3><a href="mailto:a{n}@example.org">Write to us</a>`,
    `<p>TITLE</p><a href=/tag/t{n}>topic {n}</a> <a class=author href=/ann{n}>Ann {n}</a>`,
    `<h3>TITLE</h3><a href=/contact>Contact</a>`,
  ])("%s", (inner) => {
    expect(infer(list(`<div class=i>${inner}</div>`))).toMatchObject(
      TITLES.map((title) => ({ title, link: undefined })),
    );
  });

  test("a paragraph gives its first sentence, or its first words", () => {
    const [sentence, words] = infer(
      `<p class=i>The pool is shut this week. ${BLURB}</p><p class=i>${"word ".repeat(60)}</p>`,
    );
    expect(sentence?.title).toBe("The pool is shut this week.");
    expect(words?.title).toMatch(/^(?:word ){20,24}word…$/);
  });
});

test("without a base, links stay as written", () => {
  expect(
    inferFields([parseFragment("Loose text <a href=p/1>and a link</a>")], { timezone: "UTC", now: 0 })[0]?.link,
  ).toBe("p/1");
});

test("no markup throws or is changed", () => {
  const scraps =
    "<a href=x>|<a href=//[>|<a href=#>|</a>|<h2 id=%>|</h2>|<td>|<br>|<img srcset=,>|<time datetime=1>|<p class=author>|<b hidden>|by |Dec 30|2h| |…";
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom(...scraps.split("|")) })), (sources) => {
      const members = sources.map((source) => parseFragment(source));
      const before = members.map((nodes) => toHtml(nodes));
      expect(inferFields(members, context)).toHaveLength(sources.length);
      expect(members.map((nodes) => toHtml(nodes))).toEqual(before);
    }),
  );
});

test("without class names, a story's link beats those of its age and its comments", () => {
  const found = infer(
    list(`<div class="i"><div>{n}. <a href="https://elsewhere{n}.example/">TITLE</a></div>
      <div>12 points <a href="/item?id={n}">{n} hours ago</a> | <a href="/item?id={n}">15{n} comments</a></div></div>`),
  );
  expect(found.map(({ link }) => link)).toEqual([1, 2, 3].map((n) => `https://elsewhere${n}.example/`));
});

test("a section's name in a heading is not the item's link", () => {
  const sections = ["sport", "culture", "money"];
  const html = list(
    '<div class="i"><h4><a href="/SECTION">Desk</a></h4><div><a href="/a/{n}">TITLE today</a></div></div>',
  );
  const found = infer(html.replace(/SECTION/g, () => sections.pop() ?? ""));
  expect(found.map(({ link }) => link)).toEqual([1, 2, 3].map((n) => `${SITE}/a/${n}`));
});

test("an item's link is its title's, though its box mentions another story twice", () => {
  const other =
    "<a href=/other/{n}><img src=/{n}.jpg></a><a href=/other/{n}>Talks go on for day {n}, with no end in sight</a>";
  const found = infer(list(`<div class=i><h3>TITLE</h3><ul><li>${other}</ul><a href=/p/{n}>TITLE</a></div>`));
  expect(found).toMatchObject(TITLES.map((title, index) => ({ title, link: `${SITE}/p/${index + 1}` })));
});

describe("in a table of documents", () => {
  test("a file number is no title, though it is the link", () => {
    const [first] = infer(list("<tr class=i><td><a href=/d/{n}>DOC-24-00{n}</a><td>TITLE<td>Filed</tr>"));
    expect(first).toMatchObject({ title: TITLES[0], link: `${SITE}/d/1` });
  });

  test("the header says which column has the title", () => {
    const rows = list("<tr class=i><td>Office of the clerk, wing {n}<td>TITLE<td><a href=/d/{n}.pdf>PDF</a></tr>");
    expect(infer(rows.replace("<table>", "<table><tr><th>From<th>Subject<th>File"))[0]?.title).toBe(TITLES[0]);
  });
});

test("the site's name beside a headline is no part of it", () => {
  const row =
    "<li class=i><span class=title><a href=https://s{n}.example/a>TITLE</a> (<a href=/from/{n}>s{n}.example</a>)</span>";
  expect(infer(list(row)).map(({ title }) => title)).toEqual(TITLES);
});
