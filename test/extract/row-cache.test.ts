import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { makeHome, setClock } from "../support/home.ts";
import { seeded } from "../support/seeded.ts";

const NOW = Date.parse("2024-03-10T12:00Z");
const HOUR = 3_600_000;
const TOWNS = ["Leeds", "York", "Hull", "Bath", "Ely", "Wells", "Ripon", "Truro"];
const PARTS = [
  "",
  "<p>Imeuzwa</p>",
  '<a href="/kikapu/{n}">Weka kikapuni</a>',
  '<p class="extra">Hall {n}</p>',
  '<img src="/star.png">',
  '<span class="likes">1{n}</span>',
  "<p>3 hours ago</p>",
  '<time datetime="2024-03-10T09:00Z">3 hours ago</time>',
  '<time datetime="2024-03-12T09:00Z">12 March</time>',
];

const rowOf = (n, part = "") =>
  `<div class="i"><h2><a href="p/${n}">Otters return to ${TOWNS[n]}</a></h2>
  <p>It all began in ${TOWNS[n]}, on a wet morning.</p>${part.replaceAll("{n}", n)}</div>`;

const FEED = '<feed id="f"><file path="p.html" url="https://example.org/"/><item css=".i"/></feed>';

function show(home, rows, head = "") {
  home.write("config/p.html", `${head}<main>${rows.join("")}</main>`);
  return home.refresh();
}

test("a feed is the same with the cache and without it", async () => {
  const mostly = (usual, ...others) => fc.constantFrom(...Array(8).fill(usual), ...others);
  const reading = fc.record({
    numbers: fc.shuffledSubarray([...TOWNS.keys()], { minLength: 4 }),
    odd: fc.option(fc.record({ number: fc.nat(TOWNS.length - 1), part: fc.constantFrom(...PARTS) })),
    head: mostly("", "<style>.extra{display:none}</style>", '<base href="/moved/">', '<body dir="rtl">'),
    hours: mostly(1, 5, 100),
  });
  setClock(NOW);
  const property = fc.asyncProperty(
    fc.shuffledSubarray(PARTS, { maxLength: 3 }),
    fc.array(reading, { minLength: 3, maxLength: 5 }),
    async (parts, readings) => {
      const [cached, uncached] = [makeHome(FEED), makeHome(FEED)];
      vi.setSystemTime(NOW);
      for (const { numbers, odd, head, hours } of readings) {
        const rows = numbers.map((n) => rowOf(n, n === odd?.number ? odd.part : parts.join("")));
        for (const home of [cached, uncached]) await show(home, rows, head);
        expect(cached.items()).toEqual(uncached.items());
        uncached.sql("UPDATE items SET traits = json_remove(traits, '$.cache')");
        vi.setSystemTime(Date.now() + hours * HOUR);
      }
    },
  );
  await fc.assert(property, seeded(20));
});

/** Has every item written again at the next refresh, with a description that shows where it came from. */
const MARK =
  "UPDATE items SET traits = json_set(traits, '$.edition', ''), fields = json_set(fields, '$.description', 'Cached')";

test("only the rows that are new or changed are worked out", async () => {
  const home = makeHome(FEED);
  await show(home, [rowOf(1), rowOf(2), rowOf(3)]);
  home.sql(MARK);
  await show(home, [rowOf(0), rowOf(1), rowOf(2, "<p>Now with pups.</p>"), rowOf(3)]);
  const cached = home.items().filter(({ description }) => description.includes("Cached"));
  expect([home.items().length, cached.map(({ title }) => title)]).toEqual([
    4,
    ["Otters return to York", "Otters return to Bath"],
  ]);
});

test("an edit of the feed's language has every row worked out again", async () => {
  const home = makeHome(FEED);
  await show(home, [rowOf(1), rowOf(2), rowOf(3)]);
  home.sql(MARK);
  home.define(FEED.replace('id="f"', 'id="f" language="de"'));
  await show(home, [rowOf(0), rowOf(1), rowOf(2), rowOf(3)]);
  expect([home.items().length, home.published().includes("Cached")]).toEqual([4, false]);
});
