import fc from "fast-check";
import { expect, test } from "vitest";
import { buildTable } from "../src/definition/table.ts";
import { holesOf } from "../src/extract/inspect/holes.ts";
import { parseFragment } from "../src/html/parse.ts";
import { elementsIn } from "../src/html/tree.ts";
import { scrapeToRss } from "../src/index.ts";
import { refine } from "../src/rules/index.ts";
import { itemsOf } from "./support/home.ts";
import { mailOf } from "./support/mail.ts";
import { seeded } from "./support/seeded.ts";
import { watchedSite } from "./support/watched-site.ts";

const soupOf = (pieces) =>
  fc
    .array(
      fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 8 }, fc.string({ unit: "binary", maxLength: 4 })),
      { maxLength: 60, size: "max" },
    )
    .map((parts) => parts.join(""));

const TAGS =
  "p div li ul a b table tr td pre h2 script style svg math noscript template textarea select iframe details mtext form title".split(
    " ",
  );
const html = soupOf([
  ...TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag} onclick=x() `]),
  ...[
    '<a href="/a">',
    '<a href="javascript:x()">',
    '<a href=" JaVa\tscript&colon;x()">',
    "<img src=x onerror=x()>",
    '<img alt="',
    '<iframe src="javascript:x()">',
    "<video poster=javascript:x()>",
  ],
  ...[
    "<",
    ">",
    '"',
    "<!--",
    "-->",
    "]]>",
    "<![CDATA[",
    "&lt;script&gt;",
    "&#0;",
    "&#xd800;",
    "$a$",
    "word ",
    "script ",
    "2024-03-05",
    "\n",
  ],
]);

test("any bytes as a page give a well-formed feed or a clear error", async () => {
  const start = fc.constantFrom(
    "",
    "",
    "<rss><channel><item>",
    '<feed><entry><content type="xhtml">',
    '{"a":[{"title":"',
  );
  const page = fc.oneof(
    fc.uint8Array({ maxLength: 300 }),
    fc.tuple(start, html).map((parts) => parts.join("")),
  );
  const definition = fc.constantFrom(
    "",
    '<item css="li, p"/>',
    '<item start="&lt;"><cut css="b"/><field name="x" xpath="//a/@href"/></item>',
    '<cut regex="word"/><item like="&lt;p>$title$"/>',
  );
  const property = fc.asyncProperty(page, definition, async (page, definition) => {
    const result = await scrapeToRss({ page, url: "https://example.org/" }, { definition }).catch((error) => error);
    if (result instanceof Error) expect(result.message).toMatch(/^input: (?:Its?|The|No) .*\.$/);
    else expect(itemsOf(result).length).toBeGreaterThan(0);
  });
  await fc.assert(property, seeded(150));
});

test("any bytes as a mail give a well-formed feed with an item", async () => {
  const headers = soupOf([
    "From: ",
    "Subject: ",
    "Date: ",
    "To: ",
    "a@b.example",
    "=?x?b?",
    "Content-Type: ",
    "text/html",
    "multipart/mixed; boundary=b",
    "; charset=x",
    "\r\n",
    "\r\n\r\n",
    "--b",
    "Fwd: ",
  ]);
  const mail = fc.oneof(
    fc.uint8Array({ maxLength: 300 }),
    headers,
    html.map((body) => mailOf({ html: body })),
    html.map((text) => mailOf({ text })),
  );
  const property = fc.asyncProperty(
    mail,
    fc.constantFrom("", '<item auto="true"/>', '<item css="p"/>'),
    async (mail, definition) => {
      expect(itemsOf(await scrapeToRss({ mail }, { definition })).length).toBeGreaterThan(0);
    },
  );
  await fc.assert(property, seeded(80));
});

test("cleaned HTML holds no script, handler or javascript: link, also after highlighting and folding", () => {
  const place = { file: "", line: 1, column: 1 };
  const property = fc.property(
    html,
    fc.option(fc.subarray(TAGS), { nil: undefined, freq: 2 }),
    fc.nat(40),
    (description, keepTags, foldAfter) => {
      const rules = {
        includes: [],
        excludes: [],
        scripts: [],
        keepTags,
        foldAfter,
        keywords: [
          { place, phrase: "script" },
          { place, regex: { source: '[<&"]\\w*', flags: "" } },
        ],
      };
      const cleaned = refine({ fields: { description: `<p>Kept</p>${description}` } }, { rules }).shown.description;
      expect(cleaned.replace(/<[^>]*>/g, "")).toMatch(/K.*t/s);
      for (const { name, attribs } of elementsIn(parseFragment(cleaned))) {
        expect(name).not.toMatch(/^(?:script|style|iframe|svg|math|form|noscript|template)$/);
        expect(Object.keys(attribs).join(" ")).not.toMatch(/\bon|style/);
        for (const url of [attribs.href, attribs.src, attribs.poster])
          expect(URL.parse(url ?? "", "https://example.org/")?.protocol).not.toBe("javascript:");
      }
    },
  );
  fc.assert(property, seeded(400));
});

test("reordering or repeating a page's items makes nothing new", async () => {
  const post = fc.record({
    title: fc.constantFrom("Alpha", "Beta", "Gamma"),
    link: fc.constantFrom("", "/", "/a", "/b", "/b#c"),
    date: fc.constantFrom(undefined, "2024-03-05", "2024-04-06"),
    text: fc.constantFrom("", "Text"),
    id: fc.constantFrom(undefined, undefined, 1, 2),
  });
  const withIdsOnce = fc.uniqueArray(post, { minLength: 1, maxLength: 6, selector: (each) => each.id ?? each });
  const pages = withIdsOnce.chain((posts) =>
    fc.tuple(fc.constant(posts), fc.shuffledSubarray([...posts, ...posts], { minLength: posts.length * 2 })),
  );
  const property = fc.asyncProperty(pages, async ([posts, shuffled]) => {
    const { show, guids } = await watchedSite({
      body: '<item css="li"><field name="id" attribute="data-id"/><field name="date" css="time"/></item>',
    });
    await show(posts);
    const before = guids();
    expect(before).not.toEqual([]);
    await show(shuffled);
    expect(guids()).toEqual(before);
  });
  await fc.assert(property, seeded(25));
});

test("every mistake in a config file has a place", () => {
  const pieces = [
    "<feeds>",
    "</feeds>",
    '<feed id="f">',
    "</feed>",
    '<web url="http://a/"',
    "<item",
    "</item>",
    "<mail",
    "<server",
    "<mailbox",
    "<regex>",
    "</regex>",
    "<constructor",
    "<__proto__",
  ];
  const attributes = [
    "css",
    "regex",
    "xpath",
    "json",
    "schedule",
    "timezone",
    "url",
    "port",
    "host",
    "toString",
    "__proto__",
  ].map((name) => ` ${name}="`);
  const soup = soupOf([
    ...pieces,
    ...attributes,
    '"',
    "/>",
    ">",
    "&",
    "&#0;",
    "<![CDATA[",
    "]]>",
    "<!--",
    "<!DOCTYPE a [",
    "${",
    "}",
    "* ",
    "(",
    "\n",
  ]);
  const valued = fc.tuple(
    fc.constantFrom("feed", "item", "web", "server", "constructor"),
    fc.constantFrom(...attributes),
    soupOf(["* ", "(", "[", "$", "/", "1", "http://", "$\x7btoString}"]),
  );
  const inPlace = valued.map(
    ([name, attribute, value]) =>
      `<feeds><feed id="f"><web url="http://a/"/><${name}${attribute}${value}"/></feed><${name}${attribute}${value}"/></feeds>`,
  );
  const property = fc.property(
    fc.oneof(
      soup,
      soup.map((text) => `<feeds>${text}</feeds>`),
      inPlace,
    ),
    (text) => {
      for (const { place, message } of buildTable([{ name: "a.xml", folder: ".", text }], {}).mistakes) {
        expect(text.split("\n")[place.line - 1].length + 1).toBeGreaterThanOrEqual(place.column);
        expect(message).not.toMatch(/undefined|Cannot read|not a function/);
      }
    },
  );
  fc.assert(property, seeded(400));
});

