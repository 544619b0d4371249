import { describe, expect, test, vi } from "vitest";
import { makeHome, setClock } from "../support/home.ts";
import { startScriptedImap } from "../support/scripted-imap.ts";

const MINUTE = 60_000;
const QUOTA = "NO [OVERQUOTA] Account exceeded command or bandwidth limits.";
const feedOf = (id) => `<feed id="${id}"><mail from="news@" since="9999"/></feed>`;
const issue = (n) => `From: news@example.org\r\nSubject: ${n}\r\nMessage-ID: <${n}@example.org>\r\n\r\nIssue ${n}.\r\n`;

async function setUp(ids = ["f"]) {
  const server = await startScriptedImap(new Map([1, 2, 3, 4].map((n) => [n, issue(n)])));
  return { server, home: makeHome(server.element + ids.map(feedOf).join("")) };
}

describe.each([
  QUOTA,
  "NO [LIMIT] Später",
  "BAD Request is throttled. Suggested Backoff Time: 92415 milliseconds",
  "* BYE [LIMIT]",
])("%s", (answer) => {
  test.each(["greeting", "LOGIN", "LIST", "EXAMINE", "UID SEARCH", "BEFORE", "HEADER]", "BODY.PEEK[]"])(
    "at %s is the last that the server hears, from any feed",
    async (at) => {
      const { server, home } = await setUp(["f", "g"]);
      server.refuse = (command) => (command.includes(at) ? answer : undefined);
      const log = `${await home.refresh()}\n${await home.refresh()}`;
      expect(log.match(/is limiting this account.*alone for 15 minutes/g)).toHaveLength(4);
      expect(log).not.toContain("could not be fetched");
      expect(server.commands.findIndex((command) => command.includes(at))).toBe(server.commands.length - 1);
    },
  );

  test("keeps the mail that came before it, and the others come after the rest", async () => {
    const { server, home } = await setUp();
    setClock(Date.now());
    server.refuse = (kind, uid) => (kind === "body" && uid === 3 ? answer : undefined);
    await home.refresh();
    expect(home.titles().sort()).toEqual(["1", "2"]);
    server.refuse = (kind, uid) => (kind === "body" && uid < 3 ? answer : undefined);
    vi.setSystemTime(Date.now() + 15 * MINUTE);
    expect(await home.refresh()).toContain("2 new");
    expect(home.titles().sort()).toEqual(["1", "2", "3", "4"]);
    expect(home.published()).not.toContain("could not fetch");
  });
});

test("the cursor does not pass a mail that was left out before the limit", async () => {
  const { server, home } = await setUp();
  setClock(Date.now());
  server.fail = (kind, uid) => (uid === 1 || (kind === "body" && uid === 2) ? "skip" : undefined);
  server.refuse = (kind, uid) => (kind === "body" && uid === 4 ? QUOTA : undefined);
  await home.refresh();
  expect(home.titles()).toEqual(["3"]);
  server.fail = server.refuse = () => undefined;
  vi.setSystemTime(Date.now() + 15 * MINUTE);
  await home.refresh();
  expect(home.titles().sort()).toEqual(["1", "2", "3", "4"]);
});

test("the rest grows though the login works, and starts anew after a quiet time", async () => {
  const { server, home } = await setUp();
  setClock(Date.now());
  server.refuse = (kind) => (kind === "body" ? QUOTA : undefined);
  const rests = [];
  for (const minutes of [0, 15, 45, 600]) {
    vi.setSystemTime(Date.now() + minutes * MINUTE);
    rests.push(Number(/alone for (\d+)/.exec(await home.refresh())[1]));
  }
  expect(rests).toEqual([15, 45, 60, 15]);
});

test("another process keeps to the rest", async () => {
  const { server, home } = await setUp();
  server.refuse = (kind) => (kind === "body" ? QUOTA : undefined);
  await home.cli("run");
  server.commands = [];
  expect(await home.program("run")).toMatchObject({ status: 1, stderr: expect.stringContaining("is limiting") });
  expect(server.commands).toEqual([]);
});

test("a warning of a full mailbox is no limit, nor is a command that succeeds slowly", async () => {
  const { server, home } = await setUp();
  server.refuse = (command) =>
    command.startsWith("LOGIN") ? "OK Success [THROTTLED]\r\n* NO [OVERQUOTA] Soft quota exceeded" : undefined;
  expect(await home.refresh()).toContain("4 new");
});
