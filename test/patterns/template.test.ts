import { describe, expect, test } from "vitest";
import { scrape } from "../../src/index.ts";
import { SITE } from "../auto/fields/lists.ts";

const ROWS = [
  ["Otters return to the river", "Leeds"],
  ["The old bridge is closed", "York"],
  ["A history of seven bakeries", "Hull"],
  ["Night buses run again", "Bath"],
  ["The library gets a new roof", "Ely"],
  ["A choir looks for tenors", "Wells"],
] as const;
const HEADING = '<h2><a href="/p/{n}">TITLE</a></h2>';
const PROSE = "<p>It all began in TOWN, on a wet morning.</p>";
const SAID = "<p>It all began in Leeds, on a wet morning.</p>";

/** The first row's description. `last` is the last row's template, where that differs. */
async function described(row: string, { last = row, count = 6, head = "" } = {}) {
  const rows = ROWS.slice(0, count).map(([title, town], index) => {
    const template = index === count - 1 ? last : row;
    const filled = template
      .replaceAll("TITLE", title)
      .replaceAll("TOWN", town)
      .replaceAll("{n}", `${index + 1}`);
    return row.startsWith("<td") ? `<tr class="i">${filled}</tr>` : `<div class="i">${filled}</div>`;
  });
  const page = head + (row.startsWith("<td") ? `<table>${rows.join("")}</table>` : rows.join(""));
  const [item] = await scrape({ page, url: `${SITE}/list` }, { definition: '<item css=".i"/>', timezone: "UTC" });
  return item?.description?.replaceAll(SITE, "").replace(/ {2,}/g, " ");
}

describe("what every row says", () => {
  test.each([
    ["a few words", "<div>Hifadhi kwa baadaye</div>"],
    ["a link to one place", '<p><a href="/msaada">Pata msaada</a></p>'],
    ["anchors for a script", "<p><a>Shiriki</a> <a>Chapisha</a></p>"],
    ["a hook for a script", '<p><a href="#fungua">Fungua</a></p>'],
    ["stray marks", "<p>| /</p>"],
    ["the words before its date", "<p>Gepubliceerd op 0{n}.03.2024</p>"],
    ["the weekday after its date", "<p>{n} March 2024 (Fri)</p>"],
  ])("goes if it is %s", async (_, rest) => {
    expect(await described(HEADING + PROSE + rest)).toBe(SAID);
  });

  test("goes if it is a plain element that says to read on", async () => {
    const row = PROSE.replace("</p>", " <span>read more</span></p>");
    expect((await described(HEADING + row))?.replace(" </p>", "</p>")).toBe(SAID);
  });

  test.each([
    ["a price", "<p>£5</p>", "£5"],
    ["a price in words", '<p class="price">Bure</p>', "Bure"],
    ["a place", '<p class="job-location">Mombasa</p>', "Mombasa"],
    ["a sentence", "<p>Doors open an hour before.</p>", "Doors open an hour before."],
    ["a tag", '<p><a href="/tag/habari">Habari</a></p>', "Habari"],
    ["a discussion", '<p><a href="/thread/{n}">Jadili</a></p>', "Jadili"],
    ["a unit", "<div><p>£{n}0</p><p>kwa mwezi</p></div>", "kwa mwezi"],
    ["a unit that opens a panel", "<p>£{n}0<a>/mwezi</a></p>", "/mwezi"],
    ["the label of a figure", "<div><p>Vyumba</p><p>2</p></div>", "Vyumba"],
    ["a heading over its own text", `<h3>Imerekebishwa</h3><p>${"Neno {n} ".repeat(20)}</p>`, "Imerekebishwa"],
    ["the value of a label", "<p>Mahali:</p><p>Mombasa</p>", "Mombasa"],
  ])("stays if it is %s", async (_, rest, words) => {
    expect(await described(HEADING + PROSE + rest)).toContain(words);
  });

  test.each(["<p>Imeuzwa</p>", "<p><a>Imeuzwa</a></p>"])("stays if one row lacks it: %s", async (status) => {
    expect(await described(HEADING + PROSE + status, { last: HEADING + PROSE })).toContain("Imeuzwa");
  });

  test("stays if one row has other words before its date", async () => {
    const row = (verb: string) => `${HEADING}<p>${verb} op 0{n}.03.2024</p>`;
    expect(await described(row("Verkocht"), { last: row("Aangeboden") })).toContain("Verkocht");
  });

  test("stays in a short list", async () => {
    expect(await described(`${HEADING + PROSE}<p>Mombasa</p>`, { count: 4 })).toContain("Mombasa");
  });
});

describe("a line that a row shows twice", () => {
  const twice = `${HEADING}<div class="narrow">${PROSE}</div><div class="wide">${PROSE}</div>`;

  test("is given once", async () => {
    expect(await described(twice)).toBe(SAID);
  });

  test("is given though the style sheet hides the first", async () => {
    expect(await described(twice, { head: "<style>.narrow{display:none}</style>" })).toBe(SAID);
  });

  test("stays under two labels", async () => {
    expect(await described(`${HEADING}<p>Kutoka:</p><p>TOWN</p><p>Hadi:</p><p>TOWN</p>`)).toBe(
      "<p>Kutoka: Leeds</p><p>Hadi: Leeds</p>",
    );
  });
});

test("a table's cells stay, though all rows agree", async () => {
  expect(await described('<td><a href="/t/{n}">TITLE</a></td><td>Wazi</td><td>{n}</td><td>{n}40</td>')).toBe(
    "<p>Wazi · 1 · 140</p>",
  );
});

describe("a card's small boxes", () => {
  test.each([
    ["a stack", "<div>TOWN</div><div><p>Hall {n}</p></div><div>£{n}</div>", "<p>Leeds · Hall 1 · £1</p>"],
    ["chips", '<ul class="c"><li>TOWN</li><li>Hall {n}</li><li>£{n}</li></ul>', "<p>Leeds · Hall 1 · £1</p>"],
    [
      "labels and values",
      "<div><div>\n<b>Mji </b>\n</div><div>TOWN</div></div><div><div>Vyumba</div><div>{n}</div></div>",
      "<p><b>Mji:</b> Leeds</p><p>Vyumba: 1</p>",
    ],
    ["a heading over nothing", "<h4>£{n}0</h4>", "<p>£10</p>"],
  ])("are set as text: %s", async (_, rest, description) => {
    expect(await described(HEADING + PROSE + rest)).toBe(SAID + description);
  });

  test("leave no heading where the title was", async () => {
    expect(await described(`<h2><a href="/p/{n}">TITLE</a> <span class="badge">TOWN</span></h2>${PROSE}`)).toBe(
      `<p>Leeds</p>${SAID}`,
    );
  });

  test.each([
    "<h3>In TOWN</h3><ul><li>a{n}</li><li>b{n}</li><li>c{n}</li></ul>",
    "<p>Rain in TOWN<br>on day {n}<br>and night {n}</p>",
  ])("are not a writer's own lines: %s", async (rest) => {
    expect(await described(HEADING + rest)).toBe(rest.replace("TOWN", "Leeds").replaceAll("{n}", "1"));
  });
});
