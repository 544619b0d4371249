/** A page's rows beside the items that are known, while they are paired off one to one. */
import { groupBy, tally } from "../base/groups.ts";
import type { History, Known, Reading, Row, Traits } from "../model/index.ts";
import { laterBy } from "./likeness.ts";
import { learnTokens, steadyId, withoutTokens } from "./tokens.ts";

type Label = (traits: Traits) => string | null | undefined;

/** However large the page, a row is compared with only so many that have left it. */
const MOST_COMPARED = 100;

export function pairingOf(rows: readonly Row[], { last, find, tokens: learnt }: History, reading: Reading) {
  const [pairs, taken] = [new Map<Row, Known>(), new Set<number>()];
  const hasGuids = rows.some(({ isGuid }) => isGuid);
  const addressUnder = (tokens: readonly string[]) => (each: Traits) =>
    hasGuids && each.givenId ? steadyId(each.givenId, tokens) : each.link && withoutTokens(each.link, tokens);
  const tokens = learnTokens(learnt, rows, last, addressUnder([]));
  const addressOf = addressUnder(tokens);
  const shown = tally(rows.map(addressOf));
  const timesShown = (each: Traits) => (addressOf(each) ? (shown.get(addressOf(each)) ?? 0) : 0);
  return {
    ...reading,
    rows,
    find,
    timesShown,
    /** The rows whose link or guid is, or once was, shared with another item. */
    shared: new Set(rows.filter((row) => timesShown(row) > 1)),
    laterBy: (row: Row, known: Known) => laterBy(row, known, reading.timezone),
    pairs,
    tokens,
    /** A row's guid where the source has guids, else its link. */
    addressOf,
    /** A test of whether no other row has a row's label, now or last time. Rows with the same `name` count as one. */
    isUnique(label: Label, name: (each: Traits) => unknown = (each) => each): (row: Row) => boolean {
      // Counted at first use, since most rows are paired before any rule asks.
      let counts: Map<unknown, number>[] | undefined;
      return (row) => {
        counts ??= [rows, last].map((some) => tally([...groupBy(some, name).values()].map(([each]) => label(each))));
        return counts.every((count) => (count.get(label(row)) ?? 0) <= 1);
      };
    },
    /** Looks up the unpaired items of the last reading that have a row's label. */
    lastWith(label: Label): (row: Row) => Known[] {
      const groups = groupBy(last, (known) => (taken.has(known.id) ? undefined : (label(known) ?? undefined)));
      return (row) => {
        const group: Known[] = (groups.size > 0 && groups.get(label(row) ?? "\0")) || [];
        while (group[0] && taken.has(group[0].id)) group.shift();
        return group.slice(0, MOST_COMPARED);
      };
    },
    /** Gives each row that has no pair yet the first of its candidates that is free, and that passes the tests. */
    pair(candidatesOf: (row: Row) => readonly Known[], ...tests: ((row: Row, known: Known) => unknown)[]): void {
      for (const row of rows) {
        const fits = (known: Known) =>
          !taken.has(known.id) && mayBe(row, known) && tests.every((test) => test(row, known));
        const known = !pairs.has(row) && candidatesOf(row).find(fits);
        if (!known) continue;
        pairs.set(row, known);
        taken.add(known.id);
      }
    },
  };
}

/** Rows with different `id` fields are never paired, and nor are whole mails with different Message-IDs. */
function mayBe({ givenId, isGuid, mail }: Row, known: Known): boolean {
  if (mail?.isWhole) return known.mail === mail.key || (!!givenId && known.givenId === givenId);
  return !givenId || isGuid || !known.givenId || known.isForeign || known.givenId === givenId;
}
