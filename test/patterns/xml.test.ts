import { expect, test } from "vitest";
import { scrape } from "../../src/index.ts";

const run = (page, definition) => scrape({ page, url: "https://example.org/" }, { definition, timezone: "UTC" });

const SITEMAP = `
<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="urn:n" xmlns:image="urn:i">
<url><image:image><image:loc>https://example.org/f.jpg</image:loc></image:image><loc>https://example.org/2024/new-ferry-times.html</loc><lastmod>2024-03-01</lastmod><priority>0.8</priority></url>
<url><loc>https://example.org/?p=2&amp;q=1</loc><lastmod>2024-03-05</lastmod><news:news><news:title><![CDATA[Fish & chips]]></news:title><news:publication_date>2024-03-02</news:publication_date></news:news></url></urlset>`;

test.each(['<item css="url"/>', '<item xpath="/urlset/url"/>', ""])(
  "a sitemap gives good items with %j",
  async (item) => {
    const [ferry, fish] = (await run(SITEMAP, item)).sort((a, b) => `${a.date}`.localeCompare(`${b.date}`));
    expect(ferry).toMatchObject({
      title: "New ferry times",
      link: "https://example.org/2024/new-ferry-times.html",
      image: "https://example.org/f.jpg",
    });
    expect(ferry.description).not.toContain("0.8");
    expect(fish).toMatchObject({
      title: "Fish & chips",
      link: "https://example.org/?p=2&q=1",
      date: expect.stringContaining("2024-03-02"),
    });
  },
);

const SHOP = `<?xml version="1.0"?><Shop xmlns="urn:s" xmlns:g="urn:g"><Lot itemNo="7">🐟<sold/><title>Oar &amp; pin</title><link>/oar</link>
<pubDate>2024-03-01</pubDate><Code>A</Code><code>b</code><g:price>12</g:price><price>9</price>
<description><![CDATA[<p>Of <a href="/ash">ash</a></p>]]></description><note>&lt;b&gt;Old&lt;/b&gt;</note></Lot></Shop>`;

test.each([
  ['css="Lot > title"', "Oar & pin"],
  ['css="link"', "/oar"],
  ['css="sold"', undefined],
  ['css="pubDate"', "2024-03-01"],
  ['css="pubdate"', "2024-03-01"],
  ['css="Code"', "A"],
  ['css="code"', "b"],
  ['css="g\\:price"', "12"],
  ['css="description a"', "ash"],
  ['attribute="itemNo"', "7"],
  ['xpath="pubDate"', "2024-03-01"],
  ['xpath="pubdate"', "2024-03-01"],
  ['xpath="code"', "b"],
  ['xpath="@itemNo"', "7"],
  ['xpath="@itemno"', "7"],
  ['xpath="g:price"', "12"],
  ['xpath="g_price"', "12"],
  ['xpath="price"', "9"],
  ['xpath="other:price"', undefined],
  ['xpath="name(..)"', "Shop"],
  ['regex="&lt;link>(.*?)&lt;/link>"', "/oar"],
])("in XML, %s gives %s", async (matcher, value) => {
  for (const item of ['css="lot"', 'xpath="//Lot"', 'start="&lt;Lot" end="&lt;/Lot>"'])
    expect((await run(SHOP, `<item ${item}><field name="x" ${matcher}/></item>`))[0].x).toBe(value);
});

test("a record names its fields, and patterns win", async () => {
  expect(await run(SHOP, '<field name="date" value="2020-01-01"/><item css="lot"/>')).toMatchObject([
    {
      title: "Oar & pin",
      link: "https://example.org/oar",
      date: expect.stringContaining("2020-01-01"),
      description: '<p>Of <a href="https://example.org/ash">ash</a></p>',
    },
  ]);
  const [{ description }] = await run(SHOP, '<item css="lot"><field name="description" css="note"/></item>');
  expect(description).toBe("<p><b>Old</b></p>");
});

test.each([
  [
    "XHTML",
    '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><body><table><tr><td>One</td></tr></table></body></html>',
    "table > * > tr",
  ],
  ["ill-formed XML", '<?xml version="1.0"?><list><row>One</list>', "row"],
  ["XML under a selector that expects a page", '<?xml version="1.0"?><list><row>One</row></list>', "body > list > row"],
])("%s is read as HTML", async (_, page, css) => {
  expect(await run(page, `<item css="${css}"/>`)).toMatchObject([{ title: "One" }]);
});

test.each([
  [
    '<item css="item"/>',
    '<rss version="2.0"><channel><item><title>Tides</title><link>/tides</link></item></channel></rss>',
  ],
  [
    '<item xpath="//entry"/>',
    '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Tides</title><link href="/tides"/></entry></feed>',
  ],
])("a feed is XML to %s", async (item, feed) => {
  expect(await run(feed, item)).toMatchObject([{ title: "Tides", link: "https://example.org/tides" }]);
});
