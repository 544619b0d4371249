/** `<watch>`, and `changes`, which tells of its differences in the same way. */
import { describe, expect, test } from "vitest";
import { setClock } from "../support/home.ts";
import { watchedSite } from "../support/watched-site.ts";
import { answer } from "../support/web.ts";

const CLAUSES = [
  "These terms govern your use of the service, and you accept them by opening an account with us.",
  "You may cancel your order within 30 days of delivery, and we will then refund all that you have paid.",
  "We keep your data for as long as the law requires, and never sell it to anybody else.",
];
const site = (main, { menu = "Home", side = "Summer sale", foot = "© 2024 Acme", title = "Terms" } = {}) =>
  `<!doctype html><html lang="en"><title>${title}</title><nav><a href="/">${menu}</a> <a href="/shop">Shop</a></nav>
  <main><h1>${title}</h1>${main}</main><aside><h3>News</h3><p>${side}</p></aside><footer><p>${foot}</p></footer>`;
const paragraphs = (texts) => texts.map((text) => `<p>${text}</p>`).join("");
const TERMS = paragraphs(CLAUSES);

/** A refresh that fails brings no item either. */
const NO_CHANGE = /^f: 0 new, 1 item, [\d.]+ s$/;

async function watching(first, body = "<watch/>", attributes = "") {
  const watched = await watchedSite({ body, attributes });
  await watched.serve(first);
  /** The items that a page brings. */
  const news = async (next) => {
    const before = watched.guids();
    await watched.serve(next);
    return watched.home.items().filter(({ guid }) => !before.includes(guid));
  };
  return { ...watched, news, titles: async (next) => (await news(next)).map(({ title }) => title) };
}

