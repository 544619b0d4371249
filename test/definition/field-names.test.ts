import { expect, test } from "vitest";
import { doubtfulFields } from "../../src/definition/field-names.ts";
import { readTable } from "../../src/definition/folder.ts";
import { makeHome } from "../support/home.ts";

const SCRIPTS = {
  "config/reads.js": "export const filter = (item) => (item.titel ? item : null);",
  "config/other.js": "export const filter = (item) => (item.untertitel ? item : null);",
};
const SOURCES = '<web url="https://example.org/a"/><web url="https://example.org/b"/>';
const field = (name) => `<field name="${name}" css="b"/>`;
const feedOf = (text, attributes = "") => `<feed id="f" ${attributes}>${SOURCES}${text}</feed>`;

function suggestions(text) {
  const { feeds, mistakes } = readTable(makeHome(text, SCRIPTS));
  expect(mistakes).toEqual([]);
  return feeds.flatMap(doubtfulFields).map(({ message }) => /mean "(\w+)"/.exec(message)[1]);
}

test.each([
  [field("titel"), "title"],
  [field("Link"), "link"],
  [field("ID"), "id"],
  [field("autor"), "author"],
  [field("discripton"), "description"],
  ['<item regex="(?<imgae>.+)"/>', "image"],
  ["<item><like><![CDATA[<b>$dat$</b>]]></like></item>", "date"],
  [`<item><follow>${field("catgory")}</follow></item>`, "category"],
  [`${field("titel")}<script src="other.js"/>`, "title"],
])("%s is pointed out, once", (text, meant) => {
  expect(suggestions(feedOf(text))).toEqual([meant]);
});

test("a standard name, or a word of its own, is not", () => {
  const names = ["title", "time", "name", "rate", "idx", "uid", "page", "day", "subtitle", "enclosure-type"];
  expect(suggestions(feedOf(names.map(field).join("")))).toEqual([]);
});

test.each([
  feedOf(`${field("titel")}<field name="title" value="On $titel$"/>`),
  feedOf(`${field("titel")}<field name="title" from="titel" regex=".+"/>`),
  feedOf(`${field("titel")}<include field="titel">a</include>`),
  `<exclude field="titel">a</exclude>${feedOf(field("titel"))}`,
  feedOf(field("titel"), 'changes="titel"'),
  feedOf(`${field("titel")}<script src="reads.js"/>`),
  feedOf('<item regex="(?<titel>.)\\k<titel>"/>'),
])("nor is one that is read: %s", (text) => {
  expect(suggestions(text)).toEqual([]);
});
