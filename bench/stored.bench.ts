/** Run by Vitest, for the sake of the tests' homes and clock. */
import { expect, onTestFinished, test } from "vitest";
import { readTable } from "../src/definition/folder.ts";
import { refresh } from "../src/refresh/refresh.ts";
import { closeServices, openServices } from "../src/refresh/services.ts";
import { SharedReads } from "../src/sources/shared-reads.ts";
import { Pool } from "../src/worker/pool.ts";
import { makeHome, setClock } from "../test/support/home.ts";
import { CSS, cpuOf, inTurns, report } from "./harness.js";
import { listing } from "./pages.js";

/** Shared, or filling one feed would also train its worker on larger pages than the other's. */
const patterns = new Pool(true);

async function feedWith(stored) {
  const home = makeHome(`<feed id="f"><file path="page.html" url="https://example.org/"/>${CSS}</feed>`);
  const { feeds } = readTable(home);
  const services = { ...openServices(home, { address: "http://127.0.0.1/" }), patterns };
  onTestFinished(() => closeServices(services));
  const show = async (page) => {
    // Past the two days for which a burst stays in the file.
    setClock(Date.now() + 3 * 86_400_000);
    home.write("config/page.html", page);
    return cpuOf(async () => {
      const { line } = await refresh(feeds[0], services, new SharedReads(feeds, home.data));
      expect(line).toMatch(/^f: [1-9]\d* new/);
    });
  };
  for (let newest = 1000; newest <= stored; newest += 1000) await show(listing(1, newest, 20));
  let newest = stored + 50;
  return () => show(listing(1, ++newest));
}

test("a refresh with many items stored", async () => {
  const [fresh, large] = await inTurns(await feedWith(0), await feedWith(100_000));
  report("one new item, with 100,000 stored", `${large.toFixed(1)} ms  ${(large / fresh).toFixed(2)} × a fresh feed`);
}, 900_000);
