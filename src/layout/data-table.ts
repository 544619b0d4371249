import { textOf } from "../html/text.ts";
import { childElements, type Element, firstElement } from "../html/tree.ts";

const LONGEST_USUAL_CELL = 50;

/**
 * Whether a table's rows and columns mean something. One with a single row or column, or with tables inside, only
 * places things. Any other counts on a page, but in a mail, which is laid out with tables, only if it reads as data.
 */
export function isDataTable(table: Element, within: "page" | "mail"): boolean {
  const rows = childElements(table)
    .flatMap((part) => (part.name === "tr" ? part : childElements(part)))
    .filter(({ name }) => name === "tr")
    .map(childElements);
  if (rows.filter((cells) => cells.length > 1).length < 2) return false;
  if (holds(table, /^table$/)) return false;
  return within === "page" ? table.attribs.role !== "presentation" : readsAsData(table, rows);
}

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
