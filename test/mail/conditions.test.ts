/** Which mail a feed publishes. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { readMessages } from "../../src/mail/message/index.ts";
import { meets } from "../../src/sources/mail-route.ts";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { daysLater, weekLater } from "../support/stored.ts";
import { lacks } from "../support/tools.ts";
import { startSite } from "../support/web.ts";

test.each([
  ["news@a.example", "Weekly <NEWS@a.example>", true],
  ["news@a.example", "othernews@a.example", false],
  ["news@a.example", "news@a.example.net", false],
  ["news@a.example", '"news@a.example" <x@b.example>', false],
  ["news@a.example", '"<news@a.example>" <x@b.example>', false],
  ["<news@a.example>", '"<news@a.example>" <x@b.example>', false],
  ["@a.example", "x@a.example", true],
  ["@a.example", "x@mail.a.example", true],
  ["@a.example", "x@nota.example", false],
  ["@a.example", "x@a.example.net", false],
  ["news@", "othernews@a.example", true],
  ["a.example", "x@nota.example", true],
  ["weekly", "The Weekly <x@b.example>", true],
])("the condition %s, on %s: %s", async (text, header, expected) => {
  const [{ routes }] = await readMessages(Buffer.from(mailOf({ from: header, to: `b@c.example, ${header}` })));
  expect([meets(routes, { from: text }), meets(routes, { to: text })]).toEqual([expected, expected]);
});

test("a mailbox's feeds are polled together, every ten minutes", () => {
  const home = makeHome(`<mailbox id="m" host="h" user="u" password="p"/>
    <feed id="a"><mail from="a"/></feed><feed id="b"><mail from="b"/></feed>`);
  const [a, b] = readTable(home).feeds.map(({ schedule }) => schedule);
  expect([a, b]).toEqual([expect.stringMatching(/^(\d),1\1,2\1,3\1,4\1,5\1 \* \* \* \*$/), a]);
});

describe.skipIf(lacks("dovecot", "openssl"))("in a folder", () => {
  let dovecot: Awaited<ReturnType<typeof startDovecot>>;
  beforeAll(async () => {
    dovecot = await startDovecot();
  });
  afterAll(() => dovecot.stop());

  function setUp(attributes, patterns = "") {
    const account = dovecot.account();
    const home = makeHome();
    const define = (text) => home.define(`${account.element()}<feed id="f"><mail ${text}/>${patterns}</feed>`);
    define(attributes);
    const stored = () =>
      readdirSync(home.data)
        .filter((name) => name.startsWith("infoscraper.db"))
        .map((name) => readFileSync(join(home.data, name), "latin1"))
        .join();
    const empty = (folder = "INBOX") =>
      account.session(async (client) => {
        await client.mailboxOpen(folder);
        await client.messageDelete("1:*");
      });
    return { account, home, define, stored, empty, titles: () => home.titles().sort() };
  }
  const issue = (subject, more = {}) => mailOf({ subject, "List-Unsubscribe": "<https://example.org/u>", ...more });
  const code = () => mailOf({ subject: "Sign in", text: "Your code is 902211." });

  describe("a list sender's other mail", () => {
    test("is left out, whichever comes first, and status.xml says so without its words", async () => {
      const { account, home, define, titles } = setUp('from="news@example.org"');
      await account.deliver([code(), issue("A")]);
      await home.refresh();
      await account.deliver([issue("B"), code()]);
      await home.refresh();
      await weekLater(home);
      expect(titles()).toEqual(["A", "B"]);
      expect(home.titles("status")).toEqual(Array(2).fill("f left out a mail that is no newsletter"));
      expect(home.published()).not.toMatch(/902211|Sign in/);
      expect((await home.cli("preview f")).stdout).not.toContain("Sign in");

      define('from="news@example.org" all="true"');
      await home.refresh();
      expect(titles()).toEqual(["A", "B", "Sign in", "Sign in"]);
    });

    test("is published while less than half of its mail has the headers, and is never taken back", async () => {
      const { account, home, titles } = setUp('from="news@example.org"');
      const arrive = async (...mails) => {
        await account.deliver(mails);
        await home.refresh();
        return titles().join("");
      };
      const plain = (subject) => mailOf({ subject });
      expect(await arrive(plain("1"), plain("2"))).toBe("12");
      expect(await arrive(issue("3"), plain("4"))).toBe("1234");
      expect(await arrive(issue("5"), issue("6"), issue("7"))).toBe("1234567");
      expect(home.titles("status")).toEqual([]);
      expect(await arrive(plain("8"))).toBe("1234567");
      expect(await arrive(plain("9"))).toBe("123456789");
    });

    test("that was published stays when other patterns split it", async () => {
      const { account, home, titles } = setUp('from="news@"');
      await account.deliver(mailOf({ subject: "Plain", html: "<h2>Frost</h2><h2>Thaw</h2>" }));
      await home.refresh();
      await account.deliver(issue("A", { html: "<h2>Rain</h2><h2>Snow</h2>" }));
      await home.refresh();
      home.define(`${account.element()}<feed id="f"><mail from="news@"/><item css="h2"/></feed>`);
      await home.refresh();
      expect(titles()).toEqual(["Frost", "Rain", "Snow", "Thaw"]);
    });

    test("is erased by `retain` like any other, and stays left out if that is undone", async () => {
      const { account, home, stored, titles } = setUp("");
      const define = (retain) => home.define(`${account.element()}<feed id="f" ${retain}><mail from="news@"/></feed>`);
      await account.deliver([issue("A"), code()]);
      for (const retain of ['retain="1"', 'retain="1"', "", 'retain="1"']) {
        define(retain);
        await daysLater(home, 2);
        expect([titles(), stored().includes("902211")]).toEqual([["A"], true]);
      }
      await weekLater(home);
      expect([titles(), stored().includes("902211")]).toEqual([["A"], false]);
    });

    test.each([
      ["older than the first import reaches", 'from="news@"', new Date(Date.now() - 50 * 86_400_000)],
      ["not the feed's", 'subject="Sign"', new Date()],
    ])("is left out where the list mail is %s", async (_, conditions, received) => {
      const { account, home, titles } = setUp(conditions);
      await account.deliver(issue("A"), "INBOX", received);
      await account.deliver(code());
      await home.refresh();
      expect([titles(), home.titles("status")]).toEqual([[], ["f left out a mail that is no newsletter"]]);
    });

    test("is published if it confirms a subscription, is a forwarded issue, or its sender has no list", async () => {
      const { account, home, titles } = setUp('from="@example.org"');
      const html =
        '<p>Please confirm your subscription.</p><a href="https://example.org/c?t=a1b2c3d4e5">Confirm subscription</a>';
      await account.deliver([
        issue("A"),
        mailOf({ subject: "Confirm your subscription", html }),
        mailOf({ from: "mum@example.com", subject: "Fwd: B", text: "From: news@example.org\nSubject: B\n\nNews." }),
        mailOf({ from: "club@example.org", subject: "Plain" }),
      ]);
      await home.refresh();
      expect(titles()).toEqual(["A", "B", "Confirm your subscription", "Plain"]);
    });
  });

  describe("after a condition is edited", () => {
    const salary = () => mailOf({ from: "Payroll <hr@example.org>", subject: "Salary", text: "Confidential figures" });

    test("mail that no longer meets it is hidden, and erased a week later. The rest stays though the folder is empty", async () => {
      const { account, home, define, stored, empty } = setUp('from="example.org"');
      await account.deliver([issue("A"), salary()]);
      await home.refresh();
      const kept = home.items().filter(({ title }) => title === "A");
      expect(stored()).toContain("Confidential");
      await empty();
      define('from="news@example.org"');
      await home.refresh();
      expect([home.items(), home.titles("status")]).toEqual([kept, ["f hides 1 mail"]]);
      expect(home.published()).not.toMatch(/Confidential|Salary|Payroll|hr@/);
      for (const days of [0, 1, 1, 1, 1, 1, 1]) await daysLater(home, days);
      expect(stored()).toContain("Confidential");
      await daysLater(home, 1);
      expect(home.items()).toEqual(kept);
      expect(home.published() + stored()).not.toMatch(/Confidential|Salary|Payroll|hr@/);
    });

    const [FOLDER, PAYROLL] = ['<mail folder="Letters"/>', '<mail from="hr@example.org"/>'];
    const feed = (id, sources) => `<feed id="${id}">${sources}</feed>`;
    test.each([
      ["a <mail> that is commented out", feed("f", FOLDER + PAYROLL), feed("f", `<!-- ${FOLDER} -->${PAYROLL}`)],
      ["two swapped ids", feed("f", FOLDER) + feed("g", PAYROLL), feed("g", FOLDER) + feed("f", PAYROLL)],
    ])("what %s hides is back for good once that is undone", async (_, config, slip) => {
      const { account, home, empty } = setUp("");
      await account.deliver(issue("A"), "Letters");
      await account.deliver(salary());
      home.define(account.element() + config);
      await home.refresh();
      const before = home.items();
      await empty("Letters");
      home.define(account.element() + slip);
      await daysLater(home, 0);
      expect(home.titles()).toEqual(["Salary"]);
      expect(home.titles("status")).toContain("f hides 1 mail");
      home.define(account.element() + config);
      await weekLater(home);
      expect(home.items()).toEqual(before);
    });

    test("old mail that a higher `since` brings in is not pushed", async () => {
      const hook = await startSite({ "/": "" });
      const { account, home, define, titles } = setUp('from="news@"', `<notify url="${hook.url}/"/>`);
      const received = new Date(Date.now() - 50 * 86_400_000);
      await account.deliver(issue("Old", { Date: received.toUTCString() }), "INBOX", received);
      await account.deliver(issue("A"));
      await home.refresh();
      define('from="news@" since="90"');
      await home.refresh();
      expect([titles(), hook.requests]).toEqual([["A", "Old"], []]);
    });

    test.each(['from="nwes@example.org"', 'from="news@example.org" subject="Isue"', 'folder="Nope" from="nwes@"'])(
      "a mistake such as %s only unpublishes, and mending it brings all back",
      async (slip) => {
        const beside = (conditions) => `from="hr@example.org"/><mail ${conditions}`;
        const { account, home, define, empty } = setUp(beside('from="news@example.org"'));
        await account.deliver([issue("A"), salary()]);
        await home.refresh();
        const before = home.items();
        await empty();
        define(beside(slip));
        await home.refresh();
        expect(home.titles()).toEqual(["Salary"]);
        define(beside('from="news@example.org"'));
        await home.refresh();
        expect(home.items()).toEqual(before);
      },
    );

    test("mail stored without its headers is judged by the folder's, or else kept", async () => {
      const { account, home, define, empty, titles } = setUp('from="example.org"');
      await account.deliver(mailOf({ from: "old@example.org", subject: "Gone" }));
      await home.refresh();
      await empty();
      await account.deliver([issue("A"), salary()]);
      await home.refresh();
      home.sql("UPDATE mails SET delivery = NULL");
      define('from="news@example.org"');
      await home.refresh();
      expect(titles()).toEqual(["A", "Gone"]);
    });
  });

  test.each([
    ["whole", ""],
    ["split", '<item css="p"/>'],
  ])(
    "mail that laxer rules stored %s is cleaned again, also if it is gone, and keeps its GUIDs",
    async (_, patterns) => {
      const { account, home, empty } = setUp('from="news@"', patterns);
      const to = "Ada Lindqvist <ada@example.net>";
      const html = (news) => `<p>${news} MARK</p><p>Also ${news} elsewhere</p>`;
      await account.deliver(issue("Gone", { to, html: html("Frost") }));
      await home.refresh();
      await empty();
      await account.deliver(issue("There", { to, html: html("Thaw") }));
      await home.refresh();
      const guids = home.items().map(({ guid }) => guid);
      const leak =
        'for Ada Lindqvist, and for all in the valley. <a href=\\"https://example.org/x/9f8e7d6c5b\\">Unsubscribe</a>';
      home.sql(
        `UPDATE items SET fields = json_remove(replace(fields, 'MARK', '${leak}'), '$.sender'), shown = replace(shown, 'MARK', '${leak}')`,
      );
      home.sql(
        `UPDATE mails SET page = replace(page, 'MARK', '${leak}'), headers = NULL, cleaning = 0, published = NULL`,
      );
      home.sql("UPDATE sources SET state = json_remove(state, '$.cleaning')");
      home.sql("UPDATE documents SET release = NULL");

      await home.refresh();
      expect(home.items().map(({ guid }) => guid)).toEqual(guids);
      expect(home.published()).toMatch(/Frost for/);
      expect(home.sql("SELECT DISTINCT fields ->> 'sender' AS sender FROM items")).toEqual([
        { sender: "news@example.org" },
      ]);
      expect(home.published()).not.toMatch(/Lindqvist|9f8e7d6c5b/);
    },
  );

  test("the mailbox's user is a recipient, though no header names them", async () => {
    const { account, home } = setUp('from="news@"');
    await account.deliver(mailOf({ to: "undisclosed-recipients:;", text: `Credits of ${account.user}: three` }));
    await home.refresh();
    expect(home.items()[0].description).toBe("<p>Credits of [hidden]: three</p>");
  });

  test.each([
    ['from="nwes@example.org"', "Did you mean news@example.org?"],
    ['list="wekly.example.org"', "Did you mean weekly.example.org?"],
    ['from="someone@else.example"', 'raise "since"'],
  ])("a feed with %s says that it has met no mail", async (conditions, advice) => {
    const { account, home, define } = setUp(conditions);
    await account.deliver(issue("A", { "List-Id": "<weekly.example.org>" }));
    await home.cli("run");
    const { status, stdout } = await home.cli("status");
    expect([status, stdout]).toEqual([0, expect.stringContaining(advice)]);
    expect(home.read("feeds/index.html")).toContain("No mail has met its conditions yet");
    define('from="news@"');
    await home.cli("run");
    expect((await home.cli("status")).stdout + home.read("feeds/index.html")).not.toContain("No mail");
  });
});
