/** `<each>`, `$today$`, and what a field can do to its text. */
import { describe, expect, test } from "vitest";
import { idsIn } from "../../src/definition/ids.ts";
import { buildTable } from "../../src/definition/table.ts";
import { formatMistake } from "../../src/model/place.ts";
import { setClock } from "../support/home.ts";
import { watchedSite } from "../support/watched-site.ts";
import { answer } from "../support/web.ts";

const tableOf = (xml) => buildTable([{ name: "a.xml", folder: ".", text: `<feeds>${xml}</feeds>` }], { KEY: "k/1" });
const feedWith = (value, inside) => tableOf(`<each><with v='${value}'/><feed id="f">${inside}</feed></each>`).feeds[0];
const WEB = '<web url="https://example.org/"/>';

test("the ids of a file are those of its feeds, and not of its mailboxes", () => {
  const text = `<feeds><mailbox id="m"/><each><with v="a"/><feed id="f-$v$">${WEB}</feed></each></feeds>`;
  expect([...idsIn([{ text }])]).toContain("f-a");
  expect([...idsIn([{ text }])]).not.toContain("m");
});

describe("a value stays text", () => {
  test.each([
    ["a/b?c#d e", "https://example.org/$v$/x", "https://example.org/a/b%3Fc%23d%20e/x"],
    ["a&amp;b=/", "https://example.org/?q=$v$", "https://example.org/?q=a%26b%3D%2F"],
    ["example.org:81", "https://$v$/", "https://example.org:81/"],
    ["https://example.org/?a=1", "$v$", "https://example.org/?a=1"],
    ["https://example.org/a", "$v$/b", "https://example.org/a/b"],
    [`\${KEY}`, "https://example.org/$v$", "https://example.org/k/1"],
  ])("%s in %s", (value, url, expected) => {
    expect(feedWith(value, `<web url="${url}"/>`).sources[0].url).toBe(expected);
  });

  test.each([
    ["$v$ > a", String.raw`li\,\ p > a`],
    ["$v$", "li, p"],
  ])("in the selector %s, unless it is all of it", (css, selector) => {
    expect(feedWith("li, p", `${WEB}<item css="${css}"/>`).sources[0].patterns[0].matcher.selector).toBe(selector);
  });

  test("in a body, a regex, a selector and a template", () => {
    const inside = `<web url="https://example.org/" body='{"q": "$v$"}'/><item css="[title='$v$']"><field name="description" value="$v$"/></item><include regex="^$v$$"/>`;
    const { sources, rules } = feedWith('C++ "&lt;$x$', inside);
    const [{ body, patterns }] = sources;
    expect(JSON.parse(body)).toEqual({ q: 'C++ "<$x$' });
    expect(new RegExp(rules.includes[0][0].regex.source).test('C++ "<$x$')).toBe(true);
    expect(patterns[0].matcher.selector).toBe(String.raw`[title='C\+\+\ \"\<\$x\$']`);
    expect(patterns[0].children[0].value).toBe("C++ &quot;&lt;$$x$$");
  });
});

