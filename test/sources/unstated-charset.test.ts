import { expect, test } from "vitest";
import { toDocument } from "../../src/sources/decode.ts";

const read = (bytes: string, origin = {}) =>
  toDocument(Buffer.from(`<p>${bytes}</p>`, "latin1"), origin).text.slice(3, -4);
const utf8 = (text: string) => Buffer.from(text).toString("latin1");

test.each([
  ["Cr\xe8me br\xfbl\xe9e", "Crème brûlée"],
  ["\x93Only\x94 \x805", "“Only” €5"],
  [
    "\x93\xfa\x96\x7b\x82\xcc\x82\xa8\x92\x83\x82\xcd\x82\xa8\x82\xa2\x82\xb5\x82\xa2\x82\xc5\x82\xb7",
    "日本のお茶はおいしいです",
  ],
  ["\x1b$BF|K\\\x1b(B \x1b$BF|K\\\x1b(B \x1b$BF|K\\\x1b(B", "日本 日本 日本"],
  [
    "\xcd\xee\xe2\xee\xf1\xf2\xe8 \xef\xee\xf0\xf2\xe0 \xe8 \xef\xee\xe3\xee\xe4\xe0 \xed\xe0 \xec\xee\xf0\xe5",
    "Новости порта и погода на море",
  ],
  [`${utf8("Grüße")} \xa0`, "Grüße \ufffd"],
])("a page that states no charset is read rightly (%#)", (bytes, text) => {
  expect(read(bytes)).toBe(text);
});

test("one that cannot be told fails, until its encoding is given", () => {
  const bytes = "\xa2\xe8\xd2\xc7\xe0\xc1\xd7\xcd\xa7";
  expect(() => read(bytes)).toThrow(/encoding="/);
  expect(read(bytes, { encoding: "windows-874" })).toBe("ข่าวเมือง");
});

test.each([
  ["windows-1257", "Nauj\xe0 met\xf8 biud\xfeet\xe0", "Naują metų biudžetą"],
  ["windows-1250", "J\xf6v\xf5 h\xe9ten z\xe1r", "Jövő héten zár"],
  ["windows-1250", "M\xecstsk\xe1 rada p\xf8ijala", "Městská rada přijala"],
  ["windows-1254", "\xc7ar\xfe\xfd a\xe7\xfdld\xfd", "Çarşı açıldı"],
])("a few words in %s are not taken for Western", (encoding, bytes, text) => {
  expect(() => read(bytes)).toThrow(/encoding="/);
  expect(read(bytes, { encoding })).toBe(text);
});

test("a stated charset is believed", () => {
  expect(read("\xe9", { type: "text/html; charset=utf-8" })).toBe("\ufffd");
  expect(read("<meta charset=koi8-r>\xd6")).toBe("<meta charset=koi8-r>ж");
});
