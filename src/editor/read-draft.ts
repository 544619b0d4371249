import type { Home } from "../base/home.ts";
import { readTable } from "../definition/folder.ts";
import { offsetsIn } from "../definition/lines.ts";
import type { Table } from "../model/index.ts";
import { feedsIn, focusOf, withoutPatterns } from "./draft.ts";
import type { Draft } from "./files/protocol.ts";

/** The table with the draft in it, and the feed and source that are being worked on. `whole` is the feed if it has no mistake. */
export function readDraft(home: Home, draft: Draft) {
  const table = readTable(home, draft);
  const file = `config/${draft.name}`;
  const offsetOf = offsetsIn(draft.text);
  const elements = feedsIn(draft.text);
  const { element, source: number } = focusOf(elements, draft);
  const feedIn = ({ feeds }: Table) =>
    feeds.find(({ place }) => place.file === file && offsetOf(place) === element?.start);
  const whole = feedIn(table);
  // It takes the source to mend a pattern, so a feed with a mistake is read again without its patterns.
  const bare = whole || !element ? table : readTable(home, withoutPatterns(draft));
  const feed = feedIn(bare);
  return { table, bare, file, offsetOf, elements, element, whole, feed, source: feed?.sources[number] };
}
