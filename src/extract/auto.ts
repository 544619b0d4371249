import { chooseList } from "../auto/lists/choice.ts";
import { linkedDataItems } from "../auto/lists/linked-data.ts";
import type { Member } from "../auto/lists/structure.ts";
import { storiesOf } from "../auto/stories/index.ts";
import { type AnyNode, elementsIn, originalOf } from "../html/tree.ts";
import type { AutoMatcher, Fields, Pattern, Span } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { derived, type Fragment, fragmentOf, type Match, sourceOf, treeOf } from "../patterns/fragment.ts";
import { elementMatches } from "../patterns/matchers/css.ts";
import { jsonFragment, jsonOf } from "../patterns/matchers/json.ts";
import { regionOf } from "../patterns/region.ts";
import { readSourceFeed } from "./feeds/index.ts";
import { jsonFeedEntries } from "./feeds/json-feed.ts";
import { mainArray } from "./json.ts";
import { placesOfStories } from "./story-places.ts";

/** The repeated structure of whatever the fragment is. */
export function matchAuto(fragment: Fragment, pattern: Pattern, matcher: AutoMatcher, context: Context): Match[] {
  const given = (fields: Fields, origin?: Span[]) => ({
    fragment: { origin, ...derived(fragment, fields.description ?? "", "html") },
    fields,
  });
  const { issue, whole, history, tracer } = context;
  if (issue) {
    const part = fragment.isWhole ? undefined : sourceOf(fragment);
    const stories =
      whole?.matcher === matcher && part === undefined
        ? whole.stories
        : storiesOf(issue, { ...matcher, history }, part);
    for (const note of stories.notes) tracer?.note(pattern, note);
    const origins = tracer ? placesOfStories(stories, fragment) : [];
    return stories.items.map((fields, index) => given(fields, origins[index]));
  }
  if (fragment.page.kind === "feed") return readSourceFeed(fragment.page).entries;
  if (fragment.page.kind === "json")
    return (
      jsonFeedEntries(fragment) ??
      mainArray(jsonOf(fragment)).map((json) => ({ fragment: jsonFragment(fragment, json) }))
    );
  if (fragment.page.kind === "text") return [];

  const tree = treeOf(fragment);
  const region = regionOf(tree, context.document);
  const { examples = [], nots = [] } = matcher;
  const { known, emptyOk: mayBeEmpty, isOneList, memory } = context;
  const remembered = memory?.detected ?? [];
  const choice = chooseList(region, { examples, nots, remembered, known, isOneOfSeveral: !isOneList, mayBeEmpty });
  if (!choice?.members.length)
    return remembered.length + examples.length > 0 ? [] : linkedDataItems(region).map((fields) => given(fields));
  for (const note of choice.notes) tracer?.note(pattern, note);
  const { members, list, links, isJoined } = choice;
  const matchOf = (nodes: Member): Match => {
    const link = links?.get(nodes[0]);
    return {
      fragment: fragmentOf(tree, [...nodes]),
      captures: link ? { link: derived(tree, link, "text") } : undefined,
    };
  };
  const matches = fragment.isWhole
    ? members.map(matchOf)
    : elementMatches(tree, within(tree.nodes, members), list.untilNext);
  return matches.map((match) => ({ chosen: { list, isJoined }, ...match }));
}

/** The region may reach beyond the fragment, and holds what was cut from it. */
function within(nodes: readonly AnyNode[], members: readonly Member[]) {
  const heads = new Set(members.map(([head]) => head));
  return elementsIn(nodes, (element) => heads.has(element) || heads.has(originalOf(element)));
}