test("like gives the holes of the rows that fit its example, however they are spelt, and of no others", () => {
  const words = fc.stringMatching(/^[a-z]{1,8}( [a-z]{1,8}){0,2}$/);
  const row = fc.record({
    title: words,
    link: fc.stringMatching(/^\/[a-z]{1,8}$/),
    tag: fc.constantFrom("div", "DIV", "section"),
    classes: fc.constantFrom("row", "new row", "rows", ""),
    quote: fc.constantFrom('"', "'", ""),
    between: fc.constantFrom("", "\n  ", "<img src=x>", "<i>new</i>"),
    isInOrder: fc.boolean(),
  });
  const write = ({ title, link, tag, classes, quote, between, isInOrder }) => {
    const children = [`<a rel=x href=${quote}${link}${quote}>${title.replace(/^\w+/, "<em>$&</em>")}</a>`, "<b></b>"];
    return `<${tag} class="${classes}">${(isInOrder ? children : children.reverse()).join(between)}</${tag}>`;
  };
  const property = fc.property(fc.array(row), (rows) => {
    const fitting = rows.filter(
      ({ tag, classes, isInOrder }) => tag !== "section" && classes.split(" ").includes("row") && isInOrder,
    );
    const text = rows.map(write).join("");
    expect(holesOf({ kind: "html", text }, '<div class="row"><a href="$link$">$title$</a><b></b></div>')).toEqual(
      fitting.map(({ link, title }) => ({ link, title })),
    );
  });
  fc.assert(property, seeded(200));
});

test("like takes any example on any page, and fills no hole that the example lacks", () => {
  const property = fc.property(html, html, (text, example) => {
    const names = holesOf({ kind: "html", text }, example).flatMap(Object.keys);
    expect(names.filter((name) => !example.includes(`$${name}$`))).toEqual([]);
  });
  fc.assert(property, seeded(200));
});
