import { describe, expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { site, TERMS, watching } from "../support/watching.ts";
import { listOf, startSite } from "../support/web.ts";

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

  const shown = (html, offers = offer(49)) => shop(linked(lamp(offers)) + html);
  const at = (query, price, more) => offer(price, "InStock", { url: `/?${query}`, ...more });

  test.each([
    [
      "keys in any case",
      shop(linked({ "@type": "Product", Name: "Desk lamp", OFFERS: { Price: 8, pricecurrency: "EUR" } })),
      "€8",
    ],
    ["a trailing comma", shop(linked(lamp(offer(8))).replace("}}", ",},}")), "€8, in stock"],
    ["an offer on its own", shop(`${linked(offer(8))}<p>8,00 €</p>`), "€8, in stock"],
    ["the shop's money format", shop(FORMS["Open Graph"]("2.450")), "€2,450, in stock"],
    ["raised cents", shop(FORMS.microdata("1.035<sup>99</sup>")), "€1,035.99, in stock"],
    ["a used offer", shown("", [offer(20, "InStock", { itemCondition: "UsedCondition" }), offer(49)]), "€49, in stock"],
    ["a sale that only the page shows", shown("<p><del>€49</del> <ins>€35</ins></p>"), "€35, in stock"],
    [
      "another price, with its cents apart",
      shown('<p class="price"><b>€41</b><small>50</small></p>'),
      "€41.50, in stock",
    ],
    [
      "a current price after the regular one",
      shown('<p class="regular-price">€49</p><p class="current-price">€39</p>'),
      "€39, in stock",
    ],
    [
      "other sums",
      shown('<p class="price-old">€60</p><p class="price">€4 / month</p><p>Wrapping €3</p>'),
      "€49, in stock",
    ],
    ["a recommended product's price", shown('<h2>You may also like</h2><p class="price">€5</p>'), "€49, in stock"],
    ["a stock that only the page shows", shown("<p>Availability: Out of stock</p>"), "€49, sold out"],
    ["a button that is sold out", shown("<button disabled>Sold out</button>"), "€49, sold out"],
    ["a restock that only the page shows", shown("<p>In stock</p>", offer(49, "OutOfStock")), "€49, in stock"],
    [
      "a badge that styles hide",
      shown('<span class="badge">Sold out</span><button>Add to cart</button>'),
      "€49, in stock",
    ],
  ])("is right with %s", async (_, page, title) => {
    expect((await watching(page)).home.titles()).toEqual([`Desk lamp: ${title}`]);
  });

  test("a button that comes on is told, though the declared stock stays", async () => {
    const page = (state) => shown(`<button ${state}>Add to cart</button>`, offer(49, "OutOfStock"));
    expect(await (await watching(page("disabled"))).titles(page(""))).toEqual([
      "Desk lamp: button: offers it for sale",
    ]);
  });

  test("an offer that an article does not show leaves its text watched", async () => {
    expect((await watching(site(linked(offer(8)) + TERMS))).home.titles()).toEqual(["Terms"]);
  });

  test.each(["size=m", "sku=B7&amp;utm_source=x"])("the variant that ?%s names is the one watched", async (query) => {
    const page = shown('<p class="price">€39</p>', [at("size=s", 39), at("size=m", 49, { sku: "B7" })]);
    const { url } = await startSite({ [`/?${query.replace("&amp;", "&")}`]: page, "/": page });
    const home = makeHome(`<feed id="f"><web url="${url}/?${query}"/><watch/></feed>`);
    await home.refresh();
    expect(home.titles()).toEqual(["Desk lamp: €49, in stock"]);
  });

  test("status says that a compared field never comes", async () => {
    const { home, serve } = await watching(site(TERMS), '<watch/><include field="price" below="40"/>');
    expect((await home.cli("status")).stdout).toContain('compares the field "price", which its source has never given');
    await serve(shown(""));
    expect((await home.cli("status")).stdout).not.toContain("never given");
  });

  test("add watches it, unless a list is asked for", async () => {
    const others = ["Other lamp", "Small bulb", "Long cable", "Red shade"];
    const home = makeHome(undefined, {
      "lamp.html": shown(
        listOf(others.map((title, at) => ({ title, link: `/shop/${at}`, text: "It goes well with this lamp." }))),
      ),
    });
    expect((await home.cli("add lamp.html --id a")).stdout).toContain("use --list");
    expect(await home.cli("add lamp.html --id b --list")).toMatchObject({ stderr: "" });
    expect([home.read("config/a.xml").includes("<watch/>"), home.read("config/b.xml").includes("<item")]).toEqual([
      true,
      true,
    ]);
  });

  describe("falls and rises", () => {
    const row = (price) =>
      `<ul><li><a href="/lamp">Desk lamp</a> <b>€${price}</b></li><li><a href="/b">Bulb</a> <b>€3</b></li></ul>`;
    const PRICES = [99, 96, 90, 85, 120, 81, 89];

    test.each([
      ['falls="10%"', [90, 81]],
      ['falls="5"', [90, 85]],
      ['rises="20"', [120]],
      ['falls="10%" rises="10%"', [90, 120, 81]],
      ['falls="5" below="88"', [85]],
    ])("%s admits %j, also when it is written afterwards", async (limits, admitted) => {
      const rule = `<include field="price" ${limits}/>`;
      const told = ({ home }) =>
        home
          .titles()
          .map((title) => Number(/\d+$/.exec(title)))
          .reverse();
      const watch = await watching(shown("", offer(100)), `<watch/>${rule}`);
      const PRICED = '<item css="li"><field name="price" css="b"/></item>';
      const list = await watching(row(100), PRICED, 'changes="price"');
      for (const price of PRICES) await Promise.all([watch.serve(shown("", offer(price))), list.serve(row(price))]);
      list.define(PRICED + rule);
      await list.home.refresh();
      expect([told(watch), told(list)]).toEqual([admitted, admitted]);
    });

    test("are a mistake where nothing has an earlier value", async () => {
      const home = makeHome('<feed id="f"><web url="https://example.org/"/><include field="title" falls="5"/></feed>');
      expect((await home.cli("check")).stderr).toContain('or changes="title"');
    });
  });
});