describe("a page's text", () => {
  test("is published when first seen, and a changed clause alone after that", async () => {
    const { news, home, site: server } = await watching(site(TERMS));
    expect(home.items()).toMatchObject([{ title: "Terms", description: `<p>Terms</p>${TERMS}` }]);
    expect(await news(site(TERMS.replace("30", "14")))).toMatchObject([
      {
        title: "Terms: 30 days → 14 days",
        link: `${server.url}/`,
        description: `<p>${CLAUSES[1].replace("30", "[<del>30</del> → <ins>14</ins>]")}</p>`,
      },
    ]);
  });

  test("says what was added and removed, and text stays text", async () => {
    const { news } = await watching(site(TERMS));
    const [item] = await news(
      site(paragraphs([CLAUSES[1], CLAUSES[2].replace("never ", ""), "Use &lt;b&gt; freely."])),
    );
    expect(item.title).toMatch(/^Terms: removed “These terms .*”, and 2 more changes$/);
    expect(item.description).toContain("and [removed: <del>never</del>] sell it");
    expect(item.description).toContain("<p>[added: <ins>Use &lt;b&gt; freely.</ins>]</p>");
  });

  test("of a long paragraph, only the words near the edit are shown", async () => {
    const long = (word) => `<p>${"Before it. ".repeat(60)}It is ${word}. ${"After it. ".repeat(60)}</p>`;
    const [item] = await (await watching(site(long("red")))).news(site(long("blue")));
    expect(item.description).toMatch(/^<p>… .{60,80}\[<del>red<\/del> → <ins>blue<\/ins>\].{60,80} …<\/p>$/);
  });

  test("a script without spaces is compared by character", async () => {
    const { news } = await watching(site("<p>受付は午前九時から始まります。</p>"));
    expect((await news(site("<p>受付は午前十時から始まります。</p>")))[0].description).toContain(
      "<del>九</del> → <ins>十</ins>",
    );
  });

  test("a return to an earlier state is a change, also across an upgrade", async () => {
    const pool = (state) => site(`<h2>Outdoor pool</h2><p>${state}</p>`, { title: "Baths" });
    const { titles, home } = await watching(pool("open"));
    for (const [from, to] of ["open closed", "closed open", "open closed", "closed open"].map((each) =>
      each.split(" "),
    )) {
      home.sql("UPDATE documents SET release = 'earlier'");
      expect(await titles(pool(to))).toEqual([`Baths: Outdoor pool: ${from} → ${to}`]);
    }
    expect(home.items()[0].description).toBe(
      "<p><strong>Outdoor pool:</strong> [<del>closed</del> → <ins>open</ins>]</p>",
    );
  });

  test("two states that change places are a change", async () => {
    const pools = (a, b) => site(`<h2>Indoor</h2><p>${a}</p><h2>Outdoor</h2><p>${b}</p>`);
    expect(await (await watching(pools("open", "closed"))).news(pools("closed", "open"))).toHaveLength(1);
  });

  test("menus, sidebars, footers and mere markup do not count", async () => {
    const { serve } = await watching(site(TERMS));
    const restyled = TERMS.replace("30 days", "<b>30\n days</b>").replace("delivery, ", "delivery,</p><p>");
    expect(await serve(site(restyled, { menu: "Start", side: "Winter sale, now on", foot: "© 2025 Acme" }))).toMatch(
      NO_CHANGE,
    );
  });

  test.each([
    ["Updated 3 hours ago", "Updated 4 hours ago"],
    ["1,204 views · 3 comments", "1,377 views · 5 comments"],
    ["Page generated in 0.021 seconds", "Page generated in 0.34 seconds"],
    ["Server clock 09:59:58", "Server clock 11:00:03"],
    ["Local time: 3:15 pm", "Local time: 4:20 pm"],
    ["Tuesday, 5 March 2024", "Wednesday, 6 March 2024"],
    ["As of 23:28", "As of 00:30"],
    ["You are visitor number 1041", "You are visitor number 1077"],
    ["12 people are viewing this page", "9 people are viewing this page"],
    ["Reference 9f86d081884c7d65", "Reference 2c26b46b68ffc68f"],
    ["Request ID: a1b2c3", "Request ID: 77ffe0"],
  ])("%s only ticks", async (before, after) => {
    setClock("2024-03-05T23:30Z");
    const { serve } = await watching(site(`${TERMS}<p>${before}</p>${TERMS.toUpperCase()}`));
    setClock("2024-03-06T00:30Z");
    expect(await serve(site(`${TERMS}<p>${after}</p>${TERMS.toUpperCase()}`))).toMatch(NO_CHANGE);
  });

  test.each([
    ["Open 9:00–17:00", "Open 9:00–18:00"],
    ["Doors at 19:30", "Doors at 20:00"],
    ["Deadline: 12 April 2024", "Deadline: 19 April 2024"],
    ["3 places left", "2 places left"],
    ["At most 20 visitors at once", "At most 10 visitors at once"],
    ["Version 2.10.1", "Version 2.10.2"],
    ["Open today", "Closed today"],
    ["Ward A: 2 visitors", "Ward A: 0 visitors"],
    ["Sale from 5 March 2099 at 10:00:00", "Sale from 5 March 2099 at 14:00:00"],
    ["The record is 2:03:59", "The record is 2:01:39"],
    ["Voucher: K7XQ9P2MZ4TB8W3R", "Voucher: M2XQ9P2KZ4TB8W7T"],
    ["Town Hall <button disabled>Sold out</button>", "Town Hall <button>Buy tickets</button>"],
    ["Free on <select><option>Monday</select>", "Free on <select><option>Monday<option>Friday</select>"],
    ["Concert on 5 May", "<s>Concert on 5 May</s>"],
    ["<table><tr><th>Sat<th>Sun<tr><td>Open<td></table>", "<table><tr><th>Sat<th>Sun<tr><td><td>Open</table>"],
    ['<a href="/a.pdf">Timetable for March</a>', '<a href="/b.pdf">Timetable for April</a>'],
  ])("%s does not tick", async (before, after) => {
    setClock("2024-03-05T12:12Z");
    const { news } = await watching(site(`${TERMS}<section><p>${before}</p></section>`));
    expect(await news(site(`${TERMS}<section><p>${after}</p></section>`))).toHaveLength(1);
  });

  test.each([
    ["<title>Acme</title><h1>We value your privacy</h1><button>Accept</button>", "cookie wall"],
    ["<title>Acme</title><h1>Down for maintenance</h1>", "maintenance page"],
    ['<h1>Sign in</h1><form><input name="u"><input type="password"></form>', "login form"],
    ["<title>Just a moment...</title><p>Checking your browser</p>", "bot check"],
    [site("<p>Sorry.</p>", { title: "Page not found" }), "error page"],
    ["Error establishing a database connection", "error page"],
    ['<title>Terms</title><div id="app"></div><script src="app.js"></script>', "no text"],
    ['<title>Terms</title><div id="app">Loading…</div>', 'only "Loading…"'],
    [answer(500), "500"],
  ])("what stands in its place is a failure, and no change: %#", async (page, cause) => {
    const { serve, home } = await watching(site(TERMS));
    expect(await serve(page)).toContain(cause);
    await serve(site(TERMS, { side: "Back again" }));
    expect(home.titles()).toEqual(["Terms"]);
  });

  test("but a page may come to say that its subject is closed for maintenance", async () => {
    const pool = (state) => `<title>Baths</title><h1>The pool is ${state}</h1>`;
    expect(await (await watching(pool("open"))).titles(pool("closed for maintenance"))).toEqual([
      "Baths: The pool is open → closed for maintenance",
    ]);
  });
});

