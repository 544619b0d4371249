import { ChangeSet, Text } from "@codemirror/state";
import { describe, expect, test } from "vitest";
import { feedsWritten } from "../../src/editor/draft.ts";
import { itemAt, setField, setItem, setLessons, setWatch, setWhole } from "../../src/editor/pattern-changes.ts";
import { correctPage } from "../../src/extract/inspect/correct-page.ts";
import { fieldSelector } from "../../src/extract/inspect/field-selector.ts";
import { localUrl } from "../../src/extract/inspect/stylesheet.ts";
import { parsePage } from "../../src/html/parse.ts";
import { select, withSiblingsUntilNext } from "../../src/html/select.ts";
import { textOf } from "../../src/html/text.ts";
import { elementsIn } from "../../src/html/tree.ts";
import { spanOf } from "../../src/patterns/clip.ts";

describe("a click changes the XML as little as it can", () => {
  function changed(inside, change) {
    const [head, tail] = ['<feeds>\n  <feed id="f">\n    <web url="u"/>', "\n  </feed>\n</feeds>"];
    const text = head + inside + tail;
    const changes = ChangeSet.of(change(text, feedsWritten(text)[0]).changes, text.length);
    return changes
      .apply(Text.of(text.split("\n")))
      .toString()
      .slice(head.length, -tail.length);
  }
  const list = (text, feed) => setItem(text, feed, text.indexOf("HERE"), { css: "li", untilNext: false });
  const title = (text, feed) => setField(text, feed, text.indexOf("<item"), "title", 'a[x="y"]');

  test.each([
    [" <!-- why -->\n    <fold/>", ' <!-- why -->\n    <item css="li"/>\n    <fold/>'],
    ["\n    <item  until='next'\n      css='h2' />", '\n    <item\n      css="li" />'],
    ['<item start="(?<a>x)" bounds="none"><!--c--></item>', '<item css="li"><!--c--></item>'],
    ["<item>\n  <like><![CDATA[<b/>]]></like>\n  <follow/>\n</item>", '<item css="li">\n  <follow/>\n</item>'],
    ['<item auto="true"><not>x</not><follow/></item>', '<item css="li"><follow/></item>'],
    ['<item css="a"><item css="HERE"/></item>', '<item css="a"><item css="li"/></item>'],
    ['\n    <field name="id"/>', '\n    <item css="li">\n      <field name="id"/>\n    </item>'],
    ['\n    <section css="x" />', '\n    <section css="x">\n      <item css="li"/>\n    </section>'],
  ])("for a list, in %j", (before, after) => {
    expect(changed(before, list)).toBe(after);
  });

  const field = `<field name="title" css='a[x="y"]'/>`;
  test.each([
    ["", `\n    <item>\n      ${field}\n    </item>`],
    ["\n\t<item></item>", `\n\t<item>\n\t\t${field}\n\t</item>`],
    ["<item><cut/></item>", `<item><cut/>${field}</item>`],
    ['<item><field name="title" regex="x" from="link"/></item>', `<item>${field}</item>`],
  ])("for a field, in %j", (before, after) => {
    expect(changed(before, title)).toBe(after);
  });

  const taught = { examples: [{ title: "A <b> & ]]>\u0001", look: 'a[x="y"]' }], nots: [{ title: "N" }] };
  const teach = (text, feed) => setLessons(text, feed, itemAt(feed, 0), taught);
  const example = `<example look='a[x="y"]'>A &lt;b&gt; &amp; ]]&gt;</example>`;
  const lessons = `\n    <item auto="true">\n      ${example}\n      <not>N</not>\n    </item>`;
  test.each([
    ["", lessons],
    ['\n    <item css="h2" until="next"/>', lessons],
    ['\n    <item auto="true">\n      <not>Gone</not>\n    </item>', lessons],
    ["<item><not> N </not></item>", `<item auto="true"><not> N </not>${example}</item>`],
  ])("for lessons, in %j", (before, after) => {
    expect(changed(before, teach)).toBe(after);
  });

  const whole = (text, feed) => setWhole(text, itemAt(feed, 0));
  test.each([
    ['\n    <item auto="true"><not>N</not></item>', ""],
    ['<item auto="true"><not>N</not><cut css="p"/></item>', '<item><cut css="p"/></item>'],
  ])("for a whole mail, in %j", (before, after) => {
    expect(changed(before, whole)).toBe(after);
  });

  test.each([
    ['<item auto="true"/>', teach, undefined],
    ['<item regex="x"/>', teach, "regex of <item>"],
    ['<item auto="true"/>', whole, undefined],
    ['<item auto="true"><not>N</not><not>M</not></item>', whole, "not of <item>"],
    ['<item css="td"/>', whole, "css of <item>"],
    ['<item css="a" until="next"/>', list, undefined],
    ['<item auto="true"/>', list, undefined],
    ['<item auto="true"/>', setWatch, undefined],
    ['<item auto="true"><not>N</not></item>', setWatch, "list, with its corrections and fields"],
    ['<item css="a"/>', setWatch, "list, with its corrections and fields"],
    ["<item><like>x</like></item>", list, "like of <item>"],
    ['<item regex="x"><field name="title" css="b"/></item>', title, undefined],
    ['<item><field name="title" regex="x" from="link"/></item>', title, "regex, from of <field>"],
  ])("and says what it replaces, unless that is a selector, in %j", (inside, change, replaces) => {
    const text = `<feeds><feed id="f">${inside}</feed></feeds>`;
    expect(change(text, feedsWritten(text)[0]).replaces).toBe(replaces);
  });
});

