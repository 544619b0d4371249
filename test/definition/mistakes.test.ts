import { describe, expect, test } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { formatMistake } from "../../src/model/place.ts";
import { makeHome } from "../support/home.ts";

const WEB = '<web url="https://example.org/"/>';
const BOX = '<mailbox id="m" host="imap.example.org" user="u" password="p"/>';
const mistakes = (text, files?) => readTable(makeHome(text, files)).mistakes.map(formatMistake);
const inFeed = (text) => `<feed id="f">${WEB}\n${text}</feed>`;
const variable = (name) => `\${${name}}`;

test("a mistake has its file, line, column and a suggestion", () => {
  expect(mistakes(inFeed('    <item selector="li"/>'))).toEqual([
    'config/feeds.xml:3:11  <item> has no attribute "selector". Did you mean "css"?',
  ]);
});

test.each([
  [inFeed("<iten/>"), /:3:1 .*Did you mean "item"/],
  [inFeed('<item css="li"><title css="a"/></item>'), /Did you mean <field name="title">/],
  [inFeed('<item css="li"><enclosure css="a"/></item>'), /Did you mean <field name="enclosure">/],
  [inFeed('<item css="a" flags="i"/>'), /only beside start, end or regex\./],
  [inFeed('<header name="a" value="b"/>'), /It belongs in <web>/],
  [inFeed('<item regex="(a"/>'), /:3:7 .*not a regex: Unterminated group/],
  [inFeed('<item regex="(?P<title>a)"/>'), /\(\?<name>…\)/],
  [inFeed('<item regex="\\Aa"/>'), /Write \^ and \$/],
  [inFeed('<item css="li["/>'), /not a CSS selector/],
  [inFeed('<item xpath="//a[["/>'), /not an XPath/],
  [inFeed('<item json="items"/>'), /not a JSONPath/],
  [inFeed('<item css="a" xpath="//a"/>'), /takes one matcher/],
  [inFeed('<item css="a" bounds="none"/>'), /only beside start or end/],
  [inFeed('<item start="a" bounds="nome"/>'), /Did you mean "none"/],
  [inFeed('<item css="li"/><field name="link" css="a"/>'), /Put it inside/],
  [inFeed('<section css="main"/><item css="a"/>'), /narrows nothing/],
  [inFeed('<field name="date" format="DD/MM/YYYY"/>'), /dd\/MM\/yyyy/],
  [inFeed('<field name="link" css="a/@href"/>'), /attribute=/],
  [`<feed id="f" url="https://example.org/">${WEB}</feed>`, /Put <web url/],
  [`<feed id="f" changes="x">${WEB}<item><follow><field name="x"/></follow></item></feed>`, /only once/],
  [inFeed("<cut/>"), /needs a matcher/],
  [inFeed("<exclude/>"), /either a phrase/],
  [inFeed('<exclude field="titel">a</exclude>'), /Did you mean "title"/],
  [inFeed("<exclude><b>a</b></exclude>"), /CDATA/],
  [inFeed('<script src="gone.js"/>'), /no file .*gone\.js/],
  [inFeed("stray words"), /cannot hold the text "stray words"/],
  [inFeed("<exclude>caf&eacute;</exclude>"), /:3:13 .*Type the character itself/],
  [inFeed('<item css="li">'), /:3:16 .*Missing end tag for element item/],
  [inFeed("<item css=li/>"), /:3:\d+ .*straight quotes/],
  [inFeed("<item css=“li”/>"), /straight quotes/],
  [inFeed(`<item regex='<a href="?a&amp;b">'/>`), /:3:7 .*CDATA/],
  [`<feed id="f" timezone="Toronto">${WEB}</feed>`, /Did you mean "America\/Toronto"/],
  [`<feed id="f" schedule="hourly">${WEB}</feed>`, /not a cron line/],
  [`<feed id="f" schedule="*/90 * * * *">${WEB}</feed>`, /even intervals/],
  [`<feed id="f" schedule="0 9 13 * 5">${WEB}</feed>`, /both a day of the month and a weekday/],
  [`<feed id="f" keep="0">${WEB}</feed>`, /above 0/],
  [`<feed id="f" changes="price">${WEB}</feed>`, /sets the field "price"/],
  [`<feed id="My Feed">${WEB}</feed>`, /not an id/],
  [`<feed id="status">${WEB}</feed>`, /taken/],
  [`<feed>${WEB}</feed>`, /needs the attribute "id"/],
  ['<feed id="f"/>', /needs a source/],
  ['<feed id="f"><web url="example.org"/></feed>', /not a web address/],
  [
    `<feed id="f"><web url="https://example.org/${variable("UNSET_NAME")}"/></feed>`,
    /UNSET_NAME.* is not set.*config\/\.env/,
  ],
  [`<feed id="f">${WEB}</feed>\n<feed id="f">${WEB}</feed>`, /:3:7 .*already at config\/feeds.xml:2/],
  [`${BOX}<feed id="f"><mail mailbox="m"/></feed>`, /whole inbox/],
  [`${BOX}<feed id="f"><mail mailbox="m" folder="inbox"/></feed>`, /whole inbox/],
  [`${BOX}<feed id="f"><mail mailbox="m" from=" "/></feed>`, /is empty/],
  [`${BOX}<feed id="f"><mail mailbox="n" from="a"/></feed>`, /Did you mean "m"/],
  [`${BOX}<server host="0.0.0.0"/><feed id="f"><mail from="a"/></feed>`, /Add token="[0-9a-f]{32}"/],
  [`${BOX}<server url="https://example.org/"/><feed id="f"><mail from="a"/></feed>`, /Add token=/],
  [
    `${BOX}<server url="https://example.org/" token="fifteen-letters"/><feed id="f"><mail from="a"/></feed>`,
    /guessed.*Use token="[0-9a-f]{32}"/,
  ],
  ...[
    '<web url="https://example.org/"><login url="https://example.org/in" user="me" password="p"/></web>',
    '<web url="https://example.org/"><header name="cookie" value="a=b"/></web>',
    '<web url="https://example.org/"><header name="Authorization" value="Bearer b"/></web>',
    '<web url="https://me:p@example.org/"/>',
  ].map((source) => [`<server host="0.0.0.0"/><feed id="f">${source}</feed>`, /Add token=/]),
  ['<mailbox id="m" host="h" user="u"/>', /either password/],
  ["<server/><server/>", /already at/],
  [inFeed('<watch/><item css="li"/>'), /<watch> stands alone/],
  [inFeed('<watch/><cut css="p"/>'), /Put it inside/],
  [inFeed('<watch css="b"/><include field="price" below="4"/>'), /sets the field "price"/],
  [`${BOX}<feed id="f"><mail from="a"/><watch/></feed>`, /never changes/],
  ['<feed id="f"><web url="https://example.org/" pages="2"/><watch/></feed>', /reads one page/],
  [inFeed('<include field="title" above="50" below="40"/>'), /write two <include>/],
  [inFeed('<include below="4"/>'), /Name it, as in field="price"/],
  [inFeed('<include field="title" below="cheap"/>'), /not a number/],
  [inFeed('<include field="title" below="4">cheap</include>'), /either words or a limit/],
  [`${inFeed("")}\n<feed id="m"><merge feeds="ff"/></feed>`, /:4:21 .*no feed "ff" to merge. Did you mean "f"/],
  ['<feed id="m"><merge feeds="m"/></feed>', /:2:21 .*m → m/],
  ['<feed id="m"><merge/><merge/></feed>', /two <merge>/],
  ['<feed id="m"><merge/><item css="li"/></feed>', /takes items as they are/],
  ['<everywhere><fold after="9"/></everywhere><everywhere><fold after="8"/></everywhere>', /<fold> is already at/],
  [inFeed('<notify url="ntfy.example/secret"/>'), /url="…" is not a web address/],
  [inFeed('<notify url="https://example.org/" format="slak"/>'), /Did you mean "slack"/],
])("%s", (text, expected) => {
  expect(mistakes(text)).toEqual([expect.stringMatching(expected)]);
});

