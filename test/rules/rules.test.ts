import { describe, expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { makeHome } from "../support/home.ts";
import { listOf } from "../support/web.ts";

async function refined(html, rules = "", title = "Title") {
  const definition = `<item css="body"><field name="title" value="${title}"/><field name="image" value=""/></item>${rules}`;
  return (await scrape({ page: `<body>${html}</body>`, url: "https://example.org/" }, { definition }))[0];
}

describe("include and exclude", () => {
  const page = listOf(
    { title: "Rust 2.0", text: "It’s <b>very</b> fast" },
    { title: "Go (new)", text: '<a href="/rust">simple</a>' },
    "Zig",
  );
  test.each([
    ["<include>RUST</include>", ["Rust 2.0"]],
    ["<include>rust</include><include>zig</include>", ["Rust 2.0", "Zig"]],
    ["<include>it's very fast</include>", ["Rust 2.0"]],
    ["<exclude>(new)</exclude>", ["Rust 2.0", "Zig"]],
    ["<include>rust</include><exclude>fast</exclude>", []],
    ['<exclude regex="\\d\\.\\d"/>', ["Go (new)", "Zig"]],
    ['<include field="title">fast</include>', []],
    ['<include field="link">posts/zig</include>', ["Zig"]],
  ])("%s", async (rules, titles) => {
    expect((await scrape({ page }, { definition: `<item css="li"/>${rules}` })).map(({ title }) => title)).toEqual(
      titles,
    );
  });

  test.each([
    ["ads", "New roads", false],
    ["ads", "No ADS here", true],
    ["ad", "(Advert)", true],
    ["ads", "top-ads", true],
    ["ads", "❤️ads", true],
    ["50 off", "150 off", false],
    ["ller", "Müller", false],
    ["ller", "Mx\u0308ller", false],
    ["кот", "Скот", false],
    ["ताब", "किताब", false],
    ["광고", "관광고", false],
    ["광고", "새 광고는", true],
    ["广告", "这是广告", true],
    ["セール", "夏のスーパーセール", true],
    ["โฆษณา", "นี่คือโฆษณา", true],
    ["pr", "ニュースーPR", true],
    ["广告", "app广告", true],
    ["[ad]", "News[ad]", true],
    ["#ad", "news#ad", true],
    ["c++ (a|b)", "c++ (a|b)", true],
  ])("excluding %s drops %s: %s", async (phrase, title, isDropped) => {
    expect((await refined("x", `<exclude>${phrase}</exclude>`, title)) === undefined).toBe(isDropped);
    expect((await refined("x", `<include>${phrase}</include>`, title)).title).toBe(title);
  });

  test("a label that touches the one before it begins a word", async () => {
    const html = '<span class="tag">News</span><span class="tag">Sponsored</span>';
    expect(await refined(html, "<exclude>sponsored</exclude>")).toBeUndefined();
  });

  test("a merge excludes from the start of a word too", async () => {
    const feeds =
      '<feed id="f"><file path="p.html"/><item css="li"/></feed><feed id="m"><merge/><exclude>ads</exclude></feed>';
    const home = makeHome(feeds, { "config/p.html": listOf("Roads", "Ads") });
    await home.refresh();
    await home.refresh();
    expect(home.titles("m")).toEqual(["Roads"]);
  });

  test("the file's includes and the feed's must both admit", async () => {
    const feed = '<feed id="f"><file path="p.html"/><item css="li"/><include>go</include><include>zig</include></feed>';
    const home = makeHome(`<include>rust</include><include>zig</include>${feed}`, { "config/p.html": page });
    await home.refresh();
    expect(home.titles()).toEqual(["Zig"]);
  });
});

describe("keyword", () => {
  const marked = (text) => `<mark><strong>${text}</strong></mark>`;
  test.each([
    ["go", "Go, gopher, ago", `<p>${marked("Go")}, gopher, ago</p>`],
    ["C++", "I like C++.", `<p>I like ${marked("C++")}.</p>`],
    ["café", "cafés, CAFÉ", `<p>cafés, ${marked("CAFÉ")}</p>`],
    ["数据", "新数据库", `<p>新${marked("数据")}库</p>`],
    ["big cat", "<b>big</b>\ncat", `<p><b>${marked("big")}</b>${marked(" cat")}</p>`],
    ["amp", "a &amp; amp", `<p>a &amp; ${marked("amp")}</p>`],
    [
      "go",
      '<a href="/go" title="go">https://x.example/go</a> go',
      `<p><a href="https://example.org/go" title="go">https://x.example/go</a> ${marked("go")}</p>`,
    ],
  ])("%s in %j", async (word, html, description) => {
    expect(await refined(html, `<keyword>${word}</keyword>`)).toMatchObject({ description, category: [word] });
  });

  test("a flag stands once before the title, which stays text", async () => {
    const item = await refined(
      "CVE-1",
      '<keyword flag="★">sql</keyword><keyword flag="★" regex="CVE-\\d"/><keyword flag="!">absent</keyword>',
      "SQL",
    );
    expect(item).toMatchObject({ title: "★ SQL", category: ["sql", "CVE-1"] });
  });
});

describe("clean", () => {
  test.each([
    ['<p onclick="x()" style="color:red" class="a">a<script>b</script><style>c</style></p>', "<p>a</p>"],
    ['<a href=" java\nscript:x()">a</a><a href="data:text/html,x">b</a>', "<p>a b</p>"],
    [
      'a<span hidden>b</span><i style="DISPLAY: none">c</i><div style="max-height:0;overflow:hidden">d</div>',
      "<p>a</p>",
    ],
    ["<div>a</div><div>b<div>c</div>d</div>", "<p>a</p><p>b</p><p>c</p><p>d</p>"],
    ['<a href="/x"><h2>a</h2>b</a>', '<a href="https://example.org/x"><h2>a</h2><p>b</p></a>'],
    ["<pre>a\n  b</pre>", "<pre>a\n  b</pre>"],
    ["<ul><li><p>a</p><p>b</p></li><li> </li></ul>", "<ul><li>a<br>b</li></ul>"],
    [
      `<table>${`<tr><td><a href="/a">a</a><td>${"b".repeat(200)}`.repeat(2)}</table>`,
      `<table><tbody>${`<tr><td><a href="https://example.org/a">a</a></td><td>${"b".repeat(200)}</td></tr>`.repeat(2)}</tbody></table>`,
    ],
    ["<table><tr><td>a<td>b</table>", "<p>a</p><p>b</p>"],
    [
      "<table><tr><th>a<td><tr><td>c<td>d</table>",
      "<table><tbody><tr><th>a</th><td></td></tr><tr><td>c</td><td>d</td></tr></tbody></table>",
    ],
    [
      '<img src="data:image/gif;base64,R0lGOD" data-src="a.png"><noscript><img src="a.png"></noscript><img src="t.gif" width="1">',
      '<p><img src="https://example.org/a.png"></p>',
    ],
    ['<iframe src="/v" title="Video"></iframe>', '<p><a href="https://example.org/v">Video</a></p>'],
    [
      '<!--[if gte mso 9]><xml><o:Words>9</o:Words></xml><![endif]--><xml><w:View>Normal</w:View></xml><p class=MsoNormal><font face=Arial><span style="mso-x:y">a<o:p></o:p></span></font></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>',
      "<p>a</p>",
    ],
  ])("%s", async (html, description) => {
    expect((await refined(html)).description).toBe(description);
  });

  test.each([
    ["h2 b", "<h2>T</h2>a <b>b</b><br>c &lt;d&gt;"],
    ["", "T\na b\nc &lt;d&gt;"],
    ["script p", "<p>T</p><p>a b</p><p>c &lt;d&gt;</p>"],
  ])('keep="%s"', async (keep, description) => {
    expect(
      (await refined("<h2>T</h2><p>a <b>b</b></p><p><i>c</i> &lt;d><script>x</script></p>", `<clean keep="${keep}"/>`))
        .description,
    ).toBe(description);
  });
});

test.each([
  ["<p>one two</p>", "<p>one two</p>"],
  [
    "<p>one <b>two three</b> four</p><p>five</p>",
    "<p>one <b>two</b></p><details><summary>Show more</summary><p><b>three</b> four</p><p>five</p></details>",
  ],
])("fold after 10: %s", async (html, description) => {
  expect((await refined(html, '<fold after="10"/>')).description).toBe(description);
});
