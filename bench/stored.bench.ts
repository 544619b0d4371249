/** Run by Vitest, for the sake of the tests' homes and clock. */
import { expect, test } from "vitest";
import { makeHome, setClock } from "../test/support/home.ts";
import { CSS, costsOf, report } from "./harness.js";
import { listing } from "./pages.js";

async function feedWith(stored) {
  const home = makeHome(`<feed id="f"><file path="page.html" url="https://example.org/"/>${CSS}</feed>`);
  const show = async (page) => {
    // Past the two days for which a burst stays in the file.
    setClock(Date.now() + 3 * 86_400_000);
    home.write("config/page.html", page);
    expect(await home.refresh()).toMatch(/^f: [1-9]\d* new/);
  };
  for (let newest = 1000; newest <= stored; newest += 1000) await show(listing(1, newest, 20));
  let newest = stored + 50;
  return () => show(listing(1, ++newest));
}

test("a refresh with many items stored", async () => {
  const [fresh, large] = await costsOf(await feedWith(0), await feedWith(100_000));
  report("one new item, with 100,000 stored", `${large.toFixed(1)} ms  ${(large / fresh).toFixed(2)} × a fresh feed`);
}, 900_000);