describe("with a matcher", () => {
  test.each([
    ['css=".n"', '<p class="n">12 views</p>'],
    ['regex="(\\d+ views)"', "<p>It has 12 views</p>"],
    ['xpath="//p/@title"', '<p title="12 views">x</p>'],
    ['start="&lt;b>" end="&lt;/b>"', "<b>12 views</b>"],
  ])("%s watches all that it finds, and nothing else", async (matcher, html) => {
    const { titles, home } = await watching(site(html), `<watch ${matcher}/>`);
    expect(home.titles()).toEqual(["Terms: 12 views"]);
    expect(await titles(site(html + TERMS))).toEqual([]);
    expect(await titles(site(html.replace("12", "13")))).toEqual(["Terms: 12 views → 13 views"]);
  });

  test("JSON, pictures, cuts and fields", async () => {
    const json = await watching(answer(200, {}, '{"a": {"seats": 2, "row": 1}}'), '<watch json="$.a"/>');
    expect(await json.titles(answer(200, {}, '{"b": 1, "a": {"seats": 0, "row": 1}}'))).toEqual([
      expect.stringMatching(/: seats: 2 → 0$/),
    ]);

    const box = (picture, note, price) => site(`<div><img src="/${picture}"><p>${note}</p><b>${price}</b></div>`);
    const body =
      '<watch css="main div"><cut css="p"/><field name="price" css="b"/><field name="title" value="Map"/></watch>';
    const { titles } = await watching(box("a.png?1", "x", "5 €"), body);
    expect(await titles(box("a.png?2", "y", "5 €"))).toEqual([]);
    expect(await titles(box("b.png", "y", "5 €"))).toEqual([expect.stringMatching(/^Map: .*a\.png → .*b\.png$/)]);
    expect(await titles(box("b.png", "y", "4 €"))).toEqual(["Map: 5 € → 4 €"]);
  });

  test("the values of JSON count, tokens too, but not their order or an error in their place", async () => {
    const json = (value) => answer(200, {}, JSON.stringify(value));
    const { news, serve } = await watching(json({ sha: "9f86d081884c7d65", ok: true }));
    expect(await news(json({ ok: true, sha: "9f86d081884c7d65" }))).toEqual([]);
    expect(await serve(json({ error: "rate limit exceeded" }))).toContain("rate limit exceeded");
    expect(await news(json({ ok: true, sha: "2c26b46b68ffc68f" }))).toHaveLength(1);
  });

  test("an empty match is a failure, unless that is normal", async () => {
    const strict = await watching(site('<p class="alert">Closed</p>'), '<watch css=".alert"/>');
    for (const main of [TERMS, '<p class="alert"> </p>'])
      expect(await strict.serve(site(main))).toContain("finds nothing");
    const lenient = await watching(site('<p class="alert">Closed</p>'), '<watch css=".alert"/>', 'empty="ok"');
    expect(await lenient.titles(site(TERMS))).toEqual(["Terms: removed “Closed”"]);
  });

  test("an edit of it hides a first sight until it is undone, and no change", async () => {
    const { define, serve, home } = await watching(site("<p>a</p><b>b</b>"), '<watch css="main p"/>');
    define('<watch css="b"/>');
    await home.refresh();
    expect(home.titles()).toEqual(["Terms: b"]);
    await serve(site("<p>a</p><b>c</b>"));
    define('<watch css="main p"/>');
    await home.refresh();
    expect(home.titles().sort()).toEqual(["Terms: a", "Terms: a", "Terms: b", "Terms: b → c"]);
  });
});

