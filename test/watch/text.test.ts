/** What a `<watch>` makes of two readings of a page. */

import { describe, expect, test } from "vitest";
import { compareFields, compareLines } from "../../src/watch/compare.ts";
import { setClock } from "../support/home.ts";
import { CLAUSES, paragraphs, site, TERMS } from "../support/watching.ts";
import { watcher } from "./watcher.ts";

describe("a page's text", () => {
  test("says what was added and removed, and text stays text", () => {
    const { news } = watcher(site(TERMS));
    const [item] = news(site(paragraphs([CLAUSES[1], CLAUSES[2].replace("never ", ""), "Use &lt;b&gt; freely."])));
    expect(item.title).toMatch(/^Terms: removed “These terms .*”, and 2 more changes$/);
    expect(item.description).toContain("and [removed: <del>never</del>] sell it");
    expect(item.description).toContain("<p>[added: <ins>Use &lt;b&gt; freely.</ins>]</p>");
  });

  test("of a long paragraph, only the words near the edit are shown", () => {
    const long = (word) => `<p>${"Before it. ".repeat(60)}It is ${word}. ${"After it. ".repeat(60)}</p>`;
    const [item] = watcher(site(long("red"))).news(site(long("blue")));
    expect(item.description).toMatch(/^<p>… .{60,80}\[<del>red<\/del> → <ins>blue<\/ins>\].{60,80} …<\/p>$/);
  });

  test("a script without spaces is compared by character", () => {
    const { news } = watcher(site("<p>受付は午前九時から始まります。</p>"));
    expect(news(site("<p>受付は午前十時から始まります。</p>"))[0].description).toContain(
      "<del>九</del> → <ins>十</ins>",
    );
  });

  test("the same lines are no change, whichever of them are taken for content", () => {
    const lines = (content) => ["Quote", "Open", "Quote"].map((text, at) => ({ text, isAside: at !== content }));
    expect(compareLines(lines(0), lines(2))).toEqual([]);
  });

  test("two states that change places are a change", () => {
    const pools = (a, b) => site(`<h2>Indoor</h2><p>${a}</p><h2>Outdoor</h2><p>${b}</p>`);
    expect(watcher(pools("open", "closed")).news(pools("closed", "open"))).toHaveLength(1);
  });

  test("menus, sidebars, footers and mere markup do not count", () => {
    const { news } = watcher(site(TERMS));
    const restyled = TERMS.replace("30 days", "<b>30\n days</b>").replace("delivery, ", "delivery,</p><p>");
    expect(news(site(restyled, { menu: "Start", side: "Winter sale, now on", foot: "© 2025 Acme" }))).toEqual([]);
  });

  test.each([
    ["Updated 3 hours ago", "Updated 4 hours ago"],
    ["Server clock 23:29:58", "Server clock 00:30:03"],
    ["Tuesday, 5 March 2024", "Wednesday, 6 March 2024"],
    ["As of 23:28", "As of 00:30"],
  ])("%s is muted as time passes", (before, after) => {
    setClock("2024-03-05T23:30Z");
    const { news } = watcher(site(`${TERMS}<p>${before}</p>${TERMS.toUpperCase()}`));
    setClock("2024-03-06T00:30Z");
    expect(news(site(`${TERMS}<p>${after}</p>${TERMS.toUpperCase()}`))).toEqual([]);
  });

  test.each([
    ["Open 9:00–17:00", "Open 9:00–18:00"],
    ["Doors at 19:30", "Doors at 20:00"],
    ["Deadline: 12 April 2024", "Deadline: 19 April 2024"],
    ["3 places left", "2 places left"],
    ["At most 20 visitors at once", "At most 10 visitors at once"],
    ["Version 2.10.1", "Version 2.10.2"],
    ["Open today", "Closed today"],
    ["Delivery today", "Delivery tomorrow"],
    ["The departure time is 9:10", "The departure time is 17:45"],
    ["3 m", "4 m"],
    ["<button disabled>Book</button>", "<button>Book</button>"],
    [
      '</p><div class="related"><a href="/1.pdf">Minutes</a></div>',
      '</p><div class="related"><a href="/2.pdf">Minutes</a></div>',
    ],
    [
      "<table><tr><th>Mon<tr><td>Judo<td>5<tr><th>Tue<tr><td>Yoga<td>6</table>",
      "<table><tr><th>Mon<tr><th>Tue<tr><td>Judo<td>5<tr><td>Yoga<td>6</table>",
    ],
    ["40 minutes", "2 hours"],
    ["17 points", "20 points"],
    ["Firmware build 880412", "Firmware build 880977"],
    ["Gates at 08:00:00", "Gates at 10:30:00"],
    ['<a href="/plan.pdf?v=1">Plan</a>', '<a href="/plan.pdf?v=2">Plan</a>'],
    ['<img src="/a.png" alt="Green flag">', '<img src="/a.png" alt="Red flag">'],
    [
      "</section><aside><h2>In short</h2><p>Fee: 4 €</p></aside>",
      "</section><aside><h2>In short</h2><p>Fee: 9 €</p></aside>",
    ],
    ["Ward A: 2 visitors", "Ward A: 0 visitors"],
    ["Sale from 5 March 2099 at 10:00:00", "Sale from 5 March 2099 at 14:00:00"],
    ["The record is 2:03:59", "The record is 2:01:39"],
    ["Voucher: K7XQ9P2MZ4TB8W3R", "Voucher: M2XQ9P2KZ4TB8W7T"],
    ["Town Hall <button disabled>Sold out</button>", "Town Hall <button>Buy tickets</button>"],
    ["Free on <select><option>Monday</select>", "Free on <select><option>Monday<option>Friday</select>"],
    ["Concert on 5 May", "<s>Concert on 5 May</s>"],
    ["<table><tr><th>Sat<th>Sun<tr><td>Open<td></table>", "<table><tr><th>Sat<th>Sun<tr><td><td>Open</table>"],
    ['<a href="/a.pdf">Timetable for March</a>', '<a href="/b.pdf">Timetable for April</a>'],
  ])("a change of %s is told", (before, after) => {
    setClock("2024-03-05T12:12Z");
    const { news } = watcher(site(`${TERMS}<section><p>${before}</p></section>`));
    expect(news(site(`${TERMS}<section><p>${after}</p></section>`))).toHaveLength(1);
  });

  test.each([
    ["<title>Acme</title><h1>We value your privacy</h1><button>Accept</button>", "cookie wall"],
    ["<title>Acme</title><h1>Down for maintenance</h1>", "maintenance page"],
    ['<h1>Sign in</h1><form><input name="u"><input type="password"></form>', "login form"],
    ["<title>Just a moment...</title><p>Checking your browser</p>", "bot check"],
    [site("<p>Sorry.</p>", { title: "Page not found" }), "error page"],
    ["<html><p>Error establishing a database connection", "error page"],
    ['<title>Terms</title><div id="app"></div><script src="app.js"></script>', "no text"],
    ['<title>Terms</title><div id="app">Loading…</div>', 'only "Loading…"'],
  ])("what stands in its place is a failure, and no change: %#", (page, cause) => {
    expect(watcher(site(TERMS)).problem(page)).toContain(cause);
  });

  test("but a page may come to say that its subject is closed for maintenance", () => {
    const pool = (state) => `<title>Baths</title><h1>The pool is ${state}</h1>`;
    expect(watcher(pool("open")).titles(pool("closed for maintenance"))).toEqual([
      "Baths: The pool is open → closed for maintenance",
    ]);
  });
});

