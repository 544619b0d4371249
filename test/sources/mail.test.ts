import { readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { SharedReads } from "../../src/sources/shared-reads.ts";
import { Pool } from "../../src/worker/pool.ts";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome, setClock, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { listen } from "../support/ports.ts";
import { lacks } from "../support/tools.ts";

const STORIES = '<item start="^\\* (?<title>.*)"/>';
const issue = (subject, more = {}) => mailOf({ subject, text: `* ${subject} one\n* ${subject} two`, ...more });

describe.skipIf(lacks("dovecot", "openssl"))("IMAP", () => {
  let dovecot: Awaited<ReturnType<typeof startDovecot>>;
  beforeAll(async () => {
    dovecot = await startDovecot();
  });
  afterAll(() => dovecot.stop());

  function setUp(body = '<mail from="news@"/>', attributes?: string) {
    const account = dovecot.account();
    const home = makeHome();
    const define = (text) => home.define(`${account.element(attributes)}<feed id="f">${text}</feed>`);
    define(body);
    return { account, home, define };
  }

  /**
   * Stands between the program and Dovecot, and records what is asked. It hangs up when an answer holds `dropAt`.
   * From `holdAt` on it keeps the answer back in `held`, and `drip` hands on so many bytes of that.
   */
  async function startRelay() {
    const relay = {
      port: 0,
      asked: "",
      connections: 0,
      dropAt: undefined,
      holdAt: undefined,
      held: "",
      drip: undefined,
    };
    const server = createServer((client) => {
      relay.connections++;
      const upstream = connect(dovecot.port, "127.0.0.1").on("error", () => {});
      client.on("error", () => {}).on("close", () => upstream.destroy());
      client.on("data", (data) => {
        relay.asked += data;
        upstream.write(data);
      });
      relay.drip = (length = relay.held.length) => {
        client.write(relay.held.slice(0, length), "latin1");
        relay.held = relay.held.slice(length);
      };
      // Without compression, both directions stay readable here.
      upstream
        .on("end", () => client.end())
        .on("data", (data) => {
          const text = data.toString("latin1").replace(" COMPRESS=DEFLATE", "");
          if (relay.dropAt && text.includes(relay.dropAt))
            client.end(text.slice(0, text.indexOf(relay.dropAt)), "latin1");
          else if (relay.held || (relay.holdAt && text.includes(relay.holdAt))) relay.held += text;
          else if (client.writable) client.write(text, "latin1");
        });
    });
    onTestFinished(() => void server.close());
    relay.port = await listen(server);
    return relay;
  }
  const through = (relay, password = "pass") => `port="${relay.port}" security="none" password="${password}"`;

  test("mail is routed by all its conditions, over one connection, and no flag changes", async () => {
    const relay = await startRelay();
    const account = dovecot.account();
    await account.deliver([
      mailOf({ subject: "=?utf-8?q?Caf=C3=A9?= weekly", from: "Ann <ann@a.example>" }),
      mailOf({ subject: "Private", from: "Ann <ann@a.example>" }),
      mailOf({ subject: "Listed", from: "things@example.org", "List-Id": "Things <things.example>" }),
      mailOf({ subject: "Copied", Cc: "me+cc@example.net" }),
      mailOf({ subject: "Delivered", "Delivered-To": "me+cc@example.net" }),
    ]);
    await account.deliver(mailOf({ subject: "Filed" }), "Letters");
    const routes = ['from="ANN@" subject="CAFÉ"', 'list="things.example"', 'to="me+cc@"', 'folder="Letters"'];
    const home = makeHome(
      account.element(through(relay)) +
        routes.map((route, index) => `<feed id="f${index}"><mail mailbox="m" ${route}/></feed>`).join(""),
    );
    const flags = await account.flags();

    expect((await home.cli("run")).status).toBe(0);
    expect(routes.map((_, index) => home.titles(`f${index}`).sort())).toEqual([
      ["Café weekly"],
      ["Listed"],
      ["Copied", "Delivered"],
      ["Filed"],
    ]);
    expect(relay.connections).toBe(1);
    expect(relay.asked).not.toMatch(/ (?:SELECT|STORE) |BODY\[/);
    expect(await account.flags()).toEqual(flags);
  });

  test("it resumes after the last mail, and a poll with nothing new fetches nothing", async () => {
    const relay = await startRelay();
    const { account, home } = setUp(`<mail from="news@"/>${STORIES}`, through(relay));
    await account.deliver(issue("Old"), "INBOX", new Date(Date.now() - 40 * 86_400_000));
    await account.deliver(issue("A"));
    await home.refresh();
    relay.asked = "";
    expect(await home.refresh()).toContain("0 new, 2 items");
    expect(relay.asked).not.toMatch(/FETCH|SEARCH/);
    await account.deliver(issue("B"));
    await home.refresh();
    expect(home.titles()).toEqual(["B one", "B two", "A one", "A two"]);
  });

  test("a move or a new UIDVALIDITY repeats nothing and loses nothing", async () => {
    const { account, home } = setUp('<mail folder="News"/><mail folder="Read"/>');
    const mails = [issue("A"), issue("B", { "Message-ID": undefined })];
    await account.deliver(mails, "News");
    await account.deliver([], "Read");
    await home.refresh();
    const before = home.items();
    await account.session((client) => client.mailboxDelete("News"));
    await account.deliver([issue("C"), mails[1]], "News");
    await account.deliver(mails[0], "Read");
    await home.refresh();
    expect(home.titles()).toEqual(["C", "B", "A"]);
    expect(home.items().slice(1)).toEqual(before);
  });

  test("mails that share a Message-ID all come, once, in one batch or in several", async () => {
    const { account, home, define } = setUp('<mail folder="News"/><mail folder="Read"/>');
    const mails = ["A", "B", "C"].map((subject) => issue(subject, { "Message-ID": "<same@example.org>" }));
    await account.deliver(mails.slice(0, 2), "News");
    await account.deliver([], "Read");
    await home.refresh();
    await account.deliver(mails[2], "News");
    await home.refresh();
    const before = home.items();
    expect(home.titles().sort()).toEqual(["A", "B", "C"]);
    await account.deliver(mails.toReversed(), "Read");
    await home.refresh();
    expect(home.items()).toEqual(before);

    define('<mail folder="News"/><mail folder="Read"/><cut regex="^\\* . two"/>');
    await home.refresh();
    expect(home.items()).toEqual(
      before.map((item) => ({ ...item, description: `<ul><li>${item.title} one</li></ul>` })),
    );
  });

  test("a server that dies mid-fetch loses nothing", async () => {
    const relay = await startRelay();
    const { account, home } = setUp(undefined, through(relay));
    await account.deliver([issue("A"), issue("B"), issue("C")]);
    relay.dropAt = "* B two";
    expect(await home.refresh()).toContain("closed the connection");
    expect(home.titles()).toEqual(["C", "A"]);
    relay.dropAt = undefined;
    await home.refresh();
    expect(home.titles()).toEqual(["B", "C", "A"]);
  });

  describe("a server that drips", () => {
    /** Gives a byte every 10 s, on a clock that only this moves. */
    async function dripFor(relay, seconds) {
      await until(() => relay.held);
      for (let passed = 0; passed < seconds; passed += 10) {
        relay.drip(1);
        await sleep(1);
        vi.advanceTimersByTime(10_000);
      }
    }
    async function holding(holdAt, mails, body?) {
      const relay = Object.assign(await startRelay(), { holdAt });
      const { account, home } = setUp(body, through(relay));
      await account.dropIntoInbox(mails);
      vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
      onTestFinished(() => void vi.useRealTimers());
      return { relay, home, outcome: home.refresh() };
    }

    test.each(["Logged in", "[READ-ONLY]", "earch completed", "RFC822.SIZE", "* A two"])(
      "is given up at %j, and loses nothing",
      async (holdAt) => {
        const { relay, home, outcome } = await holding(holdAt, [issue("A")]);
        await dripFor(relay, 120);
        expect(await outcome).toContain("127.0.0.1 took longer than the limit of 120 s");
        Object.assign(relay, { holdAt: undefined, held: "" });
        await home.refresh();
        expect(home.titles()).toEqual(["A"]);
      },
    );

    test("has more time for a large mail, and a source that waits for the connection is not timed", async () => {
      const large = mailOf({ subject: "Large", text: `Begin\n${"A line of words.\n".repeat(20_000)}` });
      const { relay, home, outcome } = await holding("Begin", [large], '<mail from="news@"/><mail from="other@"/>');
      await dripFor(relay, 150);
      relay.holdAt = undefined;
      relay.drip();
      expect(await outcome).not.toContain("failed");
      expect(home.titles()).toEqual(["Large"]);
    });
  });

  test("after a stop, the connection is not made anew", async () => {
    const relay = await startRelay();
    const { home } = setUp(undefined, through(relay));
    const { feeds } = readTable(home);
    const stop = new AbortController();
    const reads = new SharedReads(feeds, home.data, stop.signal);
    await reads.connection(feeds[0].sources[0].mailbox);
    stop.abort();
    await expect(reads.connection(feeds[0].sources[0].mailbox)).rejects.toBe(stop.signal.reason);
    expect(relay.connections).toBe(1);
  });

  test("a wrong password is named, and is not tried again until it has rested or is edited", async () => {
    const relay = await startRelay();
    const { account, home } = setUp(undefined, through(relay, "wrong"));
    for (let tries = 0; tries < 3; tries++) expect(await home.refresh()).toContain("refused the password");
    expect(relay.connections).toBe(1);
    setClock(Date.now() + 6 * 60_000);
    await home.refresh();
    expect(relay.connections).toBe(2);
    home.define(`${account.element(through(relay))}<feed id="f"><mail from="news@"/></feed>`);
    expect(await home.refresh()).not.toContain("failed");
  });

  test("a missing folder is named beside those that exist", async () => {
    expect(await setUp('<mail folder="Nwes"/>').home.refresh()).toMatch(/no folder "Nwes".*INBOX/);
  });

  test.each(["tls", "starttls"])("%s checks the certificate", async (security) => {
    const { account, home } = setUp(
      undefined,
      `port="${security === "tls" ? dovecot.tlsPort : dovecot.port}" security="${security}" password="pass"`,
    );
    await account.deliver(issue("A"));
    expect((await home.cli("run")).stderr).toContain("does not trust");
    await home.program("run", { env: { NODE_EXTRA_CA_CERTS: dovecot.cert } });
    expect(home.titles()).toEqual(["A"]);
  });

  test("without STARTTLS the password is not sent", async () => {
    const plain = await startDovecot({ tls: false });
    onTestFinished(() => plain.stop());
    expect(await setUp(undefined, `port="${plain.port}" security="starttls" password="pass"`).home.refresh()).toContain(
      "does not offer STARTTLS",
    );
    expect(plain.log()).not.toContain("Login:");
  });

  test("part chooses between HTML and text", async () => {
    const { account, home, define } = setUp();
    const text = "--b\nContent-Type: text/plain\n\nAs text\n--b\nContent-Type: text/html\n\n<p>As HTML</p>\n--b--";
    await account.deliver(mailOf({ "Content-Type": 'multipart/alternative; boundary="b"', text }));
    await home.refresh();
    expect(home.items()).toMatchObject([{ description: "<p>As HTML</p>" }]);
    define('<mail from="news@" part="text"/>');
    await home.refresh();
    expect(home.items()).toMatchObject([{ description: "<p>As text</p>" }]);
  });

  test("a mail that the patterns miss is published whole and reported, until they are mended", async () => {
    const { account, home, define } = setUp('<mail from="news@"/><item start="^- "/>');
    await account.deliver([issue("A"), issue("B")]);
    await home.refresh();
    expect([home.titles(), home.titles("status")]).toEqual([["B", "A"], ["f has a mail that was not split"]]);

    define(`<mail from="news@"/>${STORIES}`);
    await home.refresh();
    const stories = home.items();
    expect(home.titles()).toEqual(["B one", "B two", "A one", "A two"]);
    define('<mail from="news@"/><item start="^nothing"/>');
    await home.refresh();
    expect(home.items()).toEqual(stories);
  });

  test("a mail whose patterns were stopped is whole for now, and is split at the next refresh", async () => {
    const { account, home } = setUp(`<mail from="news@"/>${STORIES}`);
    await account.deliver([issue("A"), issue("B")]);
    const stopping = vi.spyOn(Pool.prototype, "run").mockRejectedValueOnce(new Error("it was stopped."));
    onTestFinished(() => stopping.mockRestore());
    await home.refresh();
    expect(home.titles().sort()).toEqual(["A", "B one", "B two"]);
    await home.refresh();
    expect(home.titles().sort()).toEqual(["A one", "A two", "B one", "B two"]);
  });

  test("a mail over 30 MB says so, and blocks nothing", async () => {
    const { account, home } = setUp(`<mail from="news@"/>${STORIES}`);
    await account.dropIntoInbox([mailOf({ subject: "Huge", text: `${"x".repeat(998)}\n`.repeat(32_000) }), issue("A")]);
    await home.refresh();
    expect(home.titles()).toEqual(["A one", "A two", "Huge"]);
    expect(home.items()[2].description).toContain("limit is 30 MB");
  });

  test("a forward is routed by the mail inside it", async () => {
    const { account, home } = setUp();
    const text =
      "Look, dear!\n\n---------- Forwarded message ---------\nFrom: Weekly <news@example.org>\nDate: Mon, 4 Mar 2024 at 08:00\nSubject: Issue 9\nTo: <mum@example.com>\n\nThe news.";
    await account.deliver([
      mailOf({ from: "mum@example.com", subject: "Fwd: Issue 9", text }),
      mailOf({ from: "mum@example.com", subject: "Fwd: private" }),
    ]);
    await home.refresh();
    expect(home.items()).toMatchObject([{ title: "Issue 9", author: "Weekly", description: "<p>The news.</p>" }]);
    expect(home.published()).not.toMatch(/mum@|dear/);
  });

  test("so is a forward whose subject a server has tagged, and a mail that is attached as a plain file", async () => {
    const { account, home } = setUp();
    const inline = "From: Weekly <news@example.org>\nSubject: Issue 9\n\nThe news.";
    const file = `Content-Type: application/octet-stream\nContent-Disposition: attachment; filename="saved.eml"`;
    const attached = `--b\n\nLook\n--b\n${file}\n\n${mailOf({ subject: "Issue 10" }).replaceAll("\r", "")}--b--`;
    const type = { "Content-Type": "multipart/mixed; boundary=b" };
    await account.deliver([
      mailOf({ from: "mum@example.com", subject: "[External] Fwd: Issue 9", text: inline }),
      mailOf({ from: "mum@example.com", subject: "For you", text: attached, ...type }),
    ]);
    await home.refresh();
    expect(home.titles().sort()).toEqual(["Issue 10", "Issue 9"]);
  });

  test.for([
    ['from="news@"', ["Issue 9"]],
    ['subject="Issue 9"', ["Issue 9"]],
    ['from="digest@"', ["Digest 4"]],
    ['from="mum@"', ["Biopsy", "Digest 4", "Issue 9"]],
  ] as const)("each mail attached to a forward is routed by itself: %s", async ([condition, titles]) => {
    const { account, home } = setUp(`<mail ${condition}/>`);
    const parts = [
      mailOf({ subject: "Issue 9" }),
      mailOf({ from: "doctor@example.com", subject: "Biopsy" }),
      mailOf({ from: "digest@example.com", subject: "Digest 4" }),
    ].map((mail) => `--b\nContent-Type: message/rfc822\n\n${mail.replaceAll("\r", "")}`);
    const type = { "Content-Type": "multipart/mixed; boundary=b" };
    await account.deliver([
      mailOf({ from: "mum@example.com", subject: "Fwd: Issue 9", text: `${parts.join("")}--b--`, ...type }),
    ]);
    await home.refresh();
    expect(
      home
        .items()
        .map(({ title }) => title)
        .sort(),
    ).toEqual(titles);
    expect(home.published().includes("Biopsy")).toBe(titles.length === 3);
  });

  test("an address in angle brackets meets no longer one", async () => {
    const { account, home } = setUp('<mail from="&lt;news@example.org>"/>');
    await account.deliver([
      mailOf({ from: "news@example.org", subject: "Bare" }),
      mailOf({ from: "othernews@example.org", subject: "Other" }),
    ]);
    await home.refresh();
    expect(home.items()).toMatchObject([{ title: "Bare" }]);
  });

  test("every mail has a page with its files, which go when a rule drops it and come back with feeds/", async () => {
    const { account, home, define } = setUp();
    const part = (headers, body) => `--b\n${headers}\nContent-Transfer-Encoding: base64\n\n${btoa(body)}\n`;
    const text = [
      part(
        "Content-Type: text/html",
        '<p onclick="x()">Chart</p><img src="cid:chart" width="300"><script>x()</script>',
      ),
      part("Content-Type: image/png\nContent-ID: <chart>", "picture"),
      part(
        'Content-Type: text/html\nContent-Disposition: attachment; filename="../../run.html"',
        "<script>x()</script>",
      ),
      "--b--",
    ].join("");
    await account.deliver(mailOf({ subject: "Figures", "Content-Type": 'multipart/mixed; boundary="b"', text }));
    await home.refresh();
    const local = (url) => url.replace("http://127.0.0.1:8480", "feeds");
    const [{ link, description }] = home.items();
    expect(home.read(local(/<img src="(.*?)"/.exec(description)[1]))).toBe("picture");
    expect(home.read(local(link))).toMatch(/Figures.*<p>Chart<\/p>.*<img src="\w+-[\w.-]+\.png"/s);
    expect(home.read(local(link))).not.toContain("x()");
    const files = readdirSync(`${home.feeds}/f`);
    expect(files.filter((name) => /\.(?:html?|svg|xml)$/.test(name))).toEqual([link.split("/").at(-1)]);

    rmSync(home.feeds, { recursive: true });
    await home.refresh();
    expect(readdirSync(`${home.feeds}/f`)).toEqual(files);
    define('<mail from="news@"/><exclude>figures</exclude>');
    await home.refresh();
    expect(readdirSync(`${home.feeds}/f`)).toEqual([]);
  });

  test("a long first import resumes after a kill", async () => {
    const relay = await startRelay();
    const account = dovecot.account();
    const home = makeHome(`${account.element(through(relay))}<feed id="f" keep="1000"><mail from="news@"/></feed>`);
    await account.dropIntoInbox(Array.from({ length: 130 }, (_, index) => mailOf({ subject: `Issue ${index}` })));
    relay.holdAt = "Issue 120";
    const first = home.spawn("run");
    await until(() => relay.held);
    await first.stop("SIGKILL");
    Object.assign(relay, { asked: "", held: "", holdAt: undefined });
    await home.cli("run");
    expect(relay.asked).not.toContain("FETCH 1,");
    expect([home.titles().length, new Set(home.titles()).size]).toEqual([130, 130]);
  });
});
