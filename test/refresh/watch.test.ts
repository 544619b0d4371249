/** `<watch>`, and `changes`, which tells of its differences in the same way. */

import { describe, expect, test } from "vitest";
import { compareLines } from "../../src/watch/compare.ts";
import { setClock } from "../support/home.ts";
import { watchedSite } from "../support/watched-site.ts";
import { CLAUSES, NO_CHANGE, paragraphs, site, TERMS, watching } from "../support/watching.ts";
import { answer } from "../support/web.ts";

describe("a page's text", () => {
  test("is published when first seen, and a changed clause alone after that", async () => {
    const { news, home, site: server } = await watching(site(TERMS));
    expect(home.items()).toMatchObject([{ title: "Terms", description: `<p>Terms</p>${TERMS}` }]);
    expect(await news(site(TERMS.replace("30", "14")))).toMatchObject([
      {
        title: "Terms: 30 days → 14 days",
        link: `${server.url}/`,
        description: `<p>${CLAUSES[1].replace("30", "[<del>30</del> → <ins>14</ins>]")}</p>`,
      },
    ]);
  });

  test("says what was added and removed, and text stays text", async () => {
    const { news } = await watching(site(TERMS));
    const [item] = await news(
      site(paragraphs([CLAUSES[1], CLAUSES[2].replace("never ", ""), "Use &lt;b&gt; freely."])),
    );
    expect(item.title).toMatch(/^Terms: removed “These terms .*”, and 2 more changes$/);
    expect(item.description).toContain("and [removed: <del>never</del>] sell it");
    expect(item.description).toContain("<p>[added: <ins>Use &lt;b&gt; freely.</ins>]</p>");
  });

  test("of a long paragraph, only the words near the edit are shown", async () => {
    const long = (word) => `<p>${"Before it. ".repeat(60)}It is ${word}. ${"After it. ".repeat(60)}</p>`;
    const [item] = await (await watching(site(long("red")))).news(site(long("blue")));
    expect(item.description).toMatch(/^<p>… .{60,80}\[<del>red<\/del> → <ins>blue<\/ins>\].{60,80} …<\/p>$/);
  });

  test("a script without spaces is compared by character", async () => {
    const { news } = await watching(site("<p>受付は午前九時から始まります。</p>"));
    expect((await news(site("<p>受付は午前十時から始まります。</p>")))[0].description).toContain(
      "<del>九</del> → <ins>十</ins>",
    );
  });

  test("a return to an earlier state is a change, also across an upgrade", async () => {
    const pool = (state) => site(`<h2>Outdoor pool</h2><p>${state}</p>`, { title: "Baths" });
    const { titles, home } = await watching(pool("open"));
    for (const [from, to] of ["open closed", "closed open", "open closed", "closed open"].map((each) =>
      each.split(" "),
    )) {
      home.sql("UPDATE documents SET release = 'earlier'");
      expect(await titles(pool(to))).toEqual([`Baths: Outdoor pool: ${from} → ${to}`]);
    }
    expect(home.items()[0].description).toBe(
      "<p><strong>Outdoor pool:</strong> [<del>closed</del> → <ins>open</ins>]</p>",
    );
  });

  test("the same lines are no change, whichever of them are taken for content", () => {
    const lines = (content) => ["Quote", "Open", "Quote"].map((text, at) => ({ text, isAside: at !== content }));
    expect(compareLines(lines(0), lines(2))).toEqual([]);
  });

  test("two states that change places are a change", async () => {
    const pools = (a, b) => site(`<h2>Indoor</h2><p>${a}</p><h2>Outdoor</h2><p>${b}</p>`);
    expect(await (await watching(pools("open", "closed"))).news(pools("closed", "open"))).toHaveLength(1);
  });

  test("menus, sidebars, footers and mere markup do not count", async () => {
    const { serve } = await watching(site(TERMS));
    const restyled = TERMS.replace("30 days", "<b>30\n days</b>").replace("delivery, ", "delivery,</p><p>");
    expect(await serve(site(restyled, { menu: "Start", side: "Winter sale, now on", foot: "© 2025 Acme" }))).toMatch(
      NO_CHANGE,
    );
  });

  test.each([
    ["Updated 3 hours ago", "Updated 4 hours ago"],
    ["Server clock 23:29:58", "Server clock 00:30:03"],
    ["Tuesday, 5 March 2024", "Wednesday, 6 March 2024"],
    ["As of 23:28", "As of 00:30"],
  ])("%s only ticks", async (before, after) => {
    setClock("2024-03-05T23:30Z");
    const { serve } = await watching(site(`${TERMS}<p>${before}</p>${TERMS.toUpperCase()}`));
    setClock("2024-03-06T00:30Z");
    expect(await serve(site(`${TERMS}<p>${after}</p>${TERMS.toUpperCase()}`))).toMatch(NO_CHANGE);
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
  ])("%s does not tick", async (before, after) => {
    setClock("2024-03-05T12:12Z");
    const { news } = await watching(site(`${TERMS}<section><p>${before}</p></section>`));
    expect(await news(site(`${TERMS}<section><p>${after}</p></section>`))).toHaveLength(1);
  });

  test.each([
    ["<title>Acme</title><h1>We value your privacy</h1><button>Accept</button>", "cookie wall"],
    ["<title>Acme</title><h1>Down for maintenance</h1>", "maintenance page"],
    ['<h1>Sign in</h1><form><input name="u"><input type="password"></form>', "login form"],
    ["<title>Just a moment...</title><p>Checking your browser</p>", "bot check"],
    [site("<p>Sorry.</p>", { title: "Page not found" }), "error page"],
    ["Error establishing a database connection", "error page"],
    ['<title>Terms</title><div id="app"></div><script src="app.js"></script>', "no text"],
    ['<title>Terms</title><div id="app">Loading…</div>', 'only "Loading…"'],
    [answer(500), "500"],
  ])("what stands in its place is a failure, and no change: %#", async (page, cause) => {
    const { serve, home } = await watching(site(TERMS));
    expect(await serve(page)).toContain(cause);
    await serve(site(TERMS, { side: "Back again" }));
    expect(home.titles()).toEqual(["Terms"]);
  });

  test("but a page may come to say that its subject is closed for maintenance", async () => {
    const pool = (state) => `<title>Baths</title><h1>The pool is ${state}</h1>`;
    expect(await (await watching(pool("open"))).titles(pool("closed for maintenance"))).toEqual([
      "Baths: The pool is open → closed for maintenance",
    ]);
  });
});