describe("a product", () => {
  const linked = (...things) => `<script type="application/ld+json">${JSON.stringify(things)}</script>`;
  const offer = (price, stock = "InStock", more = {}) => ({
    "@type": "Offer",
    price,
    priceCurrency: "EUR",
    availability: `https://schema.org/${stock}`,
    ...more,
  });
  const lamp = (offers, more = {}) => ({ "@type": "Product", name: "Desk lamp", offers, ...more });
  const shop = (head, text = "A lamp.") => site(`${head}<p>${text}</p>${TERMS}`, { title: "Desk lamp" });
  const FORMS = {
    "JSON-LD": (price, stock) => linked({ "@graph": [lamp(offer(price, stock))] }),
    microdata: (price, stock = "InStock") =>
      `<div itemscope itemtype="http://schema.org/Product"><span itemprop="name">Desk lamp</span>
      <div itemprop="isRelatedTo" itemscope itemtype="http://schema.org/Product"><i itemprop="name">Bulb</i></div>
      <p itemprop="offers" itemscope itemtype="http://schema.org/Offer"><b itemprop="price">${price}</b>
      <meta itemprop="priceCurrency" content="EUR"><link itemprop="availability" href="http://schema.org/${stock}"></p></div>`,
    "Open Graph": (price, stock = "InStock") =>
      Object.entries({
        "og:title": "Desk lamp",
        "product:price:amount": price,
        "product:price:currency": "EUR",
        "product:availability": stock,
      })
        .map(([key, value]) => `<meta property="${key}" content="${value}">`)
        .join(""),
  };

  test.each(Object.entries(FORMS))("is read from %s", async (_, declare) => {
    const { titles, home } = await watching(shop(declare("49.00")));
    expect(home.titles()).toEqual(["Desk lamp: €49, in stock"]);
    expect(await titles(shop(declare("49,00"), "A fine lamp."))).toEqual([]);
    expect(await titles(shop(declare("39")))).toEqual(["Desk lamp: €49 → €39"]);
    expect(await titles(shop(declare("39", "OutOfStock")))).toEqual(["Desk lamp: sold out"]);
    expect(await titles(shop(declare("1299.5")))).toEqual(["Desk lamp: €39 → €1,299.50, back in stock"]);
  });

  test("a price that vanishes is said, but an error page is a failure", async () => {
    const { titles, serve } = await watching(shop(linked(lamp(offer(49)))));
    expect(await serve("<h1>404 Not Found</h1>")).toContain("error page");
    expect(await titles(shop(linked(lamp(offer(undefined)))))).toEqual(["Desk lamp: price no longer shown (was €49)"]);
    expect(await titles(shop(""))).toEqual(["Desk lamp: stock no longer shown (was in stock)"]);
    expect(await titles(shop("", "Other words."))).toEqual([]);
    expect(await titles(shop(linked(lamp(offer(45)))))).toEqual(["Desk lamp: €45, in stock"]);
  });

  test("variants give a range, and each is watched", async () => {
    const group = (...stocks) =>
      shop(
        linked({
          "@type": "ProductGroup",
          name: "Desk lamp",
          hasVariant: stocks.map((stock, at) =>
            lamp(offer(39 + 10 * at, stock), { name: `Desk lamp - ${["Red", "Blue"][at]}` }),
          ),
        }),
      );
    const { titles, home } = await watching(group("InStock", "OutOfStock"));
    expect(home.titles()).toEqual(["Desk lamp: €39, in stock"]);
    expect(await titles(group("InStock", "InStock"))).toEqual(["Desk lamp: €39 → €39–€49"]);
    expect(await titles(group("InStock", "BackOrder"))).toEqual(["Desk lamp: Blue: in stock → on back order"]);
    const range = await watching(
      shop(linked(lamp({ "@type": "AggregateOffer", lowPrice: 5, highPrice: "9", priceCurrency: "USD" }))),
    );
    expect(range.home.titles()).toEqual(["Desk lamp: $5–$9"]);
  });

  test("the products that a page recommends or lists are not its own", async () => {
    const bulb = (price) => lamp(offer(price), { name: "Bulb", url: "/bulb" });
    const { titles } = await watching(shop(linked(bulb(3), lamp(offer(49)))));
    expect(await titles(shop(linked(bulb(4), lamp(offer(49)))))).toEqual([]);
    const category = await watching(site(linked(bulb(3), lamp(offer(49))) + TERMS));
    expect(category.home.titles()).toEqual(["Terms"]);
  });

  test("below admits it once it is cheap", async () => {
    const { titles, home } = await watching(shop(FORMS["JSON-LD"](49)), '<watch/><include field="price" below="40"/>');
    expect([home.titles(), await titles(shop(FORMS["JSON-LD"](40))), await titles(shop(FORMS["JSON-LD"](39)))]).toEqual(
      [[], [], ["Desk lamp: €40 → €39"]],
    );
  });
});

