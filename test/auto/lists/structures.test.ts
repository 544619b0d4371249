import { describe, expect, test } from "vitest";
import { detectStructures, structureAround } from "../../../src/auto/lists/index.ts";
import { linkedDataItems } from "../../../src/auto/lists/linked-data.ts";
import { structureHolding } from "../../../src/auto/lists/look.ts";
import { select } from "../../../src/html/select.ts";
import type { Element } from "../../../src/html/tree.ts";
import type { Region } from "../../../src/layout/layout.ts";
import type { Box } from "../../../src/model/index.ts";
import {
  bareList,
  card,
  each,
  link,
  listOf,
  membersOf,
  numbersOf,
  page,
  posts,
  regionOf,
  SITE,
  storiesIn,
} from "./pages.ts";

const tags = '<span class="tags"><a href="/tag/sea">Sea</a> <a href="/tag/town">Town</a></span>';
const scene = regionOf(
  page(
    each(posts(8), (post) => card(post).replace("<p>", `${tags}<p>`)),
    `<aside id="picks">${bareList(posts(2, 20))}</aside>`,
  ),
);
const one = (css: string, within = scene) => select([within.root], css)[0] as Element;

describe("every structure", () => {
  test("comes best first, with the signals that make its score", () => {
    const found = detectStructures(scene);
    expect(storiesIn(found[0]?.members)).toEqual(numbersOf(posts(8)));
    expect(found.map(({ members }) => members.length)).toEqual(expect.arrayContaining([60, 25, 12]));
    expect(found.map(({ score }) => score)).toEqual(found.map(({ score }) => score).sort((a, b) => b - a));
    for (const structure of found) {
      expect(Object.values(structure.signals).reduce((a, b) => a * b)).toBeCloseTo(structure.score);
      expect(membersOf(structure, scene)).toHaveLength(structure.members.length);
    }
  });

  test("has at least the members asked for", () => {
    const sizes = detectStructures(scene, 30).map(({ members }) => members.length);
    expect(sizes).toContain(60);
    expect(sizes.filter((size) => size < 30)).toEqual([]);
    expect(detectStructures(scene, 2).map(({ members }) => storiesIn(members))).toContainEqual(["20", "21"]);
  });

  test("lies within the element that is searched", () => {
    const two = regionOf(`<div id="a">${bareList(posts(9))}</div><div id="b">${bareList(posts(4, 20))}</div>`);
    expect(storiesIn(listOf({ ...two, root: one("#b", two) }).members)).toEqual(numbersOf(posts(4, 20)));
  });
});

describe("the list that holds a text", () => {
  test("is found by a part of a title, in any case", () => {
    expect(structureHolding(scene, "NIGHT TRAIN turns")?.members).toHaveLength(8);
    expect(storiesIn(structureHolding(scene, posts(1, 21)[0]?.title ?? "")?.members)).toEqual(["20", "21"]);
  });

  test("is absent where the text is, or stands alone", () => {
    expect(structureHolding(scene, "Volcano erupts")).toBeUndefined();
    expect(structureHolding(scene, " ")).toBeUndefined();
    expect(structureHolding(scene, "© The Coast Post")).toBeUndefined();
  });
});

test.each([
  [".teaser h2 a", 8],
  [".teaser .tags a", 8],
  [".teaser img", 8],
  ["#picks a", 2],
  [".bottom a", 12],
])("a click on %s picks a list of %i", (css, size) => {
  expect(structureAround(scene, one(css))?.members).toHaveLength(size);
});

describe("on a rendered page", () => {
  const lists = regionOf(
    `<ol>${each(posts(9, 20), (post) => `<li>${link({ ...post, href: `/story-${post.n}` })}</li>`)}</ol>${bareList(posts(7))}`,
  );
  const drawn = (first: (at: number) => Box | null): Region => ({
    ...lists,
    boxes: new Map([
      ...select([lists.root], "ol > li").map((item, at) => [item, first(at)] as const),
      ...select([lists.root], "ol a").map((item, at) => [item, first(at)] as const),
      ...select([lists.root], "ul > li").map(
        (item, at) => [item, { x: 300, y: at * 90, width: 800, height: 80 }] as const,
      ),
    ]),
  });

  test("the longer list wins until the page is drawn", () => {
    expect(listOf(lists).members).toHaveLength(9);
  });

  test.each<[string, (at: number) => Box | null]>([
    ["invisible", () => null],
    ["in a narrow column", (at) => ({ x: 0, y: at * 60, width: 220, height: 50 })],
  ])("a list that is %s loses", (_, box) => {
    expect(listOf(drawn(box)).members).toHaveLength(7);
  });
});

describe("items in JSON-LD", () => {
  const itemsOf = (...data: unknown[]) =>
    linkedDataItems(
      regionOf(
        each(
          data,
          (one) => `<script type="application/ld+json">${typeof one === "string" ? one : JSON.stringify(one)}</script>`,
        ),
      ),
    );
  const crumbs = {
    "@type": "BreadcrumbList",
    itemListElement: ["a", "b", "c"].map((name) => ({ name, item: `/${name}` })),
  };

  test("come from a list, in any of its spellings", () => {
    const itemListElement = [
      { "@type": "ListItem", name: "Salt &amp; rope", url: "/a" },
      { item: { "@id": "/b", name: "Nets", description: "1 < 2", image: [{ url: "/b.jpg" }] } },
      { name: "Unsafe", url: "javascript:void(0)" },
      null,
    ];
    expect(
      itemsOf("{ broken", crumbs, { "@graph": [{ mainEntity: { "@type": "ItemList", itemListElement } }] }),
    ).toEqual([
      { title: "Salt & rope", link: `${SITE}/a` },
      { title: "Nets", link: `${SITE}/b`, description: "1 &lt; 2", image: `${SITE}/b.jpg` },
    ]);
  });

  test("come from a blog, or from posts declared one by one", () => {
    const blogPost = [1, 2].map((n) => ({
      "@type": "BlogPosting",
      headline: `Post ${n}`,
      url: `/${n}`,
      datePublished: "2024-03-01",
      author: { name: "Ann" },
    }));
    const expected = [1, 2].map((n) => ({
      title: `Post ${n}`,
      link: `${SITE}/${n}`,
      date: "2024-03-01",
      author: "Ann",
    }));
    expect(itemsOf({ "@type": "Blog", blogPost })).toEqual(expected);
    expect(itemsOf(...blogPost)).toEqual(expected);
  });

  test("lose a trailing comma, but none inside a string", () => {
    const post = (n: number) => `{"@type": "Article", "headline": "Arrays [1, ] and \\"{a,}\\"", "url": "/${n}", }`;
    expect(itemsOf(`[${post(1)}, ${post(2)},\n]`).map(({ title }) => title)).toEqual(
      Array(2).fill('Arrays [1, ] and "{a,}"'),
    );
  });

  test("are never breadcrumbs, or the one article of a page", () => {
    expect(itemsOf(crumbs, { "@type": "Article", headline: "The tide", url: "/tide" })).toEqual([]);
  });
});
