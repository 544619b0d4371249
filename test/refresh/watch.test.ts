/** `<watch>`, and `changes`, which tells of its differences in the same way. */

import { describe, expect, test } from "vitest";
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

  test("a page that stands in its place is a failure, and the next good one is compared with the last", async () => {
    const { serve, home } = await watching(site(TERMS));
    expect(await serve("<title>Acme</title><h1>Down for maintenance</h1>")).toContain("maintenance page");
    expect(await serve(answer(500))).toContain("500");
    await serve(site(TERMS, { side: "Back again" }));
    expect(home.titles()).toEqual(["Terms"]);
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
});

describe("what counts", () => {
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
  const token = () => "abcdefghij"[++requests % 10].repeat(8);
  const live = (write) => (_, response) => response.end(site(`${TERMS}${write()}`));

  test("what differs in a second request is muted", async () => {
    const page = live(() => `<p>Reference ${token()}</p>`);
    expect(await (await watching(page)).serve(page)).toMatch(NO_CHANGE);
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

describe("with a matcher", () => {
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
  await home.refresh();
  expect(home.titles("terms")).toEqual(["Terms"]);
});
