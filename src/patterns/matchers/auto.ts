import { linkedDataItems, mainList } from "../../auto/lists/index.ts";
import { storiesOf } from "../../auto/stories/index.ts";
import type { Fields, Pattern } from "../../model/index.ts";
import type { Context } from "../context.ts";
import { derived, type Fragment, fragmentOf, type Match, sourceOf, treeOf } from "../fragment.ts";
import { mainArray } from "../json-items.ts";
import { regionOf } from "../region.ts";
import { readSourceFeed } from "../source-feed.ts";
import { matchCss } from "./css.ts";
import { jsonFragment, jsonOf } from "./json.ts";

/** The repeated structure of whatever the fragment is. */
export function matchAuto(fragment: Fragment, pattern: Pattern, context: Context): Match[] {
  const given = (fields: Fields) => ({ fragment: derived(fragment, fields.description ?? "", "html"), fields });
  if (context.issue) return storiesOf(context.issue, fragment.isWhole ? undefined : sourceOf(fragment)).map(given);
  if (fragment.page.kind === "feed") return readSourceFeed(fragment.page).entries;
  if (fragment.page.kind === "json")
    return mainArray(jsonOf(fragment)).map((json) => ({ fragment: jsonFragment(fragment, json) }));
  if (fragment.page.kind === "text") {
    context.noList = 'It is plain text, in which no list is detected. Say where an item begins: <item start="…"/>.';
    return [];
  }

  // Once a list is known, no other takes its place: not the sidebar, and not the links of a login page.
  const known = context.memory?.detected ?? [];
  for (const { css, untilNext } of known) {
    const matches = matchCss(fragment, { selector: css, untilNext });
    if (matches.length > 0) return matches;
  }
  if (known.length > 0) return [];

  const tree = treeOf(fragment);
  const region = regionOf(tree, context.document);
  const list = mainList(region);
  if ("none" in list) {
    context.noList = list.none;
    return linkedDataItems(region).map(given);
  }
  const { css, untilNext, members, signals } = list;
  if (!context.detected.some((other) => other.css === css)) context.detected.push({ css, untilNext });
  const weights = Object.entries(signals).map(([name, weight]) => `${name} ${weight.toFixed(2)}`);
  context.tracer?.note(pattern, `detected css="${css}"${untilNext ? ' until="next"' : ""}: ${weights.join(", ")}`);
  return members.map((nodes) => ({ fragment: fragmentOf(tree, nodes) }));
}