describe("a field's selector holds for the other items", () => {
  /** What the selector finds in each item, after a click on the element that has `data-click`. */
  function found(name, html, item = "li", untilNext = false) {
    const root = parsePage(html, true);
    const heads = select([root], item);
    const runs = untilNext ? withSiblingsUntilNext(heads) : heads.map((head) => [head]);
    const element = elementsIn([root]).findIndex(({ attribs }) => "data-click" in attribs);
    const members = runs.map((run) => [spanOf(run)]);
    const css = fieldSelector({ document: { kind: "html", text: html }, element, name, members });
    return css && runs.map((run) => textOf(select(run, css).slice(0, 1)));
  }

  test("not by a class that only the clicked one has", () => {
    const html = '<li><i>x</i><h3 class="red" data-click>A</h3><li><h3 class="blue">B</h3><li><h3>C</h3>';
    expect(found("title", html)).toEqual(["A", "B", "C"]);
  });

  test("not by a place that another part takes where this one is missing", () => {
    const [day, by] = [(text) => `<span class="day">${text}</span>`, '<span class="by">Ann</span>'];
    const html = `<li><span class="day" data-click>1</span>${by}<li>${by}<li>${day(3)}${by}<li>${by}<li>${by}`;
    expect(found("date", html)).toEqual(["1", "", "3", "", ""]);
  });

  test("by its position, where nothing else identifies it", () => {
    const html = "<table><tr><td><a>1</a><td><a data-click>A</a><tr><td><a>2</a><td><a>B</a></table>";
    expect(found("title", html, "tr")).toEqual(["A", "B"]);
  });

  test("for the whole title, when one word of it is clicked", () => {
    expect(found("title", "<li><h3>A <b data-click>b</b></h3><li><h3>C</h3>")).toEqual(["A b", "C"]);
  });

  test("and for tomorrow's, which may have another link before the headline", () => {
    const card = (title, mark = "") =>
      `<li><h2><a href="/${title}" ${mark}>${title}</a></h2><p><a href="/ann">Ann</a></p>`;
    const text = card("A", "data-click") + card("B");
    const root = parsePage(text, true);
    const element = elementsIn([root]).findIndex(({ attribs }) => "data-click" in attribs);
    const members = select([root], "li").map((item) => [spanOf([item])]);
    expect(fieldSelector({ document: { kind: "html", text }, element, name: "title", members })).toBe("h2 a");
  });

  test("in items that are runs of siblings", () => {
    const html = "<h2>A</h2><p>a</p><p data-click>1</p><h2>B</h2><p>b</p><p>2</p>";
    expect(found("date", html, "h2", true)).toEqual(["1", "2"]);
  });

  test("and there is none for a link where there is no link", () => {
    expect(found("link", "<li><p data-click>A</p><li><p>B</p>")).toBeUndefined();
  });
});

test("a list's selector says where the list is, even if it is the page's only one", () => {
  const entries = ["Spade", "Rake", "Trowel", "Shears"].map((name) => `<li><a href="/${name}">${name} for sale</a>`);
  const text = `<h1>Tools</h1><aside><ol>${entries.join("")}</ol></aside>`;
  const click = { members: [], correction: "only", target: { at: text.indexOf("Spade for") } };
  const { examples } = correctPage({ document: { kind: "html", text }, taught: { examples: [], nots: [] }, ...click });
  expect(examples).toEqual([{ title: "Spade for sale", look: "aside > ol > li" }]);
});

test("a picture that is known already still shows once a page has named too many", () => {
  const assets = Array.from({ length: 5000 }, (_, number) => `https://example.org/${number}.png`);
  expect(["7.png", "new.png"].map((name) => localUrl(name, "https://example.org/", assets))).toEqual(["7", "data:,"]);
});
