/** How the cost grows with stored items and with a folder's mails. Vitest runs it, for the tests' homes and Dovecot. */
import { afterAll, expect, test } from "vitest";
import { startDovecot } from "../test/support/dovecot.ts";
import { makeHome, setClock } from "../test/support/home.ts";
import { mailOf } from "../test/support/mail.ts";
import { CSS, median, report } from "./harness.js";
import { listing, newsletter } from "./pages.js";

const dovecot = await startDovecot();
afterAll(() => dovecot.stop());

async function homeWith(mails) {
  const account = dovecot.account();
  await account.dropIntoInbox(mails);
  return makeHome(`${account.element()}<feed id="f"><mail from="news@"/></feed>`);
}

/** The median CPU time of each job, in ms. They take turns, so that all meet the same state of the machine. */
async function costsOf(...jobs) {
  const costs = jobs.map(() => []);
  for (let turn = 0; turn < 400; turn++)
    for (const [index, job] of jobs.entries()) {
      const before = process.cpuUsage();
      await job();
      const { user, system } = process.cpuUsage(before);
      costs[index].push((user + system) / 1000);
    }
  return costs.map((each) => median(each.slice(100)));
}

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

test("a poll with nothing new", async () => {
  const pollOf = (home) => async () => expect(await home.refresh()).toContain("0 new");
  const mails = Array.from({ length: 50_000 }, () => mailOf({ from: "other@example.org" }));
  const [empty, full] = await costsOf(pollOf(await homeWith([])), pollOf(await homeWith(mails)));
  report(
    "a poll of 50,000 mails with nothing new",
    `${full.toFixed(1)} ms  ${(full / empty).toFixed(2)} × an empty folder`,
  );
}, 900_000);

test("a first import", async () => {
  const home = await homeWith(Array.from({ length: 5000 }, (_, number) => newsletter(number).replaceAll("\n", "\r\n")));
  const began = performance.now();
  const { status, stderr } = await home.cli("run");
  expect([status, stderr]).toEqual([0, expect.stringContaining("of 5,000 mails")]);
  report("a first import of 5,000 mails of 50 KB", `${Math.round((performance.now() - began) / 1000)} s`);
}, 900_000);
