/** Run by Vitest, for the sake of the tests' Dovecot. */
import { afterAll, expect, test } from "vitest";
import { startDovecot } from "../test/support/dovecot.ts";
import { makeHome } from "../test/support/home.ts";
import { mailOf } from "../test/support/mail.ts";
import { cpuOf, inTurns, median, report, run } from "./harness.js";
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

test("many feeds on one folder", async () => {
  const account = dovecot.account();
  const from = (number) => (number < 30 ? `news${number}@example.org` : `other${number}@example.net`);
  await account.dropIntoInbox(Array.from({ length: 1030 }, (_, number) => mailOf({ from: from(number) })));
  const importAndPoll = (count) => {
    const feeds = Array.from({ length: count }, (_, n) => `<feed id="f${n}"><mail from="${from(n)}"/></feed>`);
    const { root } = makeHome(account.element() + feeds.join(""));
    return [run(root, ": 1 new"), run(root, ": 0 new")];
  };
  const turns = Array.from({ length: 5 }, () => [importAndPoll(1), importAndPoll(30)]);
  for (const [step, name] of ["a first import", "nothing new"].entries()) {
    const [one, many] = [0, 1].map((column) => median(turns.map((turn) => turn[column][step])));
    report(`30 feeds on 1,030 mails: ${name}`, `${Math.round(many)} ms  ${(many / one).toFixed(2)} × one feed`);
  }
}, 900_000);

test("a first import", async () => {
  const home = await homeWith(Array.from({ length: 5000 }, (_, number) => newsletter(number).replaceAll("\n", "\r\n")));
  const began = performance.now();
  const { status, stderr } = await home.cli("run");
  expect([status, stderr]).toEqual([0, expect.stringContaining("of 5,000 mails")]);
  report("a first import of 5,000 mails of 50 KB", `${Math.round((performance.now() - began) / 1000)} s`);
}, 900_000);
