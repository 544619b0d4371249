/** A feed for each newsletter. */
import { readdirSync, rmSync } from "node:fs";
import { parseXml } from "@rgrove/parse-xml";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { weekLater } from "../support/stored.ts";
import { lacks } from "../support/tools.ts";
import { watchedSite } from "../support/watched-site.ts";
import { each, HEADLINES } from "./mails.ts";

const unsubscribe = { "List-Unsubscribe": "<https://a.example/u>" };
const tools = (subject, from = "Tool News <a@a.example>") =>
  mailOf({ from, subject, "List-Id": "Tools <tools.a.example>" });
const cafe = (subject) => mailOf({ from: "Café & Co <b@b.example>", subject, ...unsubscribe });
const filesOf = (home) => readdirSync(`${home.feeds}/f/by`).filter((name) => name.endsWith(".xml"));

describe.skipIf(lacks("dovecot", "openssl"))("of a folder", () => {
  let dovecot: Awaited<ReturnType<typeof startDovecot>>;
  beforeAll(async () => {
    dovecot = await startDovecot();
  });
  afterAll(() => dovecot.stop());

  test("a newsletter that comes later gets its own, which is listed and announced", async () => {
    const account = dovecot.account();
    const home = makeHome(`${account.element()}<feed id="f" split="sender"><mail folder="News"/></feed>`);
    await account.deliver([tools("T1"), tools("T2", "Bo <bo@a.example>")], "News");
    await home.cli("run");
    await account.deliver(cafe("C1"), "News");
    await home.cli("run");
    await home.cli("run");

    const address = "http://127.0.0.1:8480/f/by/b-b-example.xml";
    expect([home.titles("f/by/tools-a-example"), home.titles("f/by/b-b-example")]).toEqual([["T2", "T1"], ["C1"]]);
    expect(home.items().map(({ categories }) => categories)).toEqual([["Café & Co"], ["Tools"], ["Tools"]]);
    expect(home.read("feeds/f.xml")).toContain(`<source url="${address}">Café &amp; Co</source>`);
    expect(home.items()[0].guid).not.toBe(home.items("f/by/b-b-example")[0].guid);
    expect(home.items("status")).toMatchObject([
      { title: "f has a new feed: Café & Co", description: expect.stringContaining(address) },
      { title: "f has a new feed: Tools" },
    ]);
    const outlines = (parent) => parent.children.filter(({ name }) => name === "outline");
    const body = parseXml(home.read("feeds/index.opml")).root.children.find(({ name }) => name === "body");
    expect(outlines(outlines(body)[1]).map(({ attributes }) => attributes.title)).toEqual(["Café & Co", "Tools"]);
    expect(home.read("feeds/index.html")).toContain('href="f/by/b-b-example.xml"');
    expect(home.read("feeds/f/by/b-b-example.html")).toContain('href="../../index.html"');
    expect((await home.cli("status")).stdout).toContain(address);
  });

  test("a sender whose mail is erased leaves no feed, and no notice of one", async () => {
    const account = dovecot.account();
    const config = (conditions) => `${account.element()}<feed id="f" split="sender"><mail ${conditions}/></feed>`;
    const home = makeHome(config('from="example"'));
    await account.deliver([tools("T1"), cafe("C1")]);
    await home.cli("run");
    home.define(config('from="@a.example"'));
    await home.cli("run");
    expect(filesOf(home)).toEqual(["tools-a-example.xml"]);
    await weekLater(home);
    expect(home.published()).not.toMatch(/Café|b-b-example/);
  });

  test("add --mailbox offers newsletters, and never personal mail", async () => {
    const account = dovecot.account();
    await account.deliver([
      ...[1, 2].map((n) =>
        mailOf({ from: "Tool News <a@a.example>", subject: `Tools ${n}`, "List-Id": "<tools.a.example>" }),
      ),
      mailOf({ from: "Café Letter <b@b.example>", subject: "Beans", ...unsubscribe }),
      mailOf({ from: "Friend <c@c.example>", subject: "Dinner?" }),
      mailOf({ from: "Friend <c@c.example>", subject: "My letter", ...unsubscribe }),
    ]);
    const home = makeHome(account.element());
    const { stdout } = await home.program("add --mailbox m", { input: "2\n" });
    expect(stdout).toMatch(/1\. +Tool News +2 mails.*\n2\. +Café Letter +1 mail /);
    expect(stdout).not.toContain("Friend");
    expect([home.has("config/cafe-letter.xml"), home.has("config/tool-news.xml")]).toEqual([true, false]);

    await home.cli("add --mailbox m --all");
    await home.cli("run");
    expect([home.titles("tool-news"), home.titles("cafe-letter"), home.has("config/cafe-letter-2.xml")]).toEqual([
      ["Tools 2", "Tools 1"],
      ["Beans"],
      false,
    ]);
  });

  test("add --mailbox lists a newsletter once under two labels, and offers its folder", async () => {
    const account = dovecot.account();
    const mails = [tools("T1"), cafe("C1"), cafe("C2")];
    await account.deliver([...mails, mailOf({ from: "b@b.example" }), mailOf({ from: "mum@example.com" })]);
    await account.deliver(mails, "Label");
    await account.deliver(mails, "News");
    const home = makeHome(account.element());
    const { stdout } = await home.cli("add --mailbox m --all");
    expect(stdout).toMatch(
      /^1\. +Café & Co +2 mails +b@b.example +News\n2\. +Tool News .* News\n3\. +Label .*\n4\. +News +2 newsletters.*\nPassed over 1 sender /,
    );
    expect(readdirSync(home.config).filter((name) => name.endsWith(".xml"))).toEqual(["feeds.xml", "news.xml"]);
    await home.cli("run");
    expect(home.titles("news/by/b-b-example")).toEqual(["C2", "C1"]);
    expect((await home.cli("add --mailbox m --all")).stdout).not.toMatch(/Café|Tool|Wrote/);
  });

  test("add --mailbox --stories splits digests, for a newsletter and for a folder", async () => {
    const account = dovecot.account();
    const html = each((title, text, at) => `<h2><a href="https://a.example/${at}">${title}</a></h2><p>${text}</p>`);
    await account.deliver(mailOf({ from: "Town <t@t.example>", html, ...unsubscribe }));
    await account.deliver([mailOf({ html, ...unsubscribe }), cafe("C1")], "News");
    const home = makeHome(account.element());
    expect(await home.cli("add page.html --stories")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("add --mailbox ID --stories"),
    });
    await home.cli("add --mailbox m --all --stories");
    await home.cli("run");
    expect([home.titles("town"), home.titles("news/by/news-example-org")]).toEqual([HEADLINES, HEADLINES]);
  });

  test("but all of them is never a folder that holds other mail", async () => {
    const account = dovecot.account();
    await account.deliver([tools("T1"), cafe("C1"), mailOf({ from: "mum@example.com", subject: "Dinner" })], "News");
    const home = makeHome(account.element());
    expect((await home.cli("add --mailbox m --all")).stdout).toContain("also publishes 1 other sender");
    await home.cli("run");
    expect([home.titles("tool-news"), home.published().includes("Dinner")]).toEqual([["T1"], false]);
  });
});

