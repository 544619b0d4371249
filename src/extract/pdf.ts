/** A PDF as plain text, with a line for each paragraph or row. */

import { tally } from "../base/groups.ts";
import { foldSpaces } from "../html/text.ts";
import { endsSentence } from "../layout/line.ts";
import { PDF } from "../model/documents.ts";
import type { Document } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";

interface Piece {
  str: string;
  /** Its last two numbers are where it begins. */
  transform: number[];
  width: number;
  height: number;
}

interface Row {
  text: string;
  y: number;
  right: number;
  height: number;
}

/** The document with its file's text, or with the reason why it has none. */
export async function withText(document: Document): Promise<Document> {
  const { file } = document;
  if (!file) return document;
  const unread = (why: string) => ({ ...document, file: { ...file, unread: why } });
  if (file.type !== PDF) return unread(`It is ${file.type}, which has no text.`);
  const { getDocumentProxy } = await import("unpdf");
  let pdf: Awaited<ReturnType<typeof getDocumentProxy>> | undefined;
  try {
    // PDF.js detaches the buffer that it is given, so it gets a copy.
    pdf = await getDocumentProxy(new Uint8Array(file.bytes), { verbosity: 0 });
    if (pdf.numPages > LIMITS.pdfPages) return unread(`The PDF is over the limit of ${LIMITS.pdfPages} pages.`);
    const pages: Row[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      pages.push(rowsOf(items.filter((item) => "str" in item)));
    }
    const paragraphs = paragraphsOf(withMarginsLast(pages));
    return paragraphs.length > 0
      ? { ...document, text: paragraphs.join("\n\n") }
      : unread("The PDF has no text, and may be a scan.");
  } catch (error) {
    return unread(`The PDF is ${(error as Error).name === "PasswordException" ? "locked by a password" : "damaged"}.`);
  } finally {
    await pdf?.destroy();
  }
}

/** A wide gap separates the cells of a table. */
function rowsOf(pieces: Piece[]): Row[] {
  const rows: Row[] = [];
  for (const { str, transform, width, height } of pieces) {
    const [x = 0, y = 0] = transform.slice(4);
    const row = rows.at(-1);
    const isInRow = row && Math.abs(row.y - y) < Math.max(row.height, height) * 0.6;
    if (!str.trim()) {
      if (isInRow) row.text += str;
    } else if (isInRow) {
      row.text += x - row.right > 1.5 * row.height ? ` | ${str}` : str;
      row.right = x + width;
    } else rows.push({ text: str, y, right: x + width, height });
  }
  return rows;
}

/** Headers and footers, which every page repeats, would interrupt the text. They are kept once, at its end. */
function withMarginsLast(pages: Row[][]): Row[] {
  const keyOf = ({ text, y }: Row) =>
    `${Math.round(y)} ${text.replace(/\d+(?= ?(?:\/|of) ?\d+$)|(?:^|(?<=page ))\d+$/i, "")}`;
  const counts = tally(pages.flat().map(keyOf));
  const isMargin = (row: Row) => pages.length > 1 && counts.get(keyOf(row)) === pages.length;
  return [...pages.flat().filter((row) => !isMargin(row)), ...(pages[0] ?? []).filter(isMargin)];
}

/** A sentence goes on in the next row, also on the next page, so that a text is the same wherever its lines wrap. */
function paragraphsOf(rows: Row[]): string[] {
  const paragraphs: string[] = [];
  for (const [at, row] of rows.entries()) {
    const above = rows[at - 1];
    const isNext = above && Math.abs(above.height - row.height) < 1 && !`${above.text}${row.text}`.includes(" | ");
    const isFull =
      isNext &&
      above.text.length > 45 &&
      (above.y < row.y ? !endsSentence(above.text.trim()) : above.y - row.y < 1.7 * row.height);
    const goesOn = isFull || (isNext && /^\p{Ll}/u.test(row.text) && above.y - row.y < 1.7 * row.height);
    paragraphs.push(goesOn ? `${paragraphs.pop()}${/\p{L}-$/u.test(above.text) ? "" : " "}${row.text}` : row.text);
  }
  return paragraphs.map(foldSpaces);
}
