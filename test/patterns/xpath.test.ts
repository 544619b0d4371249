import { expect, test } from "vitest";
import { scrape } from "../../src/index.ts";

const values = async (page, item, xpath, more = "") =>
  (await scrape({ page }, { definition: `<item ${item}>${more}<field name="x" xpath="${xpath}"/></item>` })).map(
    ({ x }) => x,
  );

const PAGE = `<div id="all"><section id="a"><h2>Boats</h2><dl><dt><b>One</b></dt><dd>1</dd><dt><b>Two</b></dt><dd class="k">2</dd></dl></section>
<section id="b"><h2>Nets</h2><dl><dt><b>Three</b></dt><dd>3</dd></dl></section></div>`;

test.each([
  ["following-sibling::dd", "1 2 3"],
  ["following-sibling::dd[1]/text()", "1 2 3"],
  ["./following-sibling::*[position()=1]", "1 2 3"],
  ["following-sibling::dd[last()]", "2 2 3"],
  ["following-sibling::dd[@class='k'][1]", "2 2 -"],
  ["following-sibling::dd[1][@class='k']", "- 2 -"],
  ["(following-sibling::dd)[2]", "2 - -"],
  ["preceding-sibling::dd[1]", "- 1 -"],
  ["preceding::h2[1]", "Boats Boats Nets"],
  ["preceding::section[1]/@id", "- - a"],
  ["following::b[1]", "Two Three -"],
  ["../../h2", "Boats Boats Nets"],
  ["b/../../../@id", "a a b"],
  ["ancestor::section//h2", "Boats Boats Nets"],
  ["ancestor::*[@id][1]/@id", "a a b"],
  ["ancestor::*/@id", "all all all"],
  ["b/ancestor::section/@id", "a a b"],
  ["concat(../../@id, //b, count(preceding-sibling::dt))", "aOne0 aTwo1 bThree0"],
  ["../dt[. != //b]", "Two One -"],
  ["i | ../../h2", "Boats Boats Nets"],
  ["b[ancestor::section/@id='b']", "- - Three"],
  ["string(../../h2 | b)", "Boats Boats Nets"],
  ["preceding-sibling::*[position() &lt; 3]", "- One -"],
  ["following-sibling::dd/..//b[. = 'Two']", "Two Two -"],
  ["//dd", "- - -"],
  ["//h2 | b/following::dd", "- - -"],
])("%s on a field gives %s", async (xpath, expected) => {
  for (const item of ['css="dt"', 'xpath="//dt"', 'regex="&lt;dt>.*?&lt;/dt>"'])
    expect((await values(PAGE, item, xpath)).map((value) => value ?? "-").join(" ")).toBe(expected);
});

test("steps that start inside an item keep to it, and to what its cuts left", async () => {
  const page = "<div><h3>A</h3><h3>B</h3><p>cut</p><h4>b</h4></div>";
  expect(await values(page, 'css="h3" until="next"', "h3/following-sibling::*", '<cut css="p"/>')).toEqual([
    undefined,
    "b",
  ]);
});

test("paths that leave each item of a long list find the right nodes", async () => {
  const page = `<dl>${Array.from({ length: 300 }, (_, at) => `<dt>Lot ${at}</dt><dd><i>${at}</i></dd>`).join("")}</dl>`;
  const paths = {
    a: "following-sibling::dd[1]",
    b: "following-sibling::dd/i",
    c: "string(following::i)",
    d: "preceding-sibling::dt[last()]",
    e: "..//i",
  };
  const fields = Object.entries(paths).map(([name, xpath]) => `<field name="${name}" xpath="${xpath}"/>`);
  const items = await scrape({ page }, { definition: `<item css="dt">${fields.join("")}</item>` });
  expect(items[299]).toMatchObject({ a: "299", b: "299", c: "299", d: "Lot 0", e: "0" });
});

test.each([
  ["normalize-space(a)", "One"],
  ["a[contains(text(), 'Two')]/@href", "b"],
  ["i[. > 5]", "7"],
  ["count(//a) + i[2]", "9"],
  ["(//a | i)[last()]", "7"],
  ["A[2]/@HREF", "b"],
  ["id('x')", "n/a"],
  ["*[lang('de')]", "7"],
  ["o_p", "Word"],
  ["name(*[3])", "o_p"],
])("%s keeps its meaning in XPath 1.0", async (xpath, value) => {
  const page =
    '<li><a href="a"> One </a><a href="b">Two <b>x</b> y</a><o:p>Word</o:p><i id="x">n/a</i><i xml:lang="de-AT">7</i>';
  expect(await values(page, 'css="li"', xpath)).toEqual([value]);
});
