import { describe, expect, test } from "vitest";
import { extractArticle } from "../../src/extract/article.ts";
import { contentOf } from "../../src/extract/content.ts";
import { describe as store } from "../../src/html/describe.ts";
import { parseFragment } from "../../src/html/parse.ts";
import { scrape } from "../../src/index.ts";
import { cleanPage } from "../../src/rules/index.ts";
import { mailOf } from "../support/mail.ts";

const url = "https://example.org/";
const PROSE =
  "<p>The tide tables for the coming year were worked out again, and they differ a little from the old ones.</p>";
const first = async (input, definition = "") => (await scrape(input, { definition }))[0];

const WAYS = {
  page: async (html, rules = "") =>
    (await first({ page: `<article><h2>Tides</h2>${html}</article>`, url }, `<item css="article"/>${rules}`))
      .description,
  feed: async (html, rules = "") => {
    const page = `<rss><channel><item><title>Tides</title><description><![CDATA[${html}]]></description></item></channel></rss>`;
    return (await first({ page, url }, rules)).description;
  },
  mail: async (html, rules = "") => (await first({ mail: mailOf({ html }) }, rules)).description,
  follow: async (html) => {
    const text = `<html><body><article><h1>Tides</h1>${PROSE.repeat(3)}${html}${PROSE.repeat(3)}</article>`;
    const pattern = { kind: "follow" as const, place: { file: "a.xml", line: 1, column: 1 }, children: [] };
    const instructions = { timezone: "UTC", now: 0, secrets: [] as never };
    const { fields } = extractArticle({ kind: "html", text, url }, { url, pattern }, { title: "Tides" }, instructions);
    return cleanPage(fields.description ?? "");
  },
};

const HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>";
const KATEX = `<span class="katex"><span class="katex-mathml"><math><semantics>${HALF}<annotation encoding="application/x-tex">\\frac12</annotation></semantics></math></span><span class="katex-html" aria-hidden="true"><span>2</span><span>1</span></span></span>`;
const sentence = (middle) => `<p>The water stands at ${middle} of its usual height in the spring of every year.</p>`;
const CHART = '<svg width="600" height="300"><title>Height by month</title><text>Jan</text></svg>';

describe.each(Object.entries(WAYS))("in a description from a %s", (_, read) => {
  test.each([
    ["MathML", `<math>${HALF}</math>`],
    ["KaTeX", KATEX],
    [
      "MathJax 3",
      `<mjx-container class="MathJax"><mjx-math aria-hidden="true">12</mjx-math><mjx-assistive-mml><math>${HALF}</math></mjx-assistive-mml></mjx-container>`,
    ],
    [
      "MathJax 2",
      `<span class="MathJax_Preview">half</span><span class="MathJax"><nobr aria-hidden="true">12</nobr><span><math>${HALF}</math></span></span><script type="math/tex">\\frac12</script>`,
    ],
    ["MathJax 2 before it ran", '<span class="MathJax_Preview">half</span><script type="math/tex">1/2</script>'],
  ])("%s gives its formula once", async (_, html) => {
    expect(await read(sentence(html))).toContain(sentence("1/2"));
  });

  test("direction and language outlive their element", async () => {
    const html = await read(
      `<div dir="rtl" lang="he">${sentence("גאות")}</div>${sentence('<font lang="fr">la moitié</font>')}`,
    );
    expect(html).toContain('<p dir="rtl" lang="he">The water');
    expect(html).toContain('at <span lang="fr">la moitié</span> of');
  });

  test.each([
    [CHART, "<p>Height by month</p>"],
    ['<canvas aria-label="Height by month"></canvas>', "<p>Height by month</p>"],
    [
      '<object width="400" height="300"><param name="movie" value="https://example.org/v"></object>',
      '<a href="https://example.org/v">',
    ],
    [
      '<embed width="400" src="https://example.org/v" title="The flood">',
      '<a href="https://example.org/v">The flood</a>',
    ],
    [
      '<iframe width="400" src="https://example.org/v" title="The flood"></iframe>',
      '<a href="https://example.org/v">The flood</a>',
    ],
  ])("%s leaves its title or link", async (html, left) => {
    expect(await read(`${PROSE}<div>${html}</div>${PROSE}`)).toContain(left);
  });

  test.each([
    '<svg width="16" height="16"><title>Gone</title></svg>',
    '<svg viewBox="0 0 24 24" aria-label="Gone"></svg>',
    '<svg viewBox="0 0 448 512"><title>Gone</title><path d="M0 0"/></svg>',
    '<canvas class="icon" title="Gone"></canvas>',
    '<iframe width="1" height="1" src="https://example.org/Gone"></iframe>',
    '<object width="400" data="javascript:Gone()"></object>',
  ])("%s leaves nothing", async (html) => {
    expect(await read(sentence(html))).not.toContain("Gone");
  });
});

