import { printable } from "../base/log.ts";
import { MINUTE } from "../base/time.ts";
import { parseFragment } from "../html/parse.ts";
import { shorten, textOf } from "../html/text.ts";
import type { Fields } from "../model/index.ts";

export function print(text = ""): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** As one array, written object by object, since an archive can be longer than a string. */
export function printJson(objects: Iterable<object>): void {
  let before = "[";
  for (const object of objects) {
    // JSON leaves these control characters as they are, and a terminal would obey them.
    const text = JSON.stringify([object], null, 2).replace(
      /[\x7f-\x9f]/g,
      (code) => `\\u00${code.charCodeAt(0).toString(16)}`,
    );
    process.stdout.write(before + text.slice(1, -2));
    before = ",";
  }
  process.stdout.write(before === "[" ? "[]\n" : "\n]\n");
}

/** To the minute, in the machine's zone. */
export function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16).replace("T", " ");
}

/** Rows with their columns aligned. */
export function printColumns(rows: readonly string[][]): void {
  const widths =
    rows[0]?.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0)) ?? [];
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    print(cells.join("  ").trimEnd());
  }
}

export function printItem({ title, description, ...others }: Fields): void {
  const text = description && shorten(textOf(parseFragment(description)), 160);
  const rows = Object.entries({ ...others, description: text }).flatMap(([name, value]) =>
    value ? [[`  ${name}`, [value].flat().join(", ")]] : [],
  );
  print(title ?? "(untitled)");
  printColumns(rows);
  print();
}
