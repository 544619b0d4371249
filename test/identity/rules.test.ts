/** The table in docs/promises.md, row by row. */
import { describe, expect, test } from "vitest";
import { identify } from "../../src/identity/index.ts";
import { withoutCopies } from "../../src/identity/rows.ts";

const READING = { now: Date.parse("2024-06-01"), timezone: "UTC" };
const TEXT = "The council met on a wet evening and talked about the price of the ferry";
const OTHER = "Swimmers found a lost seal pup behind the old lighthouse on Sunday";

function rowOf({ link = "", title = "Bridge reopens", text = TEXT, date = "", ...more }) {
  const [words, stated] = [`${title} ${text}`.trim(), date ? new Date(date).toISOString() : null];
  const content = words.replace(/ \d+ views/, "");
  return {
    givenId: null,
    link: link ? `//town.example${link}` : null,
    title: title.toLowerCase(),
    exact: words,
    content,
    words: `${content}\n`,
    edition: words + link,
    stated,
    date: stated ?? undefined,
    ...more,
  };
}

/** For each row of `after`, the index in `before` of the item that it is, or "new". */
function paired(before, after, reading = {}) {
  const last = before.map((row, id) => ({ id, ...rowOf(row), date: 0 }));
  const find = (kind, value) => last.filter((known) => known[kind === "id" ? "givenId" : kind] === value);
  const rows = after.map(rowOf);
  const { pairs } = identify(rows, { last, find, tokens: [] }, { ...READING, ...reading });
  return rows.map((row) => pairs.get(row)?.id ?? "new");
}

const [MAY_1, MAY_8, AHEAD] = ["2024-05-01", "2024-05-08", "2024-07-01"];
const POST = { link: "/2024/05/01/bridge", date: MAY_1, text: `${TEXT} ${OTHER}` };
const REDATED = { link: "/2024/05/08/bridge", date: MAY_8 };

describe.each([
  [
    "an id",
    [
      ["all else changes", { givenId: "7", link: "/a" }, { link: "/b", title: "Other", text: OTHER }, "same"],
      ["it changes", { givenId: "7", link: "/t/4711" }, { givenId: "8" }, "new"],
    ],
  ],
  [
    "a link with a number",
    [
      ["all else changes", { link: "/t/4711", date: MAY_1 }, { title: "Seal", text: OTHER, date: MAY_8 }, "same"],
      ["its date moves ahead", { link: "/event?id=4711", date: MAY_1 }, { date: AHEAD }, "same"],
      ["a year is its only number", { link: "/2024/agenda", date: MAY_1 }, { date: MAY_8 }, "new"],
    ],
  ],
  [
    "a link with a slug",
    [
      ["it shows the day of an edit", { link: "/bridge-reopens", date: MAY_1 }, { date: MAY_8 }, "same"],
      ["and gains a line", { link: "/bridge-reopens", date: MAY_1 }, { date: MAY_8, text: `Update ${TEXT}` }, "same"],
      ["it is rewritten", { link: "/bridge-reopens" }, { title: "Seal found", text: OTHER }, "same"],
      ["a later date lies ahead", { link: "/bridge-walk", date: MAY_1 }, { date: AHEAD }, "new"],
      ["a later date has another text", { link: "/weekly-news", date: MAY_1 }, { date: MAY_8, text: OTHER }, "new"],
      ["a later date is a file's", { link: "/weekly-news.pdf", date: MAY_1 }, { date: MAY_8 }, "new"],
      ["it is nobody's, and serves another row", { link: "/apply-now" }, { title: "Cook", text: OTHER }, "new"],
    ],
  ],
  [
    "any other link",
    [
      ["its title changes", { link: "/latest" }, { title: "Bridge is open" }, "same"],
      ["its text changes", { link: "/latest" }, { text: OTHER }, "same"],
      ["its date is earlier", { link: "/latest", date: MAY_8 }, { date: MAY_1 }, "same"],
      ["its date is later", { link: "/latest", date: MAY_1 }, { date: MAY_8 }, "new"],
      ["title and text change", { link: "/latest" }, { title: "Bridge is open", text: OTHER }, "new"],
      ["a bare title loses words", { link: "/latest", title: "News Bridge", text: "" }, { title: "Bridge" }, "same"],
      ["a bare title gains words", { link: "/latest", title: "Bridge", text: "" }, { title: "Bridge shut" }, "new"],
      ["a title is all, and changes", { link: "/latest", title: "v1.2", text: "" }, { title: "v1.3" }, "new"],
    ],
  ],
  [
    "no link",
    [
      ["a counter ticks", { text: `${TEXT} 5 views` }, { text: `${TEXT} 6 views` }, "same"],
      ["a typo is mended", { text: TEXT.replace("price", "pirce") }, { text: TEXT }, "same"],
      ["a word changes", {}, { text: TEXT.replace("wet", "dry") }, "new"],
      ["its date changes", { date: MAY_1 }, { date: MAY_8 }, "new"],
      ["only a seeming counter in its title changes", { title: "Part 1 views" }, { title: "Part 2 views" }, "new"],
    ],
  ],
  [
    "another link",
    [
      ["a reply is its anchor", { link: "/t/4711#reply1" }, { link: "/t/4711#reply2" }, "same"],
      ["headline and slug are rewritten", { link: "/4711/a-b" }, { link: "/4711/c-d", title: "Open at last" }, "same"],
      ["its stated date agrees", { link: "/brigde", date: MAY_1 }, { link: "/bridge" }, "same"],
      ["only its words agree", { link: "/november.pdf" }, { link: "/december.pdf" }, "new"],
      ["it is redated too, as the next issue of a series is", POST, REDATED, "new"],
      ["the number is its author's", { link: "/4711/a-b" }, { link: "/4711/c", title: "Seal", text: OTHER }, "new"],
      ["it has the next number", { link: "/r/941", date: MAY_1 }, { link: "/r/942", text: OTHER }, "new"],
      ["another source had it", { link: "/a", date: MAY_1, isForeign: true }, { link: "/b" }, "new"],
    ],
  ],
])("a row with %s", (_, rows) => {
  const neighbour = { link: "/p/900", title: "Harbour dues", text: "They rise", date: "2020-01-01" };
  test.each(rows)("where %s", (_, before, changes, verdict) => {
    const [outcome] = paired([before, neighbour], [{ ...before, ...changes }, neighbour]);
    expect(outcome).toBe(verdict === "same" ? 0 : "new");
  });
});

