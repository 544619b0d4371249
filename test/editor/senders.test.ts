import { describe, expect, onTestFinished, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { openEditor } from "./browser.ts";

const soon = (read) => expect.poll(read, { timeout: 40_000 });
const TOPICS = [
  "Ferry timetable changes",
  "New roof for the market",
  "Seals on the outer bank",
  "Lifeboat crew is praised",
];
const named = (name, n) => TOPICS.map((topic) => `${topic} in ${name} ${n}`);
const linked = (title, style = "") =>
  `<h2 style="${style}"><a href="https://example.org/${title.replaceAll(" ", "-")}">${title}</a></h2><p>All about ${title}.</p>`;

const ISSUES = {
  // Its adverts are green.
  port: (n) =>
    [
      ...named("port", n).map((each) => linked(each)),
      linked(`Crew wanted now ${n}`, "color:green"),
      linked(`Cook wanted now ${n}`, "color:green"),
    ].join(""),
  // Nothing sets its titles off.
  quay: (n) =>
    named("quay", n)
      .map(
        (title) => `<p>${title}<br>The board met on Monday and heard everyone who had asked to speak of ${title}.</p>`,
      )
      .join(""),
  dock: (n) =>
    named("dock", n)
      .map((each) => linked(each))
      .join(""),
};

describe.skipIf(lacks("chromium") || lacks("dovecot"))("a folder of newsletters, in Chromium", () => {
  test("has three senders mended by clicks, each alone, and the served feeds agree", async () => {
    const dovecot = await startDovecot();
    onTestFinished(dovecot.stop);
    const account = dovecot.account();
    const issuesOf = ([name, html]) =>
      [1, 2].map((n) =>
        mailOf({ from: `${name} <${name}@example.org>`, subject: `Letter ${n} of ${name}`, html: html(n) }),
      );
    const busy = Array.from({ length: 12 }, (_, n) =>
      mailOf({ from: "daily@example.org", subject: `Day ${n}`, text: `Note ${n}` }),
    );
    await account.deliver([...Object.entries(ISSUES).flatMap(issuesOf), ...busy]);
    const home = makeHome(
      `${account.element()}<feed id="f" split="sender" keep="10">\n<mail from="@example.org"/>\n<item auto="true"/>\n</feed>`,
    );
    await home.cli("run");
    const { page, frame, click, choose, card, titles, text, xml } = await openEditor(home, "?file=feeds.xml");
    const open = (name) => page.getByLabel("Sender").selectOption(`${name} <${name}@example.org>`);

    await open("port");
    await soon(titles).toHaveLength(6);
    expect(await page.locator("#issue option").count()).toBe(2);
    await card("Crew wanted now 2").getByRole("button", { name: "Not this, nor its like" }).click();
    await soon(titles).toEqual(named("port", 2));
    expect(await text("#notice")).toMatch(
      /With it go “Cook wanted now 2”.*“Letter 1 of port” gives 4 items instead of 6/,
    );

    await open("quay");
    await soon(titles).toEqual(["Letter 2 of quay"]);
    await frame
      .getByText(named("quay", 2)[1])
      .first()
      .click({ position: { x: 20, y: 5 } });
    await choose("This is an item");
    await soon(titles).toEqual(named("quay", 2));

    await open("dock");
    await soon(titles).toEqual(named("dock", 2));
    await click("Whole");
    await soon(titles).toEqual(["Letter 2 of dock"]);
    expect(await xml()).toContain("<whole>dock@example.org</whole>");
    expect(await page.locator("#whole").getAttribute("aria-pressed")).toBe("true");

    await click("Save");
    await soon(() => text("#notice")).toContain("Saved.");
    await home.cli("run");
    const served = (name) => home.titles(`f/by/${name}-example-org`).sort();
    expect(served("port")).toEqual([...named("port", 1), ...named("port", 2)].sort());
    expect(served("quay")).toEqual([...named("quay", 1), ...named("quay", 2)].sort());
    expect(served("dock")).toEqual(["Letter 1 of dock", "Letter 2 of dock"]);
  });
});
