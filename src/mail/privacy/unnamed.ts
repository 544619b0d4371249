/** Takes the reader's name out of text, so that what is left still reads well. */
import { type Line, type Run, textIn } from "../../layout/line.ts";
import type { Span } from "../../model/index.ts";
import { GREETING } from "../wording.ts";
import { REDACTED } from "./addresses.ts";
import type { Names } from "./names.ts";

interface Edit extends Span {
  text: string;
}

/** How much of the text on either side shows whether the reader is spoken to. */
const REACH = 40;

export function unnamedText(text: string, names: Names): string {
  return edited([text], editsIn(text, names)).join("");
}

/** A name may be spread over runs and lines. Runs that `staysWhole` are not looked into. */
export function unnamedLines(lines: Line[], names: Names, staysWhole: (run: Run) => boolean): Line[] {
  const shown = (run: Run) => (staysWhole(run) ? "\0".repeat(run.text.length) : run.text);
  const edits = editsIn(lines.map(({ runs }) => `${runs.map(shown).join("")}\n`).join(""), names);
  if (!edits.length) return lines;
  const texts = edited(
    lines.flatMap(({ runs }) => [...runs.map(({ text }) => text), "\n"]),
    edits,
  ).values();
  return lines.flatMap((line) => {
    const runs = line.runs.map((run) => ({ ...run, text: texts.next().value ?? "" }));
    texts.next();
    const isEmptied = textIn(line.runs) && !line.path.length && !runs.some(({ text, image }) => image || text.trim());
    return isEmptied ? [] : { ...line, runs };
  });
}

/** A name that only calls to the reader goes with its comma. One that the sentence needs leaves a mark. */
function editsIn(text: string, names: Names): Edit[] {
  let done = 0;
  return names.find(text).map(({ start, end }) => {
    const before = (start <= REACH ? "\n" : "") + text.slice(Math.max(0, start - REACH), start);
    const after = text.slice(end, end + REACH);
    const [, opening, letter = ""] = /^([,:!] {1,3}| [–—-] )(\S)/u.exec(after) ?? [];
    const [gap = ""] = /,? {0,3}$/.exec(before) ?? [];
    const isGreeted = GREETING.test(before.slice(0, before.length - gap.length)) && !/^['’]/.test(after);
    const isClosing = gap.startsWith(",") && /^ ?(?:[.!?]|\n|$)/.test(after);
    let edit = { start, end, text: REDACTED };
    if (opening && /\n\P{L}{0,4}$|[.!?] $/u.test(before) && !/(?:Mrs?|Ms|Dr)\. $/.test(before))
      edit = { start, end: end + opening.length + letter.length, text: letter.toUpperCase() };
    else if (isGreeted || isClosing) edit = { start: start - gap.length, end, text: "" };
    // The letter that was made a capital may be the first of the name's next mention.
    if (/\p{L}/u.test(edit.text) && edit.end > end && names.find(after)[0]?.start === opening?.length)
      edit = { ...edit, end: edit.end - letter.length, text: "" };
    edit.start = Math.max(edit.start, done);
    done = edit.end;
    return edit;
  });
}

/** The pieces of a text after the edits, which must be in order. New text goes into the piece where its edit ends. */
function edited(pieces: readonly string[], edits: readonly Edit[]): string[] {
  let [at, next] = [0, 0];
  return pieces.map((piece) => {
    const [start, end] = [at, at + piece.length];
    let text = "";
    for (let edit = edits[next]; edit && edit.start < end; edit = edits[++next]) {
      text += piece.slice(at - start, Math.max(at, edit.start) - start);
      at = Math.min(end, edit.end);
      if (edit.end > end) break;
      text += edit.text;
    }
    text += piece.slice(at - start);
    at = end;
    return text;
  });
}
