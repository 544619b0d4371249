/**
 * Merges two edits of a table's text. It goes by elements and attributes, so that edits of one line combine and an edit
 * follows a feed that was moved. It goes by lines in a comment, and while tags do not pair up.
 */

import { diff3Merge, diffIndices } from "node-diff3";
import { groupBy } from "../../base/groups.ts";
import { type Element, type Piece, piecesOf } from "./pieces.ts";

export interface Conflict {
  mine: string;
  theirs: string;
}

/** The text in stretches, between which a choice is open. */
export type Merged = (string | Conflict)[];

export function mergeEdits(base: string, mine: string, theirs: string): Merged {
  const settled = settle(base, mine, theirs);
  if (settled !== undefined) return [settled];
  const [old, here, there] = [base, mine, theirs].map(piecesOf);
  return (old && here && there && mergeElements(old, here, there)) ?? mergeLines(base, mine, theirs);
}

/** The outcome, unless the two differ from the base and from each other. */
function settle(base: string | undefined, mine: string, theirs: string): string | undefined {
  return mine === base || mine === theirs ? theirs : theirs === base ? mine : undefined;
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function mergeLines(base: string, mine: string, theirs: string): Merged {
  return diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs)).map(({ ok, conflict }) =>
    conflict ? { mine: conflict.a.join(""), theirs: conflict.b.join("") } : ok.join(""),
  );
}

function mergeElements(base: Element, mine: Element, theirs: Element): Merged | undefined {
  const attributes = mergeLists(base.attributes, mine.attributes, theirs.attributes);
  const children = mergeLists(base.children, mine.children, theirs.children);
  if (!attributes || !children) return undefined;
  const sides = String(mine.ends) === String(base.ends) ? [theirs, mine] : [mine, theirs];
  const { ends } = sides.find((side) => side.ends[1] || !side.name || children.length === 0) ?? mine;
  return [mine.name && `<${mine.name}`, ...attributes, ends[0], ...children, ends[1]];
}

/** One piece as each of the three texts has it, if it does. */
interface Versions {
  base?: Piece;
  mine?: Piece;
  theirs?: Piece;
}

/** There is no outcome if each has put the pieces in another order. */
function mergeLists(base: Piece[], mine: Piece[], theirs: Piece[]): Merged | undefined {
  const olds = base.map((piece): Versions => ({ base: piece }));
  const added = new Map<string, Versions>();
  const rowsOf = (side: "mine" | "theirs", pieces: Piece[]) => {
    const origins = originsOf(base, pieces);
    return pieces.map((piece, index) => {
      const name = piece.key ?? piece.text;
      const twin = added.get(name);
      const row = olds[origins[index] ?? -1] ?? (twin && !twin[side] ? twin : {});
      if (!row.base) added.set(name, row);
      row[side] = piece;
      return row;
    });
  };
  const [here, there] = [rowsOf("mine", mine), rowsOf("theirs", theirs)];

  const isShared = (row: Versions) => row.base && row.mine && row.theirs;
  const isInOrder = (a: Versions[], b: Versions[]) => {
    const others = b.filter(isShared);
    return a.filter(isShared).every((row, index) => row === others[index]);
  };
  const haveIMoved = !isInOrder(here, olds);
  if (haveIMoved && !isInOrder(there, olds) && !isInOrder(here, there)) return undefined;
  return (haveIMoved ? interleave(here, there) : interleave(there, here)).flatMap(mergePiece);
}

/** The leader's rows, and each of the other's own behind the row that it follows there, and behind what is new at that place. */
function interleave(leader: Versions[], other: Versions[]): Versions[] {
  const rows = [...leader];
  const [placed, known] = [new Set(leader), new Set(other)];
  for (const [index, row] of other.entries()) {
    if (placed.has(row)) continue;
    let at = rows.indexOf(other[index - 1] as Versions) + 1;
    while (at < rows.length && !known.has(rows[at] as Versions)) at++;
    rows.splice(at, 0, row);
  }
  return rows;
}

