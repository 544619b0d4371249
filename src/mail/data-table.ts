import { textOf } from "../html/text.ts";
import { childElements, type Element, firstElement } from "../html/tree.ts";

const LONGEST_USUAL_CELL = 50;

/** Whether a table's rows and columns mean something. Nearly all tables in mail only place things on the screen. */
export function isDataTable(table: Element): boolean {
  const rows = childElements(table)
    .flatMap((part) => (part.name === "tr" ? part : childElements(part)))
    .filter(({ name }) => name === "tr")
    .map(childElements);
  if (rows.filter((cells) => cells.length > 1).length < 2) return false;
  if (firstElement(table.children, ({ name }) => /^(?:table|h[1-3])$/.test(name))) return false;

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
  const linked = rows.flat().filter((cell) => firstElement(cell.children, ({ name }) => name === "a"));
  const short = cells.join("").length <= cells.length * LONGEST_USUAL_CELL;
  const figures = cells.some((text) => /\d/.test(text));
  return !isList && short && linked.length < cells.length * 0.75 && (figures || table.attribs.role !== "presentation");
}