test.each([
  [
    `<each><with a="1" b="x"/>\n<with a="2"/>\n<feed id="f$a$" title="$b$">${WEB}</feed></each>`,
    /^a.xml:3.*fills \$b\$.*<with> at line 2\./,
    1,
  ],
  [`<each><with name="1"/><feed id="f" title="$nmae$">${WEB}</feed></each>`, /Did you mean "name"/, 0],
  [`<each><with a=""/><feed id="f">${WEB}<exclude regex="x|$a$"/></feed></each>`, /cannot stand for/, 0],
  [`<each><with a="1"/><with a="2"/><feed id="f$a$" keep="x">${WEB}</feed></each>`, /line 1, and 1 more/, 0],
  ['<each><with a="../x"/><feed id="f"><web url="https://example.org/a/$a$"/></feed></each>', /cannot stand for/, 0],
  [`<each><feed id="f">${WEB}</feed></each>`, /at least one row/, 0],
  [`<each><with a="1"/>${WEB}</each>`, /holds <with> and <feed>/, 0],
  ['<feed id="f"><web url="https://example.org/?d=$tomorrow$"/></feed>', /Nothing fills \$tomorrow\$/, 0],
  ['<feed id="f"><web url="https://example.org/?d=$today:YYYY$"/></feed>', /Luxon/, 0],
  [`<feed id="f">${WEB}<field name="title"><replace regex="(a)" with="$1"/></field></feed>`, /Name the group/, 0],
  [
    `<feed id="f">${WEB}<field name="title"><replace regex="a" with="$titel$"/></field></feed>`,
    /Did you mean "title"/,
    0,
  ],
  [`<feed id="f">${WEB}<field name="title" format="markdown"/></feed>`, /Only a description/, 0],
  [`<feed id="f">${WEB}<notify url="https://example.org/" body="{text: $title$}"/></feed>`, /but is not valid/, 0],
  [`<feed id="f">${WEB}<notify url="https://example.org/" body="text=$titel$"/></feed>`, /Did you mean "title"/, 0],
])("%s is one mistake", (xml, message, sound) => {
  const { mistakes, feeds } = tableOf(xml);
  expect([mistakes.map(formatMistake), feeds.length]).toEqual([[expect.stringMatching(message)], sound]);
});

test("the dollars in a form's field names are no holes", () => {
  expect(tableOf('<feed id="f"><web url="https://example.org/" body="ctl00$Main$go=1"/></feed>').mistakes).toEqual([]);
});

test("$today$ is the day in the feed's zone, and the source stays the same", async () => {
  const { site, home } = await watchedSite();
  site.pages["*"] = '<li><a href="/1">One</a>';
  home.define(
    `<feed id="f" timezone="Asia/Tokyo"><web url="${site.url}/d?a=$today-7$&amp;b=$today:d MMM$" body='{"to": "$today+1:dd.MM.$"}'/><item css="li"/></feed>`,
  );
  for (const day of ["04", "05"]) {
    setClock(`2024-03-${day}T20:00Z`);
    await home.refresh();
  }
  expect(site.requests.at(-1)).toMatchObject({ path: "/d?a=2024-02-28&b=6%20Mar", body: '{"to": "07.03."}' });
  expect(home.titles()).toEqual(["One"]);
});

test.each([
  [
    '<field name="title"><replace regex="(?&lt;n>\\d+)" with="no. $n$"/><replace regex="^Issue "/></field>',
    { title: "no. 7" },
  ],
  ['<field name="title" json="$.tags" join=" + "><replace regex="^" with="#"/></field>', { title: "#a + #b" }],
  [
    '<field name="description" json="$.text" format="markdown"/>',
    { description: "<p><em>Hi</em> <code>&lt;b&gt;</code></p>" },
  ],
  [
    '<field name="description" value="x"><replace regex="x" with="$tag$"/></field>',
    { description: expect.stringContaining("&lt;i&gt;") },
  ],
])("%s", async (field, expected) => {
  const { serve, home } = await watchedSite({ body: `<item json="$"><field name="tag" json="$.tag"/>${field}</item>` });
  const text = "*Hi* `<b>`\n\n<script>alert(1)</script>";
  await serve(answer(200, {}, JSON.stringify({ title: "Issue 7", tags: ["a", "b"], tag: "<i>", text })));
  expect(home.items()).toMatchObject([expected]);
});

test("of two rows that give one id, neither gets it", () => {
  const { feeds, mistakes } = tableOf(`<each><with p="C++"/>\n<with p="C"/><feed id="$p$">${WEB}</feed></each>`);
  expect([feeds, mistakes[0].message]).toEqual([[], expect.stringContaining('lines 1 and 2 both give the id "c"')]);
});

test("the same words without a link are an item for each row", async () => {
  const { site, home } = await watchedSite();
  site.pages["*"] = "<li>Closed today</li><li>Open on Monday</li>";
  home.define(
    `<feed id="f"><each><with category="ash"/><with category="elm"/><web url="${site.url}/$category$"/></each><item css="li"/></feed>`,
  );
  await home.refresh();
  expect(
    home
      .items()
      .flatMap(({ categories }) => categories)
      .sort(),
  ).toEqual(["ash", "ash", "elm", "elm"]);
});
