/** Seeded sources for the features' benchmark. `scale` multiplies each one's size, and `newest` gives it one change. */
import { listing, seeded } from "./pages.js";

const series = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sentence = (seed, count) => `${seeded(seed).words(count)}.`;
const framed = (main) => listing(7, 1000).replace(/<main>.*<\/main>/s, () => `<main>${main}</main>`);

function pdfOf(pages) {
  const font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Kids[${pages.map((_, page) => `${3 + 2 * page} 0 R`).join(" ")}]/Count ${pages.length}>>`,
    ...pages.flatMap((lines, page) => {
      const text = lines.map((line, row) => `BT /F 10 Tf 50 ${750 - 14 * row} Td (${line}) Tj ET`).join("\n");
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents ${4 + 2 * page} 0 R/Resources${font}>>`,
        `<</Length ${text.length}>>stream\n${text}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  return `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`;
}

/** Each gives its content type and its text. */
export const DOCUMENTS = {
  list: (scale, newest) => ["text/html", listing(1, newest, scale)],

  scripted: (scale, newest) => [
    "text/html",
    `<body><script>document.body.innerHTML = ${JSON.stringify(/<main>.*<\/main>/s.exec(listing(1, newest, scale))[0])}</script>`,
  ],

  releases: (scale, newest) => [
    "application/json",
    JSON.stringify(
      series(50 * scale, (index) => newest - index).map((number) => ({
        name: `v1.${number}`,
        url: `/releases/${number}`,
        authors: ["Ann", "Bo"],
        body: `## Changes\n\n${series(10, (line) => `* **${line}**: ${sentence(number * 10 + line, 12)}`).join("\n")}`,
      })),
    ),
  ],

  terms: (scale, newest) => [
    "text/html",
    framed(
      `<h1>Terms</h1><p>You may cancel within ${newest} days.</p>${series(100 * scale, (index) => `<p>${sentence(index, 60)}</p>`).join("")}`,
    ),
  ],

  product(scale, newest) {
    const offers = series(10 * scale, (index) => ({
      "@type": "Offer",
      name: `Size ${index}`,
      price: 5000 - newest + index,
      priceCurrency: "EUR",
      availability: "https://schema.org/InStock",
    }));
    const data = JSON.stringify({ "@type": "Product", name: "Lamp", offers });
    const reviews = series(20 * scale, (index) => `<p>${sentence(index, 60)}</p>`).join("");
    return ["text/html", framed(`<h1>Lamp</h1><script type="application/ld+json">${data}</script>${reviews}`)];
  },

  pdf: (scale, newest) => [
    "application/pdf",
    pdfOf(
      series(20 * scale, (page) =>
        series(45, (row) => (page + row === 0 ? `A ticket costs ${newest} crowns.` : sentence(page * 45 + row, 12))),
      ),
    ),
  ],
};
