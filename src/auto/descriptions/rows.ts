/** The items of one list, each with what only a comparison with the others shows. */

import { absolute, targetOf } from "../../layout/targets.ts";
import type { Fields } from "../../model/index.ts";
import type { Outline, Part, Piece } from "../fields/outline.ts";
import { sharing } from "../fields/vote.ts";

/** An item, with the fields that it shows elsewhere. */
export interface Member {
  outline: Outline;
  fields: Fields;
  /** Its date as the page writes it, if the reader is shown that as its date. */
  date?: string;
  base?: string;
  language?: string;
}

export interface Row extends Member {
  /** The share of the other items that have this text in the same kind of place, or as a link to `url`. */
  repetition(piece: Piece, url?: string): number;
  /** It opens with its place in the list. */
  isNumbered: boolean;
  /** Some item is said to be used, so "New" is a condition. */
  isAmongUsed: boolean;
}

export const LONGEST_LABEL = 40;
export const MOST_ITEMS = 0.5;

const USED =
  /^(?:used|pre-?owned|refurbished|second.hand|gebraucht|(?:d.)?occasion|usad[oa]|usato|gebruikt|б\/у|中古)/i;

export function rowsOf(members: readonly Member[]): Row[] {
  const labels = members.map(({ outline }) => outline.pieces.filter(({ text }) => text.length <= LONGEST_LABEL));
  // A link's words count with its address too: a tag leads all items to one place, and a button each to its own.
  const keys = members.map(({ base }, index) =>
    (labels[index] ?? []).flatMap((piece) => [keyOf(piece), keyOf(piece, urlOf(piece.part?.link, base))]),
  );
  const shared = sharing(keys, (key) => key);
  const repetition = (piece: Piece, url?: string) =>
    piece.text.length > LONGEST_LABEL ? 0 : shared(keyOf(piece, url));
  const isNumbered = areNumbered(members.map(({ outline }) => outline.pieces[0]?.text ?? ""));
  const isAmongUsed = labels.some((pieces) => pieces.some(({ text }) => USED.test(text)));
  return members.map((member) => ({ repetition, isNumbered, isAmongUsed, ...member }));
}

const keyOf = ({ text, part }: Piece, url?: string) => `${url ?? part?.element.name} ${text}`;

/** Days, lots and issues run on too, but seldom from 1, and without a full stop. */
function areNumbered(openings: readonly string[]): boolean {
  const numbers = openings.map((text) => Number(/^#?(\d{1,3})[.)]?$/.exec(text)?.[1]));
  const first = openings[0]?.endsWith(".") ? (numbers[0] ?? 1) : 1;
  return numbers.length > 2 && numbers.every((number, index) => number === first + index);
}

export function urlOf(link: Part | undefined, base: string | undefined): string | undefined {
  const written = link && targetOf(link.element);
  return written && absolute(written, base);
}
