import { expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { numbersIn } from "../../src/model/numbers.ts";

test.each([
  ["$1,299.00", [1299]],
  ["1.299,00 €", [1299]],
  ["1 299,50 zł", [1299.5]],
  ["CHF 1'299.–", [1299]],
  ["1.299 €", [1299]],
  ["₹1,23,456", [123456]],
  ["49,- €", [49]],
  ["0.999", [0.999]],
  ["$.99", [0.99]],
  ["１，９８０円", [1980]],
  ["−5 °C", [-5]],
  ["Model X-200", [200]],
  ["Save 20%: now €39", [39]],
  ["€39–€59", [39, 59]],
  ["39 - 59 €", [39, 59]],
  ["$39-$59", [39, 59]],
  ["Was $49, now $39", [39]],
  ["Save $10! Now $59", [59]],
  ["$49 $39", [39]],
  ["39 € 49 €", [39]],
  ["free", []],
])("%s", (text, numbers) => expect(numbersIn(text)).toEqual(numbers));

test("the language says whether three figures follow a decimal mark", () => {
  expect([numbersIn("1,799 €", "de"), numbersIn("1.799 €", "de"), numbersIn("$1.799", "en")]).toEqual([
    [1.799],
    [1799],
    [1.799],
  ]);
});

test.each([
  ['<include field="price" below="40"/>', ["€39", "€35–€60"]],
  ['<include field="price" above="1.000,00"/>', ["$1,299.00"]],
  ['<include field="price" above="39" below="41"/>', ["40 €", "€35–€60"]],
  ['<exclude field="price" above="39"/>', ["€39", "ask"]],
])("%s", async (rule, titles) => {
  const page = ["€39", "40 €", "$1,299.00", "€35–€60", "ask"].map((price) => `<li>${price}</li>`).join("");
  const definition = `<item css="li"><field name="price"/><field name="title"/></item>${rule}`;
  expect((await scrape({ page }, { definition })).map(({ title }) => title)).toEqual(titles);
});

test("a price's raised cents are cents", async () => {
  const definition = '<item css="li"><field name="price" css="b"/></item>';
  expect(await scrape({ page: "<li>Lamp <b>$35<sup>99</sup></b>" }, { definition })).toMatchObject([
    { price: "$35.99" },
  ]);
});
