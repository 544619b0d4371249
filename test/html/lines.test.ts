import { expect, test } from "vitest";
import { parsePage } from "../../src/html/parse.ts";
import { styleReader } from "../../src/html/styles.ts";
import { linksIn, textIn } from "../../src/layout/line.ts";
import { mailLines } from "../../src/layout/mail-lines.ts";
import { pageLines } from "../../src/layout/page-lines.ts";
import { layoutOf } from "../../src/layout/walk.ts";

const ofPage = (html, exact = false) => pageLines(layoutOf({ root: parsePage(html) }), exact);

test("a page and a mail give the same words, links, look and place", () => {
  const html = '<h2>Tides</h2><ul><li>High at <a href="https://example.org/noon"><b>noon</b></a></li></ul>';
  for (const lines of [ofPage(html), mailLines([parsePage(html)], styleReader(html))]) {
    expect(lines.map(({ runs }) => textIn(runs))).toEqual(["Tides", "High at noon"]);
    expect(lines).toMatchObject([
      { tag: "h2" },
      { path: [{ name: "ul" }, { name: "li" }], runs: [{}, { marks: ["b"] }] },
    ]);
    expect(lines.flatMap(linksIn)).toMatchObject([{ text: "noon", link: { href: "https://example.org/noon" } }]);
  }
});

test.each([
  ["<p>Open<br><br>daily</p>", ["Open daily"]],
  ["<table><tr><td>Sat</td><td></td><td><p>Open</p><p>late</p></td></tr></table>", ["Sat | | Open late"]],
  ["<p><s>12</s> 9 <button>Buy</button></p>", ["~12~ 9 Buy"]],
  ["<p>Size<select><option>S<option>M</select></p>", ["Size S, M"]],
  ["<p>Shown <span hidden>folded</span> again</p>", ["Shown", "folded", "again"]],
])("the text that watches have stored for %s stays as it is", (html, texts) => {
  expect(ofPage(html, true).map(({ text }) => text)).toEqual(texts);
});
