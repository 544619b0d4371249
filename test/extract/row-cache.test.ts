import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { extract } from "../../src/extract/index.ts";
import * as rowCache from "../../src/extract/row-cache.ts";
import { seeded } from "../support/seeded.ts";

const { rowCaches } = rowCache;
const cache = { isOn: true, computed: 0 };

// The real cache, with a switch and a count of what it has to work out.
beforeEach(() => {
  const counted = (remember) => (name, inputs, compute) =>
    remember(name, inputs, () => {
      cache.computed++;
      return compute();
    });
  vi.spyOn(rowCache, "rowCaches").mockImplementation((...page) => {
    const cacheOf = cache.isOn ? rowCaches(...page) : undefined;
    return cacheOf && ((...row) => counted(cacheOf(...row)));
  });
});

const NOW = Date.parse("2024-03-10T12:00Z");
const HOUR = 3_600_000;
const TOWNS = ["Leeds", "York", "Hull", "Bath", "Ely", "Wells", "Ripon", "Truro"];
const PARTS = [
  "",
  "<p>Imeuzwa</p>",
  '<a href="/kikapu/{n}">Weka kikapuni</a>',
  '<p class="extra">Hall {n}, at the key s3cr3t-w0rd-9</p>',
  '<img src="/star.png">',
  '<span class="likes">1{n}</span>',
  "<p>3 hours ago</p>",
  '<time datetime="2024-03-10T09:00Z">3 hours ago</time>',
  '<time datetime="2024-03-12T09:00Z">12 March</time>',
];

const rowOf = (n, part = "") =>
  `<div class="i"><h2><a href="p/${n}">Otters return to ${TOWNS[n]}</a></h2>
  <p>It all began in ${TOWNS[n]}, on a wet morning.</p>${part.replaceAll("{n}", n)}</div>`;

function read(url, rows, { head = "", hours = 0, secrets = {}, language = "en", isOn = true } = {}) {
  Object.assign(cache, { isOn, computed: 0 });
  const patterns = [{ kind: "item", matcher: { kind: "css", selector: ".i" }, children: [] }];
  const document = { kind: "html", url, text: `${head}<main>${rows.join("")}</main>` };
  return extract(document, { patterns, secrets, language, timezone: "UTC", now: NOW + hours * HOUR }).items;
}

test("a page that is read again gives what a fresh reading gives", () => {
  const mostly = (usual, ...others) => fc.constantFrom(...Array(8).fill(usual), ...others);
  const reading = fc.record({
    numbers: fc.shuffledSubarray([...TOWNS.keys()], { minLength: 4 }),
    odd: fc.option(fc.record({ number: fc.nat(TOWNS.length - 1), part: fc.constantFrom(...PARTS) })),
    head: mostly("", "<style>.extra{display:none}</style>", '<base href="/moved/">', '<body dir="rtl">'),
    hours: mostly(0, 5, 100),
    secrets: mostly({}, { KEY: "s3cr3t-w0rd-9" }),
    language: mostly("en", "de"),
  });
  fc.assert(
    fc.property(
      fc.shuffledSubarray(PARTS, { maxLength: 3 }),
      fc.array(reading, { minLength: 3, maxLength: 6 }),
      (parts, readings) => {
        for (const { numbers, odd, ...options } of readings) {
          const rows = numbers.map((n) => rowOf(n, n === odd?.number ? odd.part : parts.join("")));
          const fresh = read("https://example.org/", rows, { isOn: false, ...options });
          expect(read("https://example.org/", rows, options)).toEqual(fresh);
        }
      },
    ),
    seeded(30),
  );
});

const list = (first) => [0, 1, 2, 3, 4].map((n) => rowOf(first + n, PARTS[2]));

test("only the new row is worked out, from a page's third reading on", () => {
  const costs = [0, 0, 0, 1].map((first) => read("https://example.org/news", list(first)) && cache.computed);
  expect(costs).toEqual([0, 15, 0, 3]);
});

test("a page is forgotten once 2,000 rows of others have been read", () => {
  const again = () => read("https://example.org/old", list(0)) && cache.computed;
  again();
  for (let page = 0; page < 400; page++) rowCaches({ document: { url: `https://example.org/${page}` } }, 5);
  expect([again(), again()]).toEqual([0, 15]);
});
