/** For a table that is read at each keystroke: what its files and feeds gave the last time. */
import { statSync } from "node:fs";
import type { Feed, Mistake, Place } from "../model/index.ts";
import { childrenNamed, type Outcome } from "./scope.ts";
import { parseXml, type XmlElement } from "./xml.ts";

/** Some file systems tell the time in steps of two seconds, within which a second change would not show. */
const SETTLED = 2000;

interface Reading {
  element: XmlElement;
  outcome: Outcome<Feed>;
}

/** Gives the outcome of an element, by `read` unless it is known. */
export type Recall<Result> = (element: XmlElement, read: () => Outcome<Result>) => Outcome<Result>;

/** It changes how long a reading takes, and never what it gives. */
export class Memory {
  readonly #texts = new Map<string, { stamp: string; text: string }>();
  readonly #trees = new Map<string, { text: string; root: XmlElement | Mistake }>();
  readonly #feeds = new Map<string, { surroundings: string; readings: Map<string, Reading> }>();

  textOf(path: string, read: (path: string) => string): string {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    const stamp = `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
    const known = this.#texts.get(path);
    if (known?.stamp === stamp) return known.text;
    const isSettled = Date.now() - Math.max(mtimeMs, ctimeMs) > SETTLED;
    const text = read(path);
    if (isSettled) this.#texts.set(path, { stamp, text });
    return text;
  }

  /** As `parseXml`. */
  parse(text: string, file: string): XmlElement | Mistake {
    const known = this.#trees.get(file);
    if (known?.text === text) return known.root;
    const root = parseXml(text, file);
    this.#trees.set(file, { text, root });
    return root;
  }

  /** For the feeds of a file, as it was last parsed. `surroundings` stands for all else that decides what they give. */
  feedsOf(file: string, surroundings: string): Recall<Feed> {
    const text = this.#trees.get(file)?.text ?? "";
    const last = this.#feeds.get(file);
    const known = last?.surroundings === surroundings ? last.readings : undefined;
    const readings = new Map<string, Reading>();
    this.#feeds.set(file, { surroundings, readings });
    return (element, read) => {
      // A script's file may come or go at any time.
      if (childrenNamed(element, "script").length > 0) return read();
      const { row } = element;
      const written =
        text.slice(element.start, element.end) + (row ? JSON.stringify([row.place.line, row.attributes]) : "");
      const reading = known?.get(written);
      const outcome = reading ? outcomeAt(element, reading) : read();
      readings.set(written, outcome === reading?.outcome ? reading : { element, outcome });
      return outcome;
    };
  }
}

/** The outcome of an earlier reading, with the places that its element has now. */
function outcomeAt(element: XmlElement, { element: old, outcome }: Reading): Outcome<Feed> {
  if (element.place.line === old.place.line && element.place.column === old.place.column) return outcome;
  const places = new Map<unknown, Place | undefined>();
  const pair = (before: XmlElement, after: XmlElement) => {
    places.set(before.place, after.place);
    for (const [name, place] of Object.entries(before.attributePlaces)) places.set(place, after.attributePlaces[name]);
    for (const [index, child] of before.children.entries()) pair(child, after.children[index] as XmlElement);
  };
  pair(old, element);
  return replaced(outcome, places) as Outcome<Feed>;
}

/** A deep copy of plain data, with some of its objects replaced. */
function replaced(value: unknown, replacements: Map<unknown, unknown>): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => replaced(each, replacements));
  if (replacements.has(value)) return replacements.get(value);
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = replaced(copy[key], replacements);
  return copy;
}
