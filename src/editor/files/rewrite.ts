/** Writes a config file again, in the form that it had. */
import { chmodSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { diffArrays } from "diff";
import type { Home } from "../../base/home.ts";
import { writeWhole } from "../../base/write-file.ts";
import { declaredEncoding, decodeTable } from "../../definition/folder.ts";
import { withPlainLineEnds } from "../../definition/lines.ts";
import { Refusal } from "../protocol.ts";

const BOM = "\ufeff";
const UNICODE = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(text, "utf16le"),
  (text: string) => Buffer.from(text, "utf16le").swap16(),
];
const MULTI_BYTE = /^(?:gb|big5|euc-|iso-2022|shift_jis)/;

/** Replaces the file in one step, and keeps its permissions, encoding, byte order mark and line ends. */
export function rewrite(home: Home, name: string, text: string): Uint8Array {
  // Renaming over a link would replace the link.
  const path = realpathSync(join(home.config, name));
  const before = readFileSync(path);
  const edited = withLineEndsOf(decodeTable(before), text);
  const marked = UNICODE.find((each) => each(BOM).every((byte, index) => before[index] === byte));
  const bytes = encode(edited, marked);
  const { mode } = statSync(path);
  if (writeWhole(path, bytes, { mode, flush: true })) chmodSync(path, mode);
  return bytes;
}

/** A line that was there keeps its own end. A new one gets that of the line which it replaces or precedes. */
function withLineEndsOf(before: string, text: string): string {
  const linesOf = (whole: string) => whole.split(/(?<=\n|\r(?!\n))/);
  const comparator = (a: string, b: string) => withPlainLineEnds(a) === withPlainLineEnds(b);
  // From the new lines to the old, since the library takes common lines from its second argument.
  const parts = diffArrays(linesOf(text), linesOf(before), { comparator });
  const written = parts.map(({ value, added: isOld, removed: isNew }, index) => {
    if (!isNew) return isOld ? "" : value.join("");
    const [end = "\n"] = /\r\n?|\n/.exec((parts[index + 1]?.value[0] ?? "") + before) ?? [];
    return value.join("").replaceAll("\n", end);
  });
  return written.join("");
}

/** The text with a byte order mark in the encoding `marked`, or else in the one that it declares. */
export function encode(text: string, marked?: (text: string) => Buffer): Uint8Array {
  if (text.includes("\ufffd"))
    throw new Refusal("Each \ufffd stands for bytes that could not be read, and would be lost. Retype them first.");
  if (marked) return marked(BOM + text);
  const utf8 = Buffer.from(text);
  if (decodeTable(utf8) === text) return utf8;
  const encoding = normalizeEncoding(declaredEncoding(utf8)) ?? "";
  const encoder = (MULTI_BYTE.test(encoding) ? createMultibyteEncoder : createSinglebyteEncoder)(encoding);
  for (const character of new Set(text)) {
    try {
      encoder(character);
    } catch {
      const cure = `Write &#${character.codePointAt(0)}; for it, or declare encoding="UTF-8".`;
      throw new Refusal(`${encoding} has no "${character}". ${cure}`);
    }
  }
  return encoder(text);
}
