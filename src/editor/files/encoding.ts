import { decodeBuffer } from "encoding-sniffer";
import { tally } from "../../base/groups.ts";
import { declaredEncoding, decodeTable } from "../../definition/folder.ts";
import { Refusal } from "../refusal.ts";

const BOM = "\ufeff";
const UNICODE = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(text, "utf16le"),
  (text: string) => Buffer.from(text, "utf16le").swap16(),
];

/** The text as bytes, with the line ends and byte order mark that the file had, in the encoding in which it is read. */
export function encodeLike(before: Buffer, edited: string): Buffer {
  return encodeAs(before, withLineEndsOf(decodeTable(before), edited));
}

/** Likewise, for a text that has its own line ends. */
export function encodeAs(before: Buffer, text: string): Buffer {
  if (text.includes("\ufffd"))
    throw new Refusal(
      400,
      "Each \ufffd stands for bytes that could not be read, and would be lost. Retype them first.",
    );
  const marked = UNICODE.find((encode) => encode(BOM).every((byte, index) => before[index] === byte));
  if (marked) return marked(BOM + text);
  const utf8 = Buffer.from(text);
  return decodeTable(utf8) === text ? utf8 : inLegacyEncoding(text, declaredEncoding(utf8));
}

/** A line that was there keeps its own end, and a new one gets the usual one. */
function withLineEndsOf(before: string, text: string): string {
  const ends = new Map<string, string[]>();
  const parts = before.split(/(\r\n?|\n)/);
  for (let index = parts.length - 3; index >= 0; index -= 2) {
    const [line = "", end = ""] = parts.slice(index, index + 2);
    if (!ends.has(line)) ends.set(line, []);
    ends.get(line)?.push(end);
  }
  const usual =
    [...tally(parts.filter((_, index) => index % 2).reverse())].sort(([, a], [, b]) => b - a)[0]?.[0] ?? "\n";
  const lines = text.split("\n");
  const last = lines.pop();
  return lines.map((line) => line + (ends.get(line)?.pop() ?? usual)).join("") + last;
}

function inLegacyEncoding(text: string, encoding: string): Buffer {
  const table = bytesByCharacter(encoding);
  return Buffer.from(
    [...text].flatMap((character) => {
      const code = character.codePointAt(0) ?? 0;
      const bytes = code < 0x80 ? [code] : table.get(character);
      if (bytes) return bytes;
      throw new Refusal(
        400,
        `${encoding} has no "${character}". Write &#${code}; for it, or declare encoding="UTF-8".`,
      );
    }),
  );
}

/** Node only decodes these encodings, so this decodes every sequence of one or two bytes, and turns that around. */
function bytesByCharacter(encoding: string): Map<string, number[]> {
  const from = (first: number) => Array.from({ length: 256 - first }, (_, index) => first + index);
  const sequences = from(0x80).flatMap((lead) => [[lead], ...from(0x40).map((trail) => [lead, trail])]);
  const all = Buffer.from(sequences.flatMap((bytes) => [...bytes, 0x0a]));
  const characters = decodeBuffer(all, { transportLayerEncodingLabel: encoding }).split("\n");
  return new Map(sequences.map((bytes, index) => [characters[index] ?? "", bytes] as const).reverse());
}