describe("what counts", () => {
  test("an alert, wherever it stands", () => {
    const { titles } = watcher(site(TERMS));
    expect(titles(site(TERMS, { foot: '<span role="alert">Closed by floods</span>' }))).toEqual([
      expect.stringContaining("Closed by floods"),
    ]);
  });

  test("an attribute of XML", () => {
    const gauge = (level) => `<?xml version="1.0"?><river><gauge at="Mill" level="${level}"/></river>`;
    expect(watcher(gauge(2)).titles(gauge(5))).toEqual([expect.stringMatching(/level="2 → 5$/)]);
  });
});

describe("noise", () => {
  let requests = 0;
  const token = () => (++requests * 2654435761).toString(16);
  const live = (write) => () => site(`${TERMS}${write()}`);

  test.each([
    ["a token", () => `<p>Reference ${token()}</p>`],
    ["a signed link", () => `<p><a href="/form.pdf?key=${token()}">Form</a></p>`],
    ["a block of random lines", () => paragraphs([`Q${token()} a${token()}`, `R${token()} b${token()}`])],
  ])("%s, which differs seconds later, is muted", (_, write) => {
    expect(watcher(live(write)).news(live(write))).toEqual([]);
  });

  test("but not the rest of its line, nor a line that goes beside it", () => {
    const line = (fee, more) => live(() => `<p>The fee is ${fee} euros, reference ${token()}</p>${more}`);
    const { titles } = watcher(line(4, "<p>Closed on Sundays</p>"));
    expect(titles(line(5, "<p>Closed on Sundays</p>"))).toEqual([expect.stringContaining("4 euros → 5 euros")]);
    expect(titles(line(5, ""))).toEqual(["Terms: removed “Closed on Sundays”"]);
  });

  test("views are muted from their second rise running, and other counts never", () => {
    const counted = (label) => {
      const { news } = watcher(site(`${TERMS}<p>10 ${label}</p>`));
      const counts = [];
      for (const count of ["12", "990", "1.2k", "7", "8"])
        counts.push(news(site(`${TERMS}<p>${count} ${label}</p>`)).length);
      return counts;
    };
    expect([counted("views"), counted("votes")]).toEqual([
      [1, 0, 0, 1, 1],
      [1, 1, 1, 1, 1],
    ]);
  });
});

describe("rows that change places", () => {
  const ROWS = [
    ["Baker", 5],
    ["Driver", 7],
    ["Clerk", 5],
    ["Gardener", 9],
  ];
  const list = (tag, row) => (rows) => site(`${TERMS}<${tag}>${rows.map(row).join("")}</${tag}>`);

  test.each([
    ["list", list("ul", ([job, pay]) => `<li>${job}, ${pay} €</li>`)],
    ["table", list("table", ([job, pay]) => `<tr><td>${job}<td>${pay} €`)],
    ["set of cards", list("div", ([job, pay]) => `<div><h3>${job}</h3><p>Full time</p><p>${pay} €</p></div>`)],
    ["JSON array", (rows) => JSON.stringify(rows.map(([job, pay]) => ({ job, pay })))],
  ])("in a %s are no change, and hide none", (_, page) => {
    const { titles } = watcher(page(ROWS));
    expect(titles(page(ROWS.toReversed()))).toEqual([]);
    expect(titles(page(ROWS.with(1, ["Driver", 8])))).toEqual([expect.stringMatching(/7( €)? → 8( €)?$/)]);
  });

  test("a row that goes to another list has moved", () => {
    const lists = (open, shut) =>
      site(`${TERMS}<h2>Open</h2><ul><li>Gym${open}</ul><h2>Shut</h2><ul><li>Bar<li>Spa${shut}</ul>`);
    expect(watcher(lists("<li>Pool", "")).titles(lists("", "<li>Pool"))).toEqual(["Terms: moved “Pool”"]);
  });
});

describe("with a matcher", () => {
  test.each([
    ['css=".n"', '<p class="n">12 views</p>'],
    ['regex="(\\d+ views)"', "<p>It has 12 views</p>"],
    ['xpath="//p/@title"', '<p title="12 views">x</p>'],
    ['start="&lt;b>" end="&lt;/b>"', "<b>12 views</b>"],
  ])("%s watches all that it finds, and nothing else", (matcher, html) => {
    const { titles, firstTitle } = watcher(site(html), `<watch ${matcher}/>`);
    expect(firstTitle).toBe("Terms: 12 views");
    expect(titles(site(html + TERMS))).toEqual([]);
    expect(titles(site(html.replace("12", "13")))).toEqual(["Terms: 12 views → 13 views"]);
  });

  test("JSON, pictures, cuts and fields", () => {
    const json = watcher('{"a": {"seats": 2, "row": 1}}', '<watch json="$.a"/>');
    expect(json.titles('{"b": 1, "a": {"seats": 0, "row": 1}}')).toEqual([expect.stringMatching(/: seats: 2 → 0$/)]);

    const box = (picture, note, price) => site(`<div><img src="/${picture}"><p>${note}</p><b>${price}</b></div>`);
    const body =
      '<watch css="main div"><cut css="p"/><field name="price" css="b"/><field name="title" value="Map"/></watch>';
    const { titles } = watcher(box("a.png?1", "x", "5 €"), body);
    expect(titles(box("a.png?2", "y", "5 €"))).toEqual([]);
    expect(titles(box("b.png", "y", "5 €"))).toEqual([expect.stringMatching(/^Map: .*a\.png → .*b\.png$/)]);
    expect(titles(box("b.png", "y", "4 €"))).toEqual(["Map: 5 € → 4 €"]);
  });

  test("the values of JSON count, tokens too, but not their order", () => {
    const json = (value) => JSON.stringify(value);
    const { news } = watcher(json({ sha: "9f86d081884c7d65", ok: true }));
    expect(news(json({ ok: true, sha: "9f86d081884c7d65" }))).toEqual([]);
    expect(news(json({ ok: true, sha: "2c26b46b68ffc68f" }))).toHaveLength(1);
  });

  test("an empty match is a failure, unless that is normal", () => {
    const strict = watcher(site('<p class="alert">Closed</p>'), '<watch css=".alert"/>');
    for (const main of [TERMS, '<p class="alert"> </p>']) expect(strict.problem(site(main))).toContain("finds nothing");
    const lenient = watcher(site('<p class="alert">Closed</p>'), '<watch css=".alert"/>', { emptyOk: true });
    expect(lenient.titles(site(TERMS))).toEqual(["Terms: removed “Closed”"]);
  });
});

test('a new field named "constructor" had no value before', () => {
  expect(compareFields({}, { constructor: "Lotus" })).toMatchObject([{ before: "", after: "Lotus" }]);
});
