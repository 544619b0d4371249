import { textOf } from "../html/text.ts";
import { childElements, type Element, firstElement } from "../html/tree.ts";

const LONGEST_USUAL_CELL = 50;

/** Whether a table's rows and columns mean something, as against only placing things. */
export const isDataTable = (table: Element) => table.attribs.role !== "presentation" && isGrid(table, rowsOf(table));

/** A mail is laid out with tables, so there one counts only if it also reads as data. */
export function isDataTableInMail(table: Element): boolean {
  const rows = rowsOf(table);
  return isGrid(table, rows) && readsAsData(table, rows);
}

function rowsOf(table: Element): Element[][] {
  const parts = childElements(table).flatMap((part) => (part.name === "tr" ? part : childElements(part)));
  return parts.filter(({ name }) => name === "tr").map(childElements);
}

/** It has several rows and columns, and no table inside. */
const isGrid = (table: Element, rows: Element[][]) =>
  rows.filter((cells) => cells.length > 1).length > 1 && !holds(table, /^table$/);

const holds = ({ children }: Element, tag: RegExp) => firstElement(children, ({ name }) => tag.test(name));

/** It has a row of headers, or short cells that are neither a list nor a menu. */
function readsAsData(table: Element, rows: Element[][]): boolean {
  if (holds(table, /^h[1-3]$/)) return false;
  const texts = rows
    .map((cells) => cells.map((cell) => textOf(cell.children)).filter(Boolean))
    .filter((row) => row.length);
  const full = texts.filter((row) => row.length > 1);
  if (full.length < 2 || full.length < texts.length * 0.6) return false;
  const [first = []] = rows;
  // Some templates use `th` for every cell, because it stacks on small screens.
  const isHeader = (cells: Element[]) => cells.length > 1 && cells.every(({ name }) => name === "th");
  if (isHeader(first) && !rows.every(isHeader)) return true;

  const cells = full.flat();
  const isList = full.every((row) => row.length === 2 && /^(?:\W{1,3}|\d{1,3}\W?)$/u.test(row[0] ?? ""));
  const linked = rows.flat().filter((cell) => holds(cell, /^a$/));
  const short = cells.join("").length <= cells.length * LONGEST_USUAL_CELL;
  const figures = cells.some((text) => /\d/.test(text));
  return !isList && short && linked.length < cells.length * 0.75 && (figures || table.attribs.role !== "presentation");
}
