/** Parses a table file feed by feed, so that an edit costs only the feeds whose text it changes. */
import type { Mistake, Place } from "../model/index.ts";
import { locator } from "./lines.ts";
import { maskForParsers, parseMasked, type XmlElement } from "./xml.ts";

/** Each piece of a file by its text, parsed as if it were a file of its own, and all on one line. */
export type Pieces = Map<string, XmlElement>;

/** This only proposes where to cut: the parser has the last word. */
const FEED = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|(<feed\s[^<]*(?:<(?!\/?feed\b)[^<]*)*<\/feed>)/g;
const STAND_IN = "<feed/>";

/** What `parseXml` gives, and the pieces to know next time. */
export function parseInPieces(text: string, file: string, known: Pieces): [XmlElement | Mistake, Pieces] {
  const masked = maskForParsers(text);
  const placeOf = locator(text, file);
  const pieces: Pieces = new Map();
  const root = assemble(masked, placeOf, (piece) => {
    const parsed = known.get(piece) ?? parseMasked(piece, (offset) => ({ file, line: 1, column: offset + 1 }));
    if ("message" in parsed) return undefined;
    pieces.set(piece, parsed);
    return parsed;
  });
  // What is wrong with a piece may be told otherwise, or be right, in the whole.
  return root ? [root, pieces] : [parseMasked(masked, placeOf), known];
}

/** Parses the feeds, and the frame that is left around them. There is no result unless each feed is a child of the root. */
function assemble(
  masked: string,
  placeOf: (offset: number) => Place,
  parse: (piece: string) => XmlElement | undefined,
): XmlElement | undefined {
  const feeds = new Map<number, XmlElement>();
  let [frame, end] = ["", 0];
  for (const { 1: piece, index } of masked.matchAll(FEED)) {
    if (!piece) continue;
    const feed = parse(piece);
    if (!feed) return undefined;
    frame += masked.slice(end, index);
    feeds.set(frame.length, moved(feed, index, placeOf));
    frame += STAND_IN;
    end = index + piece.length;
  }
  const root = parse(frame + masked.slice(end));
  if (!root || root.children.filter(({ start }) => feeds.has(start)).length < feeds.size) return undefined;

  let shift = 0;
  const children = root.children.map((child) => {
    const feed = feeds.get(child.start);
    if (feed) shift = feed.end - child.end;
    return feed ?? moved(child, shift, placeOf);
  });
  return { ...moved({ ...root, children: [] }, 0, placeOf), children, end: root.end + shift };
}

function moved(element: XmlElement, shift: number, placeOf: (offset: number) => Place): XmlElement {
  const { name, attributes, text, start, end } = element;
  const attributePlaces: XmlElement["attributePlaces"] = {};
  for (const [name, { column }] of Object.entries(element.attributePlaces))
    attributePlaces[name] = placeOf(column - 1 + shift);
  const children = element.children.map((child) => moved(child, shift, placeOf));
  const place = placeOf(start + shift);
  return { name, attributes, children, text, place, attributePlaces, start: start + shift, end: end + shift };
}