describe("of a page", () => {
  const body = '<item css="li"><field name="category" css="b"/></item>';
  const post = (title, ...tags) => ({ title, text: tags.map((tag) => `<b>${tag}</b>`).join(" ") });

  test("each value has a safe name of its own, and keeps its items while others are busy", async () => {
    const { show, home } = await watchedSite({ body, attributes: 'split="category" keep="2"' });
    await show(post("A", "C++"), post("B", "C++", "../C"), post("C", "C++"), post("D", "日本"), post("E"));
    expect(home.titles()).toEqual(["A", "B"]);
    expect(filesOf(home).map((file) => [file, home.titles(`f/by/${file.slice(0, -4)}`).join("")])).toEqual([
      [expect.stringMatching(/^c-\w{8}\.xml$/), "B"],
      ["c.xml", "AB"],
      [expect.stringMatching(/^x-\w{8}\.xml$/), "D"],
    ]);
  });

  test("the parts follow an added split, an edit, a rule and a deleted feeds/, and go with the split", async () => {
    const { show, home, define } = await watchedSite({ body });
    await show(post("A", "x"), post("B", "y"));
    define(body, 'split="category"');
    await show({ ...post("A", "x"), title: "A2", link: "/posts/A" }, post("B", "y"));
    expect([home.titles("f/by/x"), home.titles("f/by/y")]).toEqual([["A2"], ["B"]]);
    define(`${body}<exclude>A2</exclude>`, 'split="category"');
    rmSync(home.feeds, { recursive: true });
    await home.refresh();
    expect(filesOf(home)).toEqual(["y.xml"]);
    define(body);
    await home.refresh();
    expect(filesOf(home)).toEqual([]);
  });

  test("a field that nothing sets is a mistake", async () => {
    const { home } = await watchedSite({ attributes: 'split="sender"' });
    expect((await home.cli("check")).stderr).toContain('No pattern of this feed sets the field "sender"');
  });
});
