import { expect, test } from "vitest";
import { withAnchors } from "../../src/publish/anchors.ts";

test.each([
  ["in their order", ["Harbour", "Museum", "Ferry"]],
  ["in another order", ["Ferry", "Harbour", "Museum"]],
])("stories that lie far apart in a huge mail are found %s", (_, titles) => {
  const filler = `<p>${"tide ".repeat(60_000)}</p>`;
  const html = ["Harbour", "Museum", "Ferry"].map((title) => `<h2>${title}</h2>${filler}`).join("");
  const stories = titles.map((title) => ({ anchor: title.toLowerCase(), fields: { title } }));
  expect(withAnchors(html, stories).replaceAll(filler, "")).toBe(
    '<h2><span id="harbour"></span>Harbour</h2><h2><span id="museum"></span>Museum</h2><h2><span id="ferry"></span>Ferry</h2>',
  );
});
