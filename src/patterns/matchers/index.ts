import type { Pattern } from "../../model/index.ts";
import type { Context } from "../context.ts";
import type { Fragment, Match } from "../fragment.ts";
import { matchCss } from "./css.ts";
import { matchJson } from "./json.ts";
import { matchLike } from "./like.ts";
import { matchRange } from "./range.ts";
import { matchRegex } from "./regex.ts";
import { matchXpath } from "./xpath.ts";

/** What a pattern's matcher finds in a fragment. Without one, it finds the fragment itself. */
export function findMatches(pattern: Pattern, fragment: Fragment, context: Context): Iterable<Match> {
  const { matcher, kind, name } = pattern;
  const isContainer = kind === "section" || kind === "item";
  context.onPattern?.(pattern.place);
  switch (matcher?.kind) {
    case "range":
      return matchRange(fragment, matcher, !isContainer);
    case "regex":
      return matchRegex(fragment, matcher.regex);
    case "like":
      return matchLike(fragment, matcher);
    case "css":
      return matchCss(fragment, matcher);
    case "xpath":
      return matchXpath(fragment, matcher, kind === "field");
    case "json":
      return matchJson(fragment, matcher, kind === "item" || name === "category" || pattern.join !== undefined);
    case "auto":
      return context.guesses.matchAuto(fragment, pattern, matcher, context);
    case undefined:
      return [{ fragment }];
  }
}

/** The parts of a fragment that a `<cut>` removes. */
export function findCuts(cut: Pattern, within: Fragment, context: Context): Fragment[] {
  return Array.from(findMatches(cut, within, context), ({ fragment }) => fragment);
}
