import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { readTable } from "../../src/definition/folder.ts";
import { Memory } from "../../src/definition/memory.ts";
import { buildTable } from "../../src/definition/table.ts";
import { parseXml } from "../../src/definition/xml.ts";
import { makeHome } from "../support/home.ts";
import { seeded } from "../support/seeded.ts";

const FILES = [
  `<?xml version="1.0"?>
<feeds timezone="UTC">
  <exclude>advert</exclude>
  <feed id="a"><web url="https://example.org/a?x=1&y=\${KEY}"/><item css="li"/></feed><feed id="b" title="😀">
    <web url="https://example.org/b" pause="2"/>
    <item><regex><b>(?<title>.*?)</b></regex></item>
    <keyword>rain</keyword>
  </feed>
  <!-- <feed id="old"><web url="https://example.org/old"/></feed> -->
  <feed id="c"><mail from="news@"/><include field="sender">Ann</include></feed>
  <feed id="slip"><web url="https://example.org/slip"/><item selector="li"/></feed>
  <feed id="empty"/>
  <feed id="all"><merge feeds="a d*"/><exclude>sport</exclude></feed>
  <fold after="300"/>
</feeds>`,
  `<feeds>
  <mailbox id="home" host="imap.example.org" user="me" password="\${PASSWORD}"/>
  <server url="https://feeds.example.org/" token="\${KEY}"/>
  <feed id="d"><file path="atom.xml"/><item><regex><![CDATA[<feed id="x">(?<title>.*)</feed>]]></regex></item></feed>
  <everywhere><keyword>snow</keyword></everywhere>
  <feed id="e"><web url="https://example.org/e"/></feed>
</feeds>`,
];
const TYPED = [
  ...["", "x", "1", " ", "\n", "\n\n  ", "\r\n", "<", ">", '"', "&", "\ufffd", "<!--", "-->", "<!-- -->", "<![CDATA["],
  ...["]]>", "<?x ", "?>", "<regex>", "</regex>", "</regex >", "<feed ", "<feed/>", "</feed>", "<item>", "</item>"],
  ...["<exclude>x</exclude>", '<item css="p["/>', '<feed id="a"><web url="https://example.org/twin"/></feed>'],
];

/** Most edits are made between tags, since nearly all others only break the XML. */
const edit = fc.record({
  file: fc.nat(1),
  at: fc.nat(),
  spot: fc.constantFrom(/(?<=>)/g, /(?<=>)/g, /(?=<feed )/g, /(?<=")/g, /(?=.)/gs),
  removes: fc.constantFrom(/^/, /^/, /^/, /^./s, /^\s*<[^>]*>/, /^.*\n/),
  typed: fc.constantFrom(...TYPED),
  key: fc.oneof({ arbitrary: fc.constant("sesame-0123456789"), weight: 9 }, fc.constantFrom("", "other-0123456789")),
  isUndone: fc.boolean(),
});

test("a table is the same with a memory as without, whatever is typed", () => {
  const property = fc.property(fc.array(edit, { maxLength: 12, size: "max" }), (edits) => {
    const memory = new Memory();
    const compare = (texts, KEY) => {
      const files = texts.map((text, number) => ({ name: `${number}.xml`, folder: ".", text }));
      const variables = { KEY, PASSWORD: "hunter-0123456789" };
      const table = buildTable(files, variables);
      expect(buildTable(files, variables, memory)).toEqual(table);
      for (const { name, text } of files) expect(memory.parse(text, name)).toEqual(parseXml(text, name));
      return table;
    };
    let texts = FILES;
    expect(compare(texts, "sesame-0123456789").feeds.map(({ id }) => id)).toEqual(["a", "b", "c", "all", "d", "e"]);
    for (const { file, at, spot, removes, typed, key, isUndone } of edits) {
      const text = texts[file];
      const spots = [...text.matchAll(spot)];
      const index = spots[at % spots.length]?.index ?? 0;
      const edited = texts.with(file, text.slice(0, index) + typed + text.slice(index).replace(removes, ""));
      compare(edited, key);
      if (!isUndone && !("message" in parseXml(edited[file], ""))) texts = edited;
    }
  });
  fc.assert(property, seeded(100));
});

test("what is unchanged is not read again", () => {
  const [before, after] = [FILES[0], FILES[0].replace("rain", "sun")];
  const memory = new Memory();
  const [first, second] = [before, after].map(
    (text) => buildTable([{ name: "a.xml", folder: ".", text }], { KEY: "sesame-0123456789" }, memory).feeds,
  );
  expect([0, 1].map((number) => first[number].rules === second[number].rules)).toEqual([true, false]);
});

test("a memory sees what changes on disk", () => {
  const other = (id) => `<feeds><feed id="${id}"><file path="page.html"/></feed></feeds>`;
  const home = makeHome('<feed id="f"><file path="page.html"/><script src="s.js"/></feed>', {
    "config/other.xml": other("old"),
  });
  const memory = new Memory();
  const ids = () => readTable(home, undefined, memory).feeds.map(({ id }) => id);
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(ids()).toEqual(["old"]);
  writeFileSync(join(home.config, "other.xml"), other("newer"));
  writeFileSync(join(home.config, "s.js"), "");
  expect(ids()).toEqual(["f", "newer"]);
  rmSync(join(home.config, "other.xml"));
  expect(ids()).toEqual(["f"]);
});
