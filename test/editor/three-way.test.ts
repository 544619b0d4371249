import fc from "fast-check";
import { expect, test } from "vitest";
import { changesBetween, mergeEdits } from "../../src/editor/files/three-way.ts";

const feed = (id) => `  <feed id="${id}">\n    <web url="https://${id}.example/"/>\n    <item css="li"/>\n  </feed>\n`;
const BASE = `<!-- One\nTwo\nThree -->\n<feeds>\n${feed("a")}${feed("b")}</feeds>\n`;
const edit = (from, to) => (text) => {
  if (!text.includes(from)) throw new Error(`No ${from}`);
  return text.replace(from, to);
};
const rule = (word) => edit("\n  </feed>", `\n    <exclude>${word}</exclude>\n  </feed>`);
const append = (id) => edit("</feeds>", `${feed(id)}</feeds>`);
const conflictsOf = (merged) => merged.filter((part) => typeof part !== "string");

test.each([
  ["edits of two feeds", edit("a.example", "c.example"), edit("b.example", "d.example")],
  ["a rule and a new feed", rule("mine"), append("d")],
  ["an edit and a text that is not XML", edit("One", "1"), edit("</feeds>", "</fee")],
])("merges %s", (_, mine, theirs, both = (text) => mine(theirs(text))) => {
  expect(mergeEdits(BASE, mine(BASE), theirs(BASE)).join("")).toBe(both(BASE));
  expect(conflictsOf(mergeEdits(BASE, theirs(BASE), mine(BASE)))).toEqual([]);
});

test("takes once what both have added", () => {
  expect(mergeEdits(BASE, rule("x")(BASE), append("c")(rule("x")(BASE))).join("")).toBe(append("c")(rule("x")(BASE)));
});

test.each([
  ["one value", edit('"li"', '"li.a"'), edit('"li"', '"ul li"'), 'css="li.a"', 'css="ul li"'],
  ["one new id", append("c"), (text) => append("c")(text).replace("c.ex", "d.ex"), /c\.example/, /d\.example/],
])("leaves a choice over %s", (_, mine, theirs, ours, other) => {
  expect(conflictsOf(mergeEdits(BASE, mine(BASE), theirs(BASE)))).toEqual([
    { mine: expect.stringMatching(ours), theirs: expect.stringMatching(other) },
  ]);
});

test("never loses a word that either has typed, wherever that is", () => {
  const typed = (word) =>
    fc
      .tuple(fc.nat(BASE.length), fc.constantFrom(word, ` ${word}="1"`, `<${word}/>`, `<!--${word}-->`, `"${word}<`))
      .map(([at, insert]) => BASE.slice(0, at) + insert + BASE.slice(at));
  const property = fc.property(typed("MINE"), typed("THEIRS"), (mine, theirs) => {
    const side = (name) =>
      mergeEdits(BASE, mine, theirs)
        .map((part) => part[name] ?? part)
        .join("");
    expect(side("mine").match(/MINE/g)).toHaveLength(1);
    expect(side("theirs").match(/THEIRS/g)).toHaveLength(1);
    const apply = (text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to);
    expect(changesBetween(mine, theirs).reduceRight(apply, mine)).toBe(theirs);
  });
  fc.assert(property, { numRuns: 500, seed: Number(process.env.SEED ?? 1) });
});
