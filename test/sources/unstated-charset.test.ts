import { detect } from "chardet";
import { expect, test } from "vitest";
import { toDocument } from "../../src/sources/decode.ts";
import { makeHome } from "../support/home.ts";
import { startSite } from "../support/web.ts";

const read = (bytes: string, origin = {}) =>
  toDocument(Buffer.from(`<p>${bytes}</p>`, "latin1"), origin).text.slice(3, -4);
const RUSSIAN =
  "\xcd\xee\xe2\xee\xf1\xf2\xe8 \xef\xee\xf0\xf2\xe0 \xe8 \xef\xee\xe3\xee\xe4\xe0 \xed\xe0 \xec\xee\xf0\xe5";

test.each([
  ["Cr\xe8me br\xfbl\xe9e", "Crème brûlée"],
  ["\x93Only\x94 \x805", "“Only” €5"],
  [
    "\x93\xfa\x96\x7b\x82\xcc\x82\xa8\x92\x83\x82\xcd\x82\xa8\x82\xa2\x82\xb5\x82\xa2\x82\xc5\x82\xb7",
    "日本のお茶はおいしいです",
  ],
  ["\x1b$BF|K\\\x1b(B \x1b$BF|K\\\x1b(B \x1b$BF|K\\\x1b(B", "日本 日本 日本"],
  [RUSSIAN, "Новости порта и погода на море"],
])("a page that states no charset is read rightly (%#)", (bytes, text) => {
  expect(read(bytes)).toBe(text);
});

test.each([
  ["UTF-32", `${"a\0\0\0".repeat(50)}\xe9\0\0\0`],
  ["ISO-2022-KR", `${"\x1b$)C\x0e!!\x0f".repeat(9)}\xe9`],
])("a guess of %s, which cannot be decoded, gives way to the default", (name, bytes) => {
  const page = Buffer.from(bytes, "latin1");
  expect(detect(page)).toContain(name);
  expect(toDocument(page, { type: "text/html" }).guessedEncoding).toBe("windows-1252");
});

test("markup does not outweigh the text", () => {
  const markup = '<div class="the main content of the page"><a href="/all/the/other/news">more</a></div>'.repeat(20);
  expect(read(markup + RUSSIAN)).toContain("Новости порта");
});

test("each source's guess is told once, and again only when it changes", async () => {
  const pages = { "/a": "", "/b": "" };
  const site = await startSite(
    Object.fromEntries(
      Object.keys(pages).map((path) => [
        path,
        (_request, response) => response.end(Buffer.from(`<li>${pages[path]}</li>`, "latin1")),
      ]),
    ),
  );
  const home = makeHome(`<feed id="f"><web url="${site.url}/a"/><web url="${site.url}/b"/><item css="li"/></feed>`);
  const guessesAfter = async (text) => {
    pages["/a"] = text;
    await home.refresh();
    return home.read("feeds/status.xml").match(/(?<=read as )[\w-]+(?=.*encoding=)/g);
  };
  pages["/b"] = "Le caf\xe9 de la gare est ouvert d\xe8s le matin, et ferm\xe9 \xe0 midi";
  for (const text of [
    "Le th\xe9 de la maison est servi \xe0 la fen\xeatre, pr\xe8s de la porte",
    "Plain",
    "The \x93best\x94 of the teas in the house",
  ])
    expect(await guessesAfter(text)).toEqual(["windows-1252", "windows-1252"]);
  expect(await guessesAfter(RUSSIAN)).toEqual(["windows-1251", "windows-1252", "windows-1252"]);
});

test("the user's encoding leaves nothing to guess", () => {
  expect(toDocument(Buffer.from("\xa2\xe8\xd2\xc7", "latin1"), { encoding: "windows-874" })).toEqual({
    kind: "text",
    text: "ข่าว",
  });
});

test("a stated charset is believed", () => {
  expect(read("\xe9", { type: "text/html; charset=utf-8" })).toBe("\ufffd");
  expect(read("<meta charset=koi8-r>\xd6")).toBe("<meta charset=koi8-r>ж");
});