describe("what counts", () => {
  test("an alert, wherever it stands", async () => {
    const { titles } = await watching(site(TERMS));
    expect(await titles(site(TERMS, { foot: '<span role="alert">Closed by floods</span>' }))).toEqual([
      expect.stringContaining("Closed by floods"),
    ]);
  });

  test("an attribute of XML", async () => {
    const gauge = (level) => answer(200, {}, `<?xml version="1.0"?><river><gauge at="Mill" level="${level}"/></river>`);
    expect(await (await watching(gauge(2))).titles(gauge(5))).toEqual([expect.stringMatching(/level="2 → 5$/)]);
  });

  test("not the details that a snapshot of an earlier release lacks", async () => {
    const page = (days) => site(`${TERMS.replace("30", days)}<p><a href="/a.pdf">Form</a></p>`);
    const { titles, home } = await watching(page(30));
    home.sql("UPDATE sources SET state = json_remove(state, '$.memory.watched.details')");
    expect(await titles(page(14))).toEqual(["Terms: 30 days → 14 days"]);
  });

  test("the title leads with the weightiest change, and the page shows its time", async () => {
    setClock("2024-03-20T09:41Z");
    const page = (day, days) => site(`<p>Last updated ${day}</p>${TERMS.replace("30", days)}`);
    const { titles, home } = await watching(page("3 January 2023", 30), "<watch/>", 'timezone="UTC"');
    expect(await titles(page("12 March 2024", 14))).toEqual(["Terms: 30 days → 14 days, and 1 more change"]);
    expect(home.read("feeds/f.html")).toMatch(/9:41<\/span><\/time>/);
  });
});

describe("noise", () => {
  let requests = 0;
  const token = () => (++requests * 2654435761).toString(16);
  const live = (write) => (_, response) => response.end(site(`${TERMS}${write()}`));

  test.each([
    ["a token", () => `<p>Reference ${token()}</p>`],
    ["a signed link", () => `<p><a href="/form.pdf?key=${token()}">Form</a></p>`],
    ["a block of random lines", () => paragraphs([`Q${token()} a${token()}`, `R${token()} b${token()}`])],
  ])("%s, which differs seconds later, is muted", async (_, write) => {
    expect(await (await watching(live(write))).serve(live(write))).toMatch(NO_CHANGE);
  });

  test("but not the rest of its line, nor a line that goes beside it", async () => {
    const line = (fee, more) => live(() => `<p>The fee is ${fee} euros, reference ${token()}</p>${more}`);
    const { titles } = await watching(line(4, "<p>Closed on Sundays</p>"));
    expect(await titles(line(5, "<p>Closed on Sundays</p>"))).toEqual([expect.stringContaining("4 euros → 5 euros")]);
    expect(await titles(line(5, ""))).toEqual(["Terms: removed “Closed on Sundays”"]);
  });

  test.each([
    ["goes back to the earlier text", site(TERMS)],
    ["lacks the passage", site(paragraphs([CLAUSES[0], CLAUSES[2]]))],
    ["fails", "<h1>404 Not Found</h1>"],
  ])("a change stands if the second reading %s", async (_, second) => {
    const pages = [site(TERMS.replace("30", "14")), second];
    const { titles } = await watching(site(TERMS));
    expect(await titles((_, response) => response.end(pages.shift()))).toEqual(["Terms: 30 days → 14 days"]);
    expect(pages).toEqual([]);
  });

  test("views are muted from their second rise running, and other counts never", async () => {
    const counted = async (label) => {
      const { news } = await watching(site(`${TERMS}<p>10 ${label}</p>`));
      const counts = [];
      for (const count of ["12", "990", "1.2k", "7", "8"])
        counts.push((await news(site(`${TERMS}<p>${count} ${label}</p>`))).length);
      return counts;
    };
    expect([await counted("views"), await counted("votes")]).toEqual([
      [1, 0, 0, 1, 1],
      [1, 1, 1, 1, 1],
    ]);
  });

  test("preview --explain lists it", async () => {
    const { home } = await watching(live(() => paragraphs(["Posted 3 hours ago", "12 likes", `Reference ${token()}`])));
    const { stdout } = await home.cli("preview f --explain");
    expect(stdout.match(/muted: .*/g)).toEqual([
      "muted: the present time or an age, in “Posted 3 hours ago”",
      expect.stringContaining("what differs seconds later, in “Reference"),
      "muted: a count that has risen twice running, in “12 likes”",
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
    ["JSON array", (rows) => answer(200, {}, JSON.stringify(rows.map(([job, pay]) => ({ job, pay }))))],
  ])("in a %s are no change, and hide none", async (_, page) => {
    const { titles } = await watching(page(ROWS));
    expect(await titles(page(ROWS.toReversed()))).toEqual([]);
    expect(await titles(page(ROWS.with(1, ["Driver", 8])))).toEqual([expect.stringMatching(/7( €)? → 8( €)?$/)]);
  });

  test("a row that goes to another list has moved", async () => {
    const lists = (open, shut) =>
      site(`${TERMS}<h2>Open</h2><ul><li>Gym${open}</ul><h2>Shut</h2><ul><li>Bar<li>Spa${shut}</ul>`);
    expect(await (await watching(lists("<li>Pool", ""))).titles(lists("", "<li>Pool"))).toEqual([
      "Terms: moved “Pool”",
    ]);
  });
});

describe("with a matcher", () => {
  test.each([
    ['css=".n"', '<p class="n">12 views</p>'],
    ['regex="(\\d+ views)"', "<p>It has 12 views</p>"],
    ['xpath="//p/@title"', '<p title="12 views">x</p>'],
    ['start="&lt;b>" end="&lt;/b>"', "<b>12 views</b>"],
  ])("%s watches all that it finds, and nothing else", async (matcher, html) => {
    const { titles, home } = await watching(site(html), `<watch ${matcher}/>`);
    expect(home.titles()).toEqual(["Terms: 12 views"]);
    expect(await titles(site(html + TERMS))).toEqual([]);
    expect(await titles(site(html.replace("12", "13")))).toEqual(["Terms: 12 views → 13 views"]);
  });

  test("JSON, pictures, cuts and fields", async () => {
    const json = await watching(answer(200, {}, '{"a": {"seats": 2, "row": 1}}'), '<watch json="$.a"/>');
    expect(await json.titles(answer(200, {}, '{"b": 1, "a": {"seats": 0, "row": 1}}'))).toEqual([
      expect.stringMatching(/: seats: 2 → 0$/),
    ]);

    const box = (picture, note, price) => site(`<div><img src="/${picture}"><p>${note}</p><b>${price}</b></div>`);
    const body =
      '<watch css="main div"><cut css="p"/><field name="price" css="b"/><field name="title" value="Map"/></watch>';
    const { titles } = await watching(box("a.png?1", "x", "5 €"), body);
    expect(await titles(box("a.png?2", "y", "5 €"))).toEqual([]);
    expect(await titles(box("b.png", "y", "5 €"))).toEqual([expect.stringMatching(/^Map: .*a\.png → .*b\.png$/)]);
    expect(await titles(box("b.png", "y", "4 €"))).toEqual(["Map: 5 € → 4 €"]);
  });

  test("the values of JSON count, tokens too, but not their order or an error in their place", async () => {
    const json = (value) => answer(200, {}, JSON.stringify(value));
    const { news, serve } = await watching(json({ sha: "9f86d081884c7d65", ok: true }));
    expect(await news(json({ ok: true, sha: "9f86d081884c7d65" }))).toEqual([]);
    expect(await serve(json({ error: "rate limit exceeded" }))).toContain("rate limit exceeded");
    expect(await news(json({ ok: true, sha: "2c26b46b68ffc68f" }))).toHaveLength(1);
  });

  test("an empty match is a failure, unless that is normal", async () => {
    const strict = await watching(site('<p class="alert">Closed</p>'), '<watch css=".alert"/>');
    for (const main of [TERMS, '<p class="alert"> </p>'])
      expect(await strict.serve(site(main))).toContain("finds nothing");
    const lenient = await watching(site('<p class="alert">Closed</p>'), '<watch css=".alert"/>', 'empty="ok"');
    expect(await lenient.titles(site(TERMS))).toEqual(["Terms: removed “Closed”"]);
  });

  test("an edit of it hides a first sight until it is undone, and no change", async () => {
    const { define, serve, home } = await watching(site("<p>a</p><b>b</b>"), '<watch css="main p"/>');
    define('<watch css="b"/>');
    await home.refresh();
    expect(home.titles()).toEqual(["Terms: b"]);
    await serve(site("<p>a</p><b>c</b>"));
    define('<watch css="main p"/>');
    await home.refresh();
    expect(home.titles().sort()).toEqual(["Terms: a", "Terms: a", "Terms: b", "Terms: b → c"]);
  });
});

describe("rules see what changed", () => {
  const show = (text) => site(`${TERMS}<p>${text}</p>`, { title: "Tickets" });

  test.each([
    ["<include>tickets</include>", "Doors open at seven.", "Doors open at seven. Tickets are here.", 1],
    ["<include>tickets</include>", "Tickets cost ten euros.", "Tickets cost nine euros.", 0],
    ["<include>tickets</include>", "Tickets are here, friends.", "We are here, friends.", 0],
    ["<include>tickets on sale</include>", "Tickets coming soon, we hope", "Tickets on sale, we hope", 1],
    ['<include regex="\\d+ euros"/>', "It costs 10 euros.", "It costs 9 euros.", 1],
    ['<include field="removed">sold out</include>', "The show is sold out.", "The show is on.", 1],
    ["<exclude>sold out</exclude>", "The show is sold out.", "The show is on.", 1],
    ["<exclude>webinar</exclude>", "It costs 10 euros.", "It costs 20 euros.</p><p>Join our webinar.", 1],
    ["<exclude>ads</exclude>", "The town is open.", "The roads are open.", 1],
    ["<exclude>ads</exclude>", "The roads are open.", "The ads are open.", 0],
    ["<exclude>webinar</exclude>", "It is free.</p><p>Join our webinar.", "It is free.", 0],
    ["<exclude>sold out</exclude>", "The show is on.", "The show is sold out.", 0],
  ])("%s, from “%s” to “%s”", async (rule, before, after, count) => {
    expect(await (await watching(show(before), `<watch/>${rule}`)).news(show(after))).toHaveLength(count);
  });

  test("a keyword flags the change that brings it", async () => {
    const { titles } = await watching(
      show("Jazz at seven"),
      '<watch/><keyword flag="★">jazz</keyword><keyword flag="!">folk</keyword>',
    );
    expect(await titles(show("Jazz and folk at seven"))).toEqual(["! Tickets: added “and folk”"]);
  });
});

describe("changes", () => {
  const row = (price) =>
    `<ul><li><a href="/lamp">Lamp</a> <b>${price}</b></li><li><a href="/bulb">Bulb</a> <b>3 €</b></li></ul>`;
  const PRICED = '<item css="li"><field name="price" css="b"/></item>';

  test("a field's difference leads the description, and joins a title that lacks it", async () => {
    const { news } = await watching(
      row("sold out"),
      `${PRICED}<exclude>sold out</exclude><include field="title" regex="^Lamp$"/>`,
      'changes="price"',
    );
    const [item] = await news(row("39 €"));
    expect(item.title).toBe("Lamp: sold out → 39 €");
    expect(item.description).toMatch(
      /^<p><strong>price:<\/strong> \[<del>sold out<\/del> → <ins>39 €<\/ins>\]<\/p><p>.*39 €/,
    );
  });

  test("a description's difference stands alone, and links to the page", async () => {
    const { news, site: server } = await watching(site(TERMS), '<item css="main"/>', 'changes="description"');
    expect(await news(site(TERMS.replace("30", "14")))).toMatchObject([
      {
        title: "Terms: 30 days → 14 days",
        link: `${server.url}/`,
        description: `<p>${CLAUSES[1].replace("30", "[<del>30</del> → <ins>14</ins>]")}</p>`,
      },
    ]);
  });
});

test("add offers --watch where there is no list, and writes it", async () => {
  const { site: server, home } = await watchedSite();
  server.pages["/terms"] = site(TERMS);
  home.write("terms.html", site(TERMS));
  expect((await home.cli("add terms.html")).stderr).toContain("add --watch");
  expect((await home.cli(`add ${server.url}/terms --watch --id terms`)).status).toBe(0);
  expect(home.read("config/terms.xml")).toContain("<watch/>");
  await home.cli("run terms");
  expect(home.titles("terms")).toEqual(["Terms"]);
});
