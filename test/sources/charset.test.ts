import { describe, expect, test } from "vitest";
import { readMessages } from "../../src/mail/message/index.ts";
import { meets } from "../../src/sources/mail-route.ts";

const HEAD = "From: news@example.org\nSubject: News\nMessage-ID: <1@example.org>\n";
const read = async (raw: string, options = {}) => (await readMessages(Buffer.from(HEAD + raw, "latin1"), options))[0];
const textOf = async (raw: string, options = {}) => (await read(raw, options)).document.text;
const utf8 = (text: string) => Buffer.from(text).toString("latin1");

const ENCODINGS: Record<string, (bytes: string) => string> = {
  "8bit": (bytes) => bytes,
  base64: (bytes) => btoa(bytes),
  "quoted-printable": (bytes) =>
    bytes.replace(/[^ -<>-~]/g, (byte) => `=${byte.charCodeAt(0).toString(16).toUpperCase()}`),
};
const part = (type: string, bytes: string, encoding = "8bit") =>
  `Content-Type: text/${type}\nContent-Transfer-Encoding: ${encoding}\n\n${ENCODINGS[encoding](bytes)}`;
const alternative = (...parts: string[]) =>
  `Content-Type: multipart/alternative; boundary=b\n\n${parts.map((each) => `--b\n${each}\n`).join("")}--b--\n`;

describe.each(Object.keys(ENCODINGS))("in %s", (encoding) => {
  test.each([
    ['<meta charset="windows-1251">', "\xb8\xe6", "ёж"],
    ['<meta http-equiv="Content-Type" content="text/html; charset=koi8-r">', "\xa3\xd6", "ёж"],
    [`<style>${" ".repeat(3000)}</style><meta charset=euc-kr>`, "\xc7\xd1\xb1\xdb", "한글"],
    ["<meta charset=shift_jis>", "\x93\xfa\x96\x7b", "日本"],
    ["<meta charset=iso-2022-jp>", "\x1b$BF|K\\\x1b(B", "日本"],
    ["<meta charset=iso-8859-1>", "\x80 \xe9", "€ é"],
    ["<meta charset=utf-16>", utf8("é"), "é"],
  ])("a <meta> counts where MIME states no charset (%#)", async (meta, bytes, text) => {
    const html = part("html", `${meta}<p>${bytes}</p>`, encoding);
    const beside = alternative(part("plain; charset=utf-8", utf8("Grüße")), html);
    expect(await textOf(html)).toContain(`<p>${text}</p>`);
    expect(await textOf(beside)).toContain(`<p>${text}</p>`);
    expect(await textOf(beside, { part: "text" })).toBe("Grüße");
  });

  test.each([
    ["utf-8", utf8("ёж")],
    ["koi8-r", "\xa3\xd6"],
  ])("MIME's %s wins over a <meta>, which then counts for no part", async (charset, bytes) => {
    const html = part(`html; charset=${charset}`, `<meta charset="windows-1251"><p>${bytes}</p>`, encoding);
    const mail = alternative(part("plain", utf8("Grüße")), html);
    expect([await textOf(mail), await textOf(mail, { part: "text" })]).toEqual([
      expect.stringContaining("<p>ёж</p>"),
      "Grüße",
    ]);
  });
});

test.each(["nonsense", "utf-8"])("Latin-1 is still read under a <meta> that says %s", async (charset) => {
  expect(await textOf(part("html", `<meta charset=${charset}><p>\xe9</p>`))).toContain("<p>é</p>");
});

test("a mail with a Message-ID has the same key however its text is read", async () => {
  const [declared, bare] = [part("html", "<meta charset=koi8-r>\xa3\xd6"), part("html", "\xa3\xd6")];
  expect((await read(declared)).document.mail.key).toBe((await read(bare)).document.mail.key);
});

test.each(["=?utf-8?B?QsO8Y2hlcmJyaWVm?=", "=?iso-8859-1?Q?B=FCcher?=\n =?iso-8859-1?Q?brief?="])(
  "the List-Id %j meets a list condition",
  async (name) => {
    const { routes } = await read(`List-Id: ${name} <books.example.org>\n\nHi`);
    const met = ["bücherbrief", "<books.example.org>", "=?"].map((list) => meets(routes, { list }));
    expect(met).toEqual([true, true, false]);
  },
);