test("each merge of a circle is named", () => {
  expect(mistakes('<feed id="a"><merge feeds="b"/></feed><feed id="b"><merge feeds="a"/></feed>')).toEqual([
    expect.stringContaining("a → b → a"),
    expect.stringContaining("b → a → b"),
  ]);
});

describe("a mistake costs only what it could affect", () => {
  const ids = (text, files?) => readTable(makeHome(text, files)).feeds.map(({ id }) => id);
  const other = { "config/other.xml": `<feeds><feed id="other">${WEB}</feed></feeds>` };

  test("in a feed, that feed", () => expect(ids(`${inFeed("<x/>")}<feed id="g">${WEB}</feed>`)).toEqual(["g"]));
  test("in a file's rule, that file", () => expect(ids(`<exclud>a</exclud>${inFeed("")}`, other)).toEqual(["other"]));
  test("in the XML, that file", () => expect(ids("<feed", other)).toEqual(["other"]));
  test("in a mailbox, its feeds", () => {
    expect(ids(`<mailbox id="m"/><feed id="g"><mail from="a"/></feed>${inFeed("")}`)).toEqual(["f"]);
  });
  test("in a file that may hold the server's token, the server", () => {
    expect(readTable(makeHome('<server token="t"/><feed', other)).server).toBeUndefined();
    for (const slip of ['<sever port="1"/>', '<serve token="t"/>', inFeed('<server token="t"/>')])
      expect(readTable(makeHome(slip)).server).toBeUndefined();
    expect(readTable(makeHome("<feed", other)).server.port).toBe(8480);
  });
});

test("a config file over 10 MB is refused", () => {
  expect(mistakes(`<!--${" ".repeat(11e6)}-->`)).toEqual([expect.stringContaining("limit of 10 MB")]);
});

test("a file that is not in the encoding it claims is refused at the first wrong byte", () => {
  const bytes = Buffer.from("<feeds>\n<exclude>café</exclude></feeds>", "latin1");
  expect(mistakes(undefined, { "config/a.xml": bytes })).toEqual([
    expect.stringMatching(/a.xml:2:13 .*Save it as UTF-8/),
  ]);
});