test("a row that is still there has not moved", () => {
  const old = { link: "/a", date: MAY_1 };
  expect(paired([old], [{ ...old, link: "/b" }, old])).toEqual(["new", 0]);
});

test.each([
  ["three pages", ["a", "b", "c"], [0, 1, 2]],
  ["two pages", ["a", "b"], ["new", "new"]],
  ["three files", ["a.pdf", "b.pdf", "c.pdf"], ["new", "new", "new"]],
])("%s that move to another folder at once", (_, names, expected) => {
  const under = (folder) => names.map((name) => ({ link: `/${folder}/${name}`, title: name, text: "" }));
  expect(paired(under("old"), under("new"))).toEqual(expected);
});

test("rows that differ only in seeming counters are paired exactly, or not at all", () => {
  const parts = (...numbers) => numbers.map((number) => ({ text: `Part ${number} views` }));
  expect(paired(parts(3, 2, 1), parts(4, 3, 2))).toEqual(["new", 0, 1]);
});

test("a lone row goes by its content, whatever its link", () => {
  const strip = { link: "/comic/todays-strip" };
  expect(paired([strip], [{ ...strip, text: OTHER }], { isLone: true })).toEqual(["new"]);
});

test.each([
  ["a featured copy", "/bridge-reopens", [{ text: "Our pick" }, {}], 1],
  ["a copy under a shorter headline", "/t/4711", [{ title: "Bridge", text: "" }, {}], 1],
  ["a copy with an anchor", "/bridge-reopens", [{ link: "/bridge-reopens#top" }, {}], 1],
  ["a pinned copy without a date", "/notice", [{ text: "Pinned" }, { date: MAY_1 }], 1],
  ["a bare headline with the day of an edit", "/t/4711", [{ text: "", date: MAY_8 }, { date: MAY_1 }], 1],
  ["showings", "/bridge-walk", [{ date: MAY_1 }, { date: MAY_8 }], 2],
  ["a coming showing without a note", "/bridge-walk", [{ date: MAY_1 }, { date: AHEAD, text: "" }], 2],
  ["two vacancies", "/apply-now", [{ text: "Leeds full time" }, { text: "York full time" }], 2],
  ["three vacancies", "/apply?form=4711", [{ text: "Leeds" }, { text: "York" }, { text: "Hull" }], 3],
  ["two other things", "/t/4711", [{}, { title: "Seal pup found", text: OTHER }], 2],
  ["rows without a link", "", [{ text: "Part 1 views" }, { text: "Part 2 views" }, { text: "Part 1 views" }], 2],
])("on one page, %s", (_, link, rows, count) => {
  expect(
    withoutCopies(
      rows.map((row) => rowOf({ link, ...row })),
      READING,
    ),
  ).toHaveLength(count);
});
