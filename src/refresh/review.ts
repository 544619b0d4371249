import { tally } from "../base/tally.ts";
import { itemElement } from "../definition/write.ts";
import type { Batch, Item, Source } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import type { Committed } from "../store/commit.ts";
import { trackIncident } from "../store/notices.ts";
import { saveSourceState } from "../store/sources.ts";
import { type Refresh, tell } from "./state.ts";

/** Looks over what was just committed for anything that the user should hear of. */
export function review(refresh: Refresh, source: Source, batch: Batch, committed: Committed): void {
  const { feed } = refresh;
  const [problem] = committed.read.flatMap(({ extraction }) => extraction.problem ?? []);
  if (problem)
    tell(refresh, "has a mail that was not split", `${problem} Try \`infoscraper preview ${feed.id} --explain\`.`);

  const repaired = batch.isRedesigned && batch.state.memory?.repaired;
  if (repaired) {
    const text = `${source.label} changed, and its patterns stopped matching. Its items were found again in another list, and the feed goes on from there. To make that last, put this in place of the sections and items of the feed at ${formatPlace(feed.place)}, and move into it any <follow>, <cut> and fields of your own:`;
    tell(refresh, "was repaired", text, itemElement(repaired));
  }

  const [page] = batch.documents;
  if (page && !page.mail) watchFields(refresh, source, batch, page.extraction.items);
}

/** A redesign can leave the items in place and take only their dates, say. */
function watchFields(refresh: Refresh, source: Source, { state, isRedesigned }: Batch, items: Item[]): void {
  const { db, feed, now } = refresh;
  if (items.length < 3) return;
  const counts = tally(items.flatMap(fieldsShown));
  const usual = (state.usualFields ?? []).filter(
    (mark) => !(isRedesigned && /^<(?:title|link|date|description|image)>$/.test(mark)),
  );
  const gone = usual.filter((mark) => !counts.has(mark));
  const usualFields = [
    ...gone,
    ...[...counts].filter(([, count]) => count >= items.length * 0.9).map(([mark]) => mark),
  ];
  if (`${usualFields}` !== `${state.usualFields}`) saveSourceState(db, feed.id, source.key, { ...state, usualFields });

  const lost = [...new Set(gone.map((mark) => mark.replace(/[<>]/g, "")))];
  const onset = {
    title: `${feed.id} lost its items' ${lost.join(" and ")}`,
    text: `No item of ${source.label} has its ${lost.join(" or ")} any more. The page may have changed: try \`infoscraper preview ${feed.id} --explain\`.`,
  };
  const recovery = {
    title: `${feed.id} has all its fields again`,
    text: `The items of ${source.label} are complete again.`,
  };
  if (!trackIncident(db, `fields ${feed.id} ${source.key}`, lost, { onset, recovery }, now)) return;
  refresh.told.add(onset.title);
  refresh.remarks.push((lost.length > 0 ? onset : recovery).text);
}

/** A field that a pattern set is named in angle brackets: a title that it no longer finds is lost, though inference makes up another. */
function fieldsShown({ fields, named }: Item): string[] {
  const set = new Set(named.filter((name) => fields[name]).map((name) => `<${name}>`));
  return [...["link", "date"].filter((name) => fields[name]), ...set];
}