function mergePiece({ base, mine, theirs }: Versions): Merged {
  if (!mine || !theirs) {
    const whole = (piece?: Piece) => (piece ? piece.space + piece.text : "");
    if (!base) return [whole(mine ?? theirs)];
    // What one has removed, the other may have laid out anew, but not edited.
    const bare = (piece?: Piece) => piece?.text.replace(/\n[ \t]*/g, "\n");
    return bare(mine ?? theirs) === bare(base) ? [] : [{ mine: whole(mine), theirs: whole(theirs) }];
  }
  const space = settle(base?.space, mine.space, theirs.space) ?? mine.space;
  const settled = settle(base?.text, mine.text, theirs.text);
  if (settled !== undefined) return [space + settled];
  const inner =
    base?.element && mine.element && theirs.element
      ? mergeElements(base.element, mine.element, theirs.element)
      : base?.kind === "#comment" && mergeLines(base.text, mine.text, theirs.text);
  return [space, ...(inner || [{ mine: mine.text, theirs: theirs.text }])];
}

/** For each of the edited pieces, the index of the one that it was. The surest evidence goes first. */
function originsOf(base: Piece[], edited: Piece[]): (number | undefined)[] {
  const origins: (number | undefined)[] = edited.map(() => undefined);
  const used = new Set<number>();
  const all = (pieces: Piece[]) => [...pieces.keys()];
  const match = (nameOf: (piece: Piece) => string | undefined, olds = all(base), news = all(edited)) => {
    const then = groupBy(
      olds.filter((index) => !used.has(index)),
      (index) => nameOf(base[index] as Piece),
    );
    const now = groupBy(
      news.filter((index) => origins[index] === undefined),
      (index) => nameOf(edited[index] as Piece),
    );
    for (const [name, group] of now) {
      const formers = then.get(name) ?? [];
      if (formers.length !== group.length) continue;
      for (const [place, index] of group.entries()) origins[index] = formers[place];
      for (const index of formers) used.add(index);
    }
  };
  const range = ([start, length]: [number, number]) => Array.from({ length }, (_, index) => start + index);
  const texts = (pieces: Piece[]) => pieces.map(({ text }) => text);
  const changes = diffIndices(texts(base), texts(edited)).map(({ buffer1, buffer2 }) => ({
    olds: range(buffer1),
    news: range(buffer2),
  }));
  const unchanged = (pieces: Piece[], side: "olds" | "news") => {
    const changed = new Set(changes.flatMap((change) => change[side]));
    return all(pieces).filter((index) => !changed.has(index));
  };

  match(({ text }) => text, unchanged(base, "olds"), unchanged(edited, "news"));
  match(({ text }) => text);
  match(({ key }) => key);
  // A renamed feed still has its content.
  match(({ kind, element }) => (element?.children[0] ? kind + texts(element.children) : undefined));
  for (const { olds, news } of changes) match(({ kind }) => kind, olds, news);
  return origins;
}

/** The small changes that turn one text into another, so that a cursor and the steps to undo keep their places. */
export function changesBetween(before: string, after: string): { from: number; to: number; insert: string }[] {
  const wordsOf = (text: string): string[] => text.match(/\w+|\s+|[^\w\s]/gu) ?? [];
  const differences = (old: string[], edited: string[], start: number) => {
    const offsets = [start];
    for (const part of old) offsets.push((offsets.at(-1) ?? 0) + part.length);
    return diffIndices(old, edited).map(({ buffer1: [index, length], buffer2Content }) => ({
      from: offsets[index] ?? 0,
      to: offsets[index + length] ?? 0,
      insert: buffer2Content.join(""),
    }));
  };
  return differences(linesOf(before), linesOf(after), 0).flatMap((change) => {
    const { from, to, insert } = change;
    return to - from > 5000 ? change : differences(wordsOf(before.slice(from, to)), wordsOf(insert), from);
  });
}
