import { count } from "../base/log.ts";
import { itemElement } from "../definition/write.ts";
import type { Batch, Extraction, Source } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import type { Committed } from "../store/commit.ts";
import { noteFailing } from "../store/edits.ts";
import { trackIncident } from "../store/notices.ts";
import { type Refresh, tell, tellOfHidden } from "./state.ts";

/** Looks over what was just committed for anything that the user should hear of. */
export function review(refresh: Refresh, source: Source, batch: Batch, committed: Committed): void {
  const { documents, lostFields, newGuess } = batch;
  const [problem] = committed.read.flatMap(({ extraction }) => extraction.problem ?? []);
  if (problem) tell(refresh, "has a mail that was not split", `${problem} ${tryExplain(refresh)}`);
  if (documents[0]) tellOfChange(refresh, source, documents[0].extraction);
  if (lostFields) tellOfFields(refresh, source, lostFields);
  refresh.withdrawn += committed.withdrawn;
  if (newGuess) tellOfGuess(refresh, source, newGuess);
}

const tryExplain = ({ feed }: Refresh) => `Try \`infoscraper preview ${feed.id} --explain\`.`;

function tellOfChange(refresh: Refresh, { label }: Source, { change, memory, skipped }: Extraction): void {
  const place = formatPlace(refresh.feed.place);
  if (change === "repaired") {
    const text = `${label} changed, and its list is gone. Its items were found again in another list, and the feed goes on from there.`;
    const paste = ` To make that last, put this in place of the sections and items of the feed at ${place}, and move into it any <follow>, <cut> and fields of your own:`;
    tell(
      refresh,
      "was repaired",
      memory?.repaired ? text + paste : text,
      memory?.repaired && itemElement(memory.repaired),
    );
  }
  if (change === "joined") {
    const text = `${label} now has a list that looks far more like its subject than the one first detected, and the feed takes both. To have only one, name one of its titles in an <example> at ${place}.`;
    tell(refresh, "follows a second list", text);
  }
  if (skipped) {
    const text = `The list of ${label} has entries that the patterns at ${place} do not match, such as "${skipped}". If you want those too, widen the patterns, or write <item auto="true"/>. This is said only once.`;
    tell(refresh, "skips entries of its list", text);
  }
}

function tellOfGuess(refresh: Refresh, { label }: Source, encoding: string): void {
  const text = `${label} states no character set, so it is read as ${encoding}, which is a guess. If its letters look wrong, write the right one as encoding="…" on its source at ${formatPlace(refresh.feed.place)}.`;
  tell(refresh, `guesses the character set of ${label}`, text);
}

function tellOfFields(refresh: Refresh, source: Source, lost: string[]): void {
  const { db, feed, now } = refresh;
  const onset = {
    title: `${feed.id} lost its items' ${lost.join(" and ")}`,
    text: `No item of ${source.label} has its ${lost.join(" or ")} any more, so the page may have changed. ${tryExplain(refresh)}`,
  };
  const recovery = {
    title: `${feed.id} has all its fields again`,
    text: `The items of ${source.label} are complete again.`,
  };
  if (!trackIncident(db, `fields ${feed.id} ${source.key}`, lost, { onset, recovery }, now)) return;
  refresh.told.add(onset.title);
  refresh.remarks.push((lost.length > 0 ? onset : recovery).text);
}

/** Once all sources were tried: which of them fail, and what an edit has taken back. */
export function settle(refresh: Refresh): void {
  const { db, feed, failures, before, withdrawn } = refresh;
  if (withdrawn > 0) tellOfHidden(refresh, count(withdrawn, "item"), "that its edited patterns pass over");
  if (refresh.reads.signal?.aborted) return;
  const failing = new Set(failures.flatMap(({ source }) => source?.key ?? []));
  if (failing.size > 0 || before.failures > 0) noteFailing(db, feed, failing);
}
