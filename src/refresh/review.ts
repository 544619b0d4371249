import { itemElement } from "../definition/write.ts";
import type { Batch, Extraction, Source } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import type { Committed } from "../store/commit.ts";
import { type Refresh, report, reportIncident } from "./state.ts";

export function review(refresh: Refresh, source: Source, batch: Batch, committed: Committed): void {
  const { documents, lostFields, newGuess } = batch;
  const [problem] = committed.read.flatMap(({ extraction }) => extraction.problem ?? []);
  if (problem) report(refresh, "has a mail that was not split", `${problem} ${tryExplain(refresh)}`);
  if (documents[0]) reportChange(refresh, source, documents[0].extraction);
  if (lostFields) reportFields(refresh, source, lostFields);
  if (newGuess) {
    const text = `${source.label} states no character set, so it is read as ${newGuess}, which is a guess. If its letters look wrong, write the right one as encoding="…" on its source at ${formatPlace(refresh.feed.place)}.`;
    report(refresh, `guesses the character set of ${source.label}`, text);
  }
}

const tryExplain = ({ feed }: Refresh) => `Try \`infoscraper preview ${feed.id} --explain\`.`;

function reportChange(refresh: Refresh, { label }: Source, { change, memory, skipped }: Extraction): void {
  const place = formatPlace(refresh.feed.place);
  if (change === "repaired") {
    const text = `${label} changed, and its list is gone. Its items were found again in another list, and the feed goes on from there.`;
    const paste = ` To make that last, put this in place of the sections and items of the feed at ${place}, and move into it any <follow>, <cut> and fields of your own:`;
    const code = memory?.repaired && itemElement(memory.repaired);
    report(refresh, "was repaired", code ? text + paste : text, { code, remark: text });
  }
  if (change === "joined") {
    const text = `${label} now has a list that looks far more like its subject than the one first detected, and the feed takes both. To have only one, name one of its titles in an <example> at ${place}.`;
    report(refresh, "follows a second list", text);
  }
  if (skipped) {
    const text = `The list of ${label} has entries that the patterns at ${place} do not match, such as "${skipped}". If you want those too, widen the patterns, or write <item auto="true"/>. This is said only once.`;
    report(refresh, "skips entries of its list", text);
  }
}

function reportFields(refresh: Refresh, { key, label }: Source, lost: string[]): void {
  const onset = {
    title: `lost its items' ${lost.join(" and ")}`,
    text: `No item of ${label} has its ${lost.join(" or ")} any more, so the page may have changed. ${tryExplain(refresh)}`,
  };
  const recovery = { title: "has all its fields again", text: `The items of ${label} are complete again.` };
  if (reportIncident(refresh, `fields ${refresh.feed.id} ${key}`, lost, onset, recovery))
    refresh.remarks.push((lost.length > 0 ? onset : recovery).text);
}
