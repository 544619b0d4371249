/** Run by Vitest, for the sake of the tests' Dovecot. */
import { afterAll, expect, test } from "vitest";
import { startDovecot } from "../test/support/dovecot.ts";
import { makeHome } from "../test/support/home.ts";
import { mailOf } from "../test/support/mail.ts";
import { cpuOf, inTurns, report } from "./harness.js";
import { newsletter } from "./pages.js";

const dovecot = await startDovecot();
afterAll(() => dovecot.stop());

async function homeWith(mails) {
  const account = dovecot.account();
  await account.dropIntoInbox(mails);
  return makeHome(`${account.element()}<feed id="f"><mail from="news@"/></feed>`);
}

test("a poll with nothing new", async () => {
  const pollOf = (home) => () => cpuOf(async () => expect(await home.refresh()).toContain("0 new"));
  const mails = Array.from({ length: 50_000 }, () => mailOf({ from: "other@example.org" }));
  const [empty, full] = await inTurns(pollOf(await homeWith([])), pollOf(await homeWith(mails)));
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