test.each([
  ["<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>", "(a+b)/2"],
  ["<msup><mi>e</mi><mrow><mi>k</mi><mi>t</mi></mrow></msup>", "e^(kt)"],
  [`<mn>3</mn>${HALF}`, "3(1/2)"],
  [`${HALF}<mi>x</mi><mo>=</mo>${HALF}`, "(1/2)x=1/2"],
  ["<msup><mi>x</mi><mn>2</mn></msup><mi>y</mi>", "x^2 y"],
  ["<mi>sin</mi><mo>&#x2061;</mo><mi>x</mi>", "sin x"],
  ["<msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt>", "√(x+1)"],
  ["<mroot><mi>x</mi><mn>3</mn></mroot>", "x^(1/3)"],
  ["<munderover><mo>∑</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow><mi>n</mi></munderover><mi>i</mi>", "∑_(i=1)^n i"],
  ['<mfenced open="[" close="]" separators=";"><mn>1</mn><mn>2</mn></mfenced>', "[1;2]"],
  [
    "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr><mtr><mtd><mn>3</mn></mtd><mtd><mn>4</mn></mtd></mtr></mtable>",
    "1, 2; 3, 4",
  ],
  ["<mtext>&lt;script&gt;</mtext>", "&lt;script&gt;"],
])("%s reads as %s", async (math, text) => {
  expect(await WAYS.feed(`<p><math>${math}</math></p>`)).toBe(`<p>${text}</p>`);
});

test("a named title has its formula once", async () => {
  const item = await first(
    { page: `<li><h2>Why ${KATEX} wins</h2>` },
    '<item css="li"><field name="title" css="h2"/></item>',
  );
  expect(item.title).toBe("Why 1/2 wins");
});

test.each([
  [
    "p a",
    '<video><source src="https://example.org/v.mp4">No player</video>',
    '<p><a href="https://example.org/v.mp4">https://example.org/v.mp4</a></p>',
  ],
  [
    "p video",
    '<video><source src="https://example.org/v.mp4"></video>',
    '<p><video controls="" src="https://example.org/v.mp4"></video></p>',
  ],
  ["", '<iframe src="https://example.org/v" title="The flood"></iframe>', "The flood"],
  ["p", "10<sup>-3</sup>", "<p>10⁻³</p>"],
])('under keep="%s", %s keeps its meaning', async (keep, html, cleaned) => {
  expect(await WAYS.feed(`<p>${html}</p>`, `<clean keep="${keep}"/>`)).toBe(cleaned);
});

test.each(['css="li"', 'start="&lt;li"'])("an item found by %s has its page's direction", async (matcher) => {
  const page = `<html dir="rtl" lang="ar"><ul><li><h2>Tides</h2>${PROSE}</li></ul>`;
  expect((await first({ page }, `<item ${matcher}/>`)).description).toMatch(/^<p dir="rtl">The tide/);
});

test("what is kept for cleaning is in no key", () => {
  const keys = (html) =>
    contentOf({ description: store(parseFragment(html), url) }, { isTitleInferred: true }, { timezone: "UTC", now: 0 });
  expect(keys(`<p>a${CHART}b<script type="math/tex">x</script></p>`)).toEqual(keys("<p>ab</p>"));
  expect(keys(`<p>a ${KATEX}</p>`).words).toBe("a 1 2 frac12 2 1\n");
});

test.each([
  '<svg width="600"><title>For reader@example.net</title></svg>',
  '<iframe src="https://example.org/count/reader"></iframe>',
  '<video src="https://example.org/v?email=reader@example.net"></video>',
  '<span lang="en">reader@</span><span lang="fr">example.net</span>',
  "<math><mi>reader</mi><mo>@</mo><mi>example.net</mi></math>",
  '<span lang="en-reader">x</span>',
])("a mail does not give its reader away by %s", async (html) => {
  expect(await WAYS.mail(sentence(html))).not.toContain("reader");
});

test("a title's formula is in the keys as its bare characters", () => {
  const description = `<h2>Why <math>${HALF}</math> wins</h2>`;
  const keys = (title) => contentOf({ title, description }, { isTitleInferred: false }, { timezone: "UTC", now: 0 });
  expect(keys("Why 1/2 wins")).toEqual(keys("Why 12 wins"));
});

test("an inferred title has its formula once, and the description does not repeat it", async () => {
  const item = await first({ page: `<li><h2>Why ${KATEX} wins</h2>${PROSE}` }, '<item css="li"/>');
  expect(item).toMatchObject({ title: "Why 1/2 wins", description: PROSE });
});

test.each(["", 'src="about:blank"'])("a player that loads late leaves its link (%s)", async (src) => {
  const page = `<li><h2>Flood</h2>${PROSE}<iframe ${src} data-src="https://example.org/v"></iframe>`;
  expect((await first({ page }, '<item css="li"/>')).description).toContain('href="https://example.org/v"');
});