describe("rules see what changed", () => {
  const show = (text) => site(`${TERMS}<p>${text}</p>`, { title: "Tickets" });

  test.each([
    ["<include>tickets</include>", "Doors open at seven.", "Doors open at seven. Tickets are here.", 1],
    ["<include>tickets</include>", "Tickets cost ten euros.", "Tickets cost nine euros.", 0],
    ["<include>tickets</include>", "Tickets are here, friends.", "We are here, friends.", 0],
    ["<include>tickets on sale</include>", "Tickets coming soon, we hope", "Tickets on sale, we hope", 1],
    ['<include regex="\\d+ euros"/>', "It costs 10 euros.", "It costs 9 euros.", 1],
    ['<include field="removed">sold out</include>', "The show is sold out.", "The show is on.", 1],
    ["<exclude>sold out</exclude>", "The show is sold out.", "The show is on.", 1],
    ["<exclude>webinar</exclude>", "It costs 10 euros.", "It costs 20 euros.</p><p>Join our webinar.", 1],
    ["<exclude>ads</exclude>", "The town is open.", "The roads are open.", 1],
    ["<exclude>ads</exclude>", "The roads are open.", "The ads are open.", 0],
    ["<exclude>webinar</exclude>", "It is free.</p><p>Join our webinar.", "It is free.", 0],
    ["<exclude>sold out</exclude>", "The show is on.", "The show is sold out.", 0],
  ])("%s, from “%s” to “%s”", async (rule, before, after, count) => {
    expect(await (await watching(show(before), `<watch/>${rule}`)).news(show(after))).toHaveLength(count);
  });

  test("a keyword flags the change that brings it", async () => {
    const { titles } = await watching(
      show("Jazz at seven"),
      '<watch/><keyword flag="★">jazz</keyword><keyword flag="!">folk</keyword>',
    );
    expect(await titles(show("Jazz and folk at seven"))).toEqual(["! Tickets: added “and folk”"]);
  });
});

describe("changes", () => {
  const row = (price) =>
    `<ul><li><a href="/lamp">Lamp</a> <b>${price}</b></li><li><a href="/bulb">Bulb</a> <b>3 €</b></li></ul>`;
  const PRICED = '<item css="li"><field name="price" css="b"/></item>';

  test("a field's difference leads the description, and joins a title that lacks it", async () => {
    const { news } = await watching(
      row("sold out"),
      `${PRICED}<exclude>sold out</exclude><include field="title" regex="^Lamp$"/>`,
      'changes="price"',
    );
    const [item] = await news(row("39 €"));
    expect(item.title).toBe("Lamp: sold out → 39 €");
    expect(item.description).toMatch(
      /^<p><strong>price:<\/strong> \[<del>sold out<\/del> → <ins>39 €<\/ins>\]<\/p><p>.*39 €/,
    );
  });

  test("a description's difference stands alone, and links to the page", async () => {
    const { news, site: server } = await watching(site(TERMS), '<item css="main"/>', 'changes="description"');
    expect(await news(site(TERMS.replace("30", "14")))).toMatchObject([
      {
        title: "Terms: 30 days → 14 days",
        link: `${server.url}/`,
        description: `<p>${CLAUSES[1].replace("30", "[<del>30</del> → <ins>14</ins>]")}</p>`,
      },
    ]);
  });
});

test("add offers --watch where there is no list, and writes it", async () => {
  const { site: server, home } = await watchedSite();
  server.pages["/terms"] = site(TERMS);
  home.write("terms.html", site(TERMS));
  expect((await home.cli("add terms.html")).stderr).toContain("add --watch");
  expect((await home.cli(`add ${server.url}/terms --watch --id terms`)).status).toBe(0);
  expect(home.read("config/terms.xml")).toContain("<watch/>");
  await home.cli("run terms");
  expect(home.titles("terms")).toEqual(["Terms"]);
});
