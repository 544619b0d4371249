import { describe, expect, test } from "vitest";
import { site, TERMS } from "../support/watching.ts";
import { lamp, linked, offer, shop, shown } from "./shop.ts";
import { watcher } from "./watcher.ts";

describe("a product", () => {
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

  const at = (query, price, more) => offer(price, "InStock", { url: `/?${query}`, ...more });

  test.each(Object.entries(FORMS))("is read from %s", (_, declare) => {
    const { titles, firstTitle } = watcher(shop(declare("49.00")));
    expect(firstTitle).toBe("Desk lamp: €49, in stock");
    expect(titles(shop(declare("49,00"), "A fine lamp."))).toEqual([]);
    expect(titles(shop(declare("39")))).toEqual(["Desk lamp: €49 → €39"]);
    expect(titles(shop(declare("39", "OutOfStock")))).toEqual(["Desk lamp: sold out"]);
    expect(titles(shop(declare("1299.5")))).toEqual(["Desk lamp: €39 → €1,299.50, back in stock"]);
  });

  test("a price that vanishes is said, but an error page is a failure", () => {
    const { titles, problem } = watcher(shop(linked(lamp(offer(49)))));
    expect(problem("<h1>404 Not Found</h1>")).toContain("error page");
    expect(titles(shop(linked(lamp(offer(undefined)))))).toEqual(["Desk lamp: price no longer shown (was €49)"]);
    expect(titles(shop(""))).toEqual(["Desk lamp: stock no longer shown (was in stock)"]);
    expect(titles(shop("", "Other words."))).toEqual([]);
    expect(titles(shop(linked(lamp(offer(45)))))).toEqual(["Desk lamp: €45, in stock"]);
  });

  test("variants give a range, and each is watched", () => {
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
    const { titles, firstTitle } = watcher(group("InStock", "OutOfStock"));
    expect(firstTitle).toBe("Desk lamp: €39, in stock");
    expect(titles(group("InStock", "InStock"))).toEqual(["Desk lamp: €39 → €39–€49"]);
    expect(titles(group("InStock", "BackOrder"))).toEqual(["Desk lamp: Blue: in stock → on back order"]);
    const range = watcher(
      shop(linked(lamp({ "@type": "AggregateOffer", lowPrice: 5, highPrice: "9", priceCurrency: "USD" }))),
    );
    expect(range.firstTitle).toBe("Desk lamp: $5–$9");
  });

  test("the products that a page recommends or lists are not its own", () => {
    const bulb = (price) => lamp(offer(price), { name: "Bulb", url: "/bulb" });
    const { titles } = watcher(shop(linked(bulb(3), lamp(offer(49)))));
    expect(titles(shop(linked(bulb(4), lamp(offer(49)))))).toEqual([]);
    const category = watcher(site(linked(bulb(3), lamp(offer(49))) + TERMS));
    expect(category.firstTitle).toBe("Terms");
  });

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
  ])("is right with %s", (_, page, title) => {
    expect(watcher(page).firstTitle).toBe(`Desk lamp: ${title}`);
  });

  test("a button that comes on is told, though the declared stock stays", () => {
    const page = (state) => shown(`<button ${state}>Add to cart</button>`, offer(49, "OutOfStock"));
    expect(watcher(page("disabled")).titles(page(""))).toEqual(["Desk lamp: button: offers it for sale"]);
  });

  test("an offer that an article does not show leaves its text watched", () => {
    expect(watcher(site(linked(offer(8)) + TERMS)).firstTitle).toBe("Terms");
  });

  test.each(["size=m", "sku=B7&utm_source=x"])("the variant that ?%s names is the one watched", (query) => {
    const page = shown('<p class="price">€39</p>', [at("size=s", 39), at("size=m", 49, { sku: "B7" })]);
    const url = `https://example.org/?${query}`;
    expect(watcher(page, "<watch/>", { url }).firstTitle).toBe("Desk lamp: €49, in stock");
  });
});
