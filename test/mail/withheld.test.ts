/** Servers that fail to give a mail. */
import { describe, expect, test } from "vitest";
import { makeHome, setClock } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { startScriptedImap } from "../support/scripted-imap.ts";

async function setUp(subjects = "ABC") {
  setClock("2024-03-10");
  const mails = new Map([...subjects].map((subject, index) => [index + 1, mailOf({ subject })]));
  const server = await startScriptedImap(mails);
  const home = makeHome(`${server.element}<feed id="f"><mail from="news@"/></feed>`);
  return { mails, server, home, titles: () => home.titles().sort().join("") };
}

describe.each([
  [["body"], "skip"],
  [["body"], "nil"],
  [["body"], "empty"],
  [["body"], "no"],
  [["body"], "hang up"],
  [["head", "body"], "skip"],
  [["head", "body"], "no"],
])("a mail whose %s gets %j", (kinds, failing) => {
  test("blocks no other, is named once, and comes when it can", async () => {
    const { server, home, titles } = await setUp();
    server.fail = (kind, uid) => (uid === 2 && kinds.includes(kind) ? failing : undefined);
    await home.refresh();
    expect(await home.refresh()).not.toContain("failed");
    expect(titles()).toBe("AC");
    expect(home.items("status")).toMatchObject([
      { title: "f could not fetch 1 mail", description: expect.stringContaining("of 2024-03-05 08:00 in m/INBOX") },
    ]);

    server.fail = () => undefined;
    await home.refresh();
    expect([titles(), home.titles("status")[0]]).toEqual(["ABC", "f misses no mail any more"]);
  });
});

test("a mail whose structure cannot be parsed comes at once", async () => {
  const { server, home, titles } = await setUp();
  server.fail = (kind, uid) => (uid === 2 && kind === "head" ? "odd" : undefined);
  await home.refresh();
  expect([titles(), home.titles("status")]).toEqual(["ABC", []]);
});

test("a mail that the server confirms to be gone is no longer asked for", async () => {
  const { server, home, mails } = await setUp();
  server.fail = (_, uid) => (uid === 2 ? "no" : undefined);
  await home.refresh();
  mails.delete(2);
  expect(await home.refresh()).not.toContain("could not be fetched");
  expect(home.titles("status")[0]).toBe("f misses no mail any more");
});

test("an empty search loses nothing, in the first import or later", async () => {
  const { server, home, mails, titles } = await setUp();
  for (const expected of ["ABC", "ABCD"]) {
    server.fail = (kind) => (kind === "search" ? "skip" : undefined);
    await home.refresh();
    server.fail = () => undefined;
    await home.refresh();
    expect(titles()).toBe(expected);
    mails.set(4, mailOf({ subject: "D" }));
  }
});

test("nor does a server that cannot search by date", async () => {
  const { server, home, titles } = await setUp();
  server.fail = (kind, _, command) => (kind === "search" && command.includes("SINCE") ? "skip" : undefined);
  await home.refresh();
  expect(titles()).toBe("ABC");
});

test("a server that gives no mail at all is a failure, and loses nothing", async () => {
  const { server, home } = await setUp("x".repeat(60));
  server.fail = (kind) => (kind === "body" ? "no" : undefined);
  expect(await home.refresh()).toMatch(/failed: .*Try later/);
  server.fail = () => undefined;
  await home.refresh();
  expect(home.items()).toHaveLength(60);
});

test("feeds that are due together read each mail's headers once", async () => {
  const { server, home } = await setUp();
  const asked = [];
  server.fail = (kind, uid) => void asked.push(`${kind} ${uid}`);
  const feeds = Array.from({ length: 12 }, (_, n) => `<feed id="f${n}"><mail subject="${"ABCD"[n % 4]}"/></feed>`);
  home.define(server.element + feeds.join(""));
  await home.refresh();
  expect(asked.filter((each) => each.startsWith("head"))).toEqual(["head 1", "head 2", "head 3"]);
  expect(["f0", "f5", "f11"].map((id) => home.titles(id))).toEqual([["A"], ["B"], []]);
});
