/** A source's rows beside those that it showed last time, while they are paired off. */
import { tally } from "../base/groups.ts";
import type { Known } from "./history.ts";
import { steadyId } from "./keys.ts";
import { bodyOf } from "./likeness.ts";
import type { Sighting, Traits } from "./sightings.ts";
import { learnTokens, withoutTokens } from "./tokens.ts";

type Candidates = (row: Sighting) => Iterable<Known>;

/** However large the page, a row is compared with only so many that have left it. */
const MOST_COMPARED = 100;
/** A text this long is no label, such as "Download", even where several rows have it. */
const LONG_TEXT = 30;

export class Comparison {
  readonly pairs = new Map<Sighting, Known>();
  /** What is known by now to vary in the source's links. */
  readonly tokens: string[];
  readonly #taken = new Set<number>();
  readonly #hasGuids: boolean;
  readonly #handles: Map<string | null, number>;
  readonly #lastHandles: Set<string | null>;
  readonly #counts = new Map<(traits: Traits) => string, Map<string, number>[]>();

  constructor(
    readonly rows: readonly Sighting[],
    readonly last: readonly Known[],
    tokens: readonly string[],
  ) {
    this.#hasGuids = rows.some(({ item }) => item.isGuid);
    this.tokens = this.#learn(tokens);
    this.#handles = tally(rows.map((row) => this.handleOf(row)));
    this.#lastHandles = new Set(last.map((known) => this.handleOf(known)));
  }

  #learn(known: readonly string[]): string[] {
    const before = new Map(this.last.map((each) => [each.words, each]));
    const changes = this.rows.flatMap((row) => {
      const old = before.get(row.words);
      const links = old?.stated === row.stated ? [this.handleOf(old, []), this.handleOf(row, [])] : [];
      return links[0] && links[1] && links[0] !== links[1] && this.#isUnique(row, wordsOf) ? [links as string[]] : [];
    });
    return learnTokens(
      known,
      changes,
      this.rows.flatMap((row) => this.handleOf(row, []) ?? []),
    );
  }

  /** What a row goes by: its guid where the source gives those, else its link. */
  handleOf({ givenId, link }: Traits, tokens = this.tokens): string | null {
    return this.#hasGuids && givenId ? steadyId(givenId, tokens) : link && withoutTokens(link, tokens);
  }

  isShown(handle: string | null): boolean {
    return handle !== null && this.#handles.has(handle);
  }

  wasShown(handle: string | null): boolean {
    return handle !== null && this.#lastHandles.has(handle);
  }

  sharesHandle(row: Sighting): boolean {
    const handle = this.handleOf(row);
    return handle !== null && (this.#handles.get(handle) ?? 0) > 1;
  }

  /** No other row has its title, now or last time. */
  hasOwnTitle(row: Sighting): boolean {
    return this.#isUnique(row, titleOf);
  }

  /** The two links differ at most in a query that no row needs to be told from the others. */
  isSamePath(row: Sighting, known: Known): boolean {
    return row.link !== null && pathOf(row) === pathOf(known) && this.#isUnique(row, pathOf);
  }

  /** It has a text or a picture that says which item it is. */
  hasOwnText(row: Sighting): boolean {
    const { length } = bodyOf(row);
    return length >= LONG_TEXT || (length > 0 && this.#isUnique(row, bodyOf));
  }

  #isUnique(row: Sighting, label: (traits: Traits) => string): boolean {
    const counts = this.#counts.get(label) ?? [this.rows, this.last].map((rows) => tally(rows.map(label)));
    this.#counts.set(label, counts);
    return counts.every((count) => (count.get(label(row)) ?? 0) <= 1);
  }

  /** Gives each row that has no pair yet the first of its candidates that is free, and that agrees with it. */
  pair(candidates: Candidates, agrees: (row: Sighting, known: Known) => boolean = () => true): void {
    for (const row of this.rows) {
      if (this.pairs.has(row)) continue;
      for (const known of candidates(row)) {
        if (this.#taken.has(known.id) || !agrees(row, known)) continue;
        this.pairs.set(row, known);
        this.#taken.add(known.id);
        break;
      }
    }
  }

  /** As candidates: the items shown last time that have no pair yet, and that have the row's label. */
  lastWith(label: (traits: Traits) => string | null): Candidates {
    const taken = this.#taken;
    const groups = new Map<string | null, Set<Known>>();
    for (const known of this.last) {
      const name = taken.has(known.id) ? null : label(known);
      if (name !== null) groups.set(name, (groups.get(name) ?? new Set()).add(known));
    }
    return function* (row) {
      const group = groups.size > 0 ? groups.get(label(row)) : undefined;
      let count = 0;
      for (const known of group ?? []) {
        if (taken.has(known.id)) group?.delete(known);
        else if (count++ < MOST_COMPARED) yield known;
        else return;
      }
    };
  }

  /**
   * A test of whether a row stands where an item stood, among those that are paired by now. One that comes in at the top
   * has not taken the place of one that fell off the end. On a page that was reordered, every place will do.
   * `slack` is how many it may have passed, short of all.
   */
  samePlace(): (row: Sighting, known: Known, slack?: number) => boolean {
    const stayed = new Set(this.last.flatMap(({ id }) => (this.#taken.has(id) ? [id] : [])));
    const now = this.rows.map((row) => this.pairs.get(row)?.id ?? 0);
    const isReordered = `${now.filter((id) => stayed.has(id))}` !== `${[...stayed]}`;
    const stayersAbove = <Row>(rows: readonly Row[], ids: number[]) => {
      let count = 0;
      return new Map(rows.map((row, index) => [row, stayed.has(ids[index] ?? 0) ? count++ : count]));
    };
    const placesNow = stayersAbove(this.rows, now);
    const placesBefore = stayersAbove(
      this.last,
      this.last.map(({ id }) => id),
    );
    return (row, known, slack = 0) => {
      const passed = Math.abs((placesNow.get(row) ?? 0) - (placesBefore.get(known) ?? 0));
      return isReordered || passed === 0 || (passed <= slack && passed < stayed.size);
    };
  }
}

const titleOf = ({ title }: Traits) => title;
const pathOf = ({ link }: Traits) => link?.replace(/\?[^#]*/, "") ?? "";
const wordsOf = ({ words }: Traits) => words;
