import { printable } from "../base/log.ts";
import { parseFragment } from "../html/parse.ts";
import { shorten, textOf } from "../html/text.ts";
import type { Fields } from "../model/index.ts";

export function print(text = ""): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(objects: readonly object[]): void {
  process.stdout.write(`${JSON.stringify(objects, null, 2)}\n`);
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
