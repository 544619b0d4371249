/** Any name makes a field, so a misspelt name shows only as a field that is read but never set, or set but never read. */

import { readFileSync } from "node:fs";
import { conditionsOf, movesIn } from "../model/conditions.ts";
import { STANDARD_FIELDS } from "../model/fields.ts";
import { holeNames } from "../model/holes.ts";
import type { Feed, Mistake, Pattern, Regex, Script, Source } from "../model/index.ts";
import { withDescendants } from "../model/patterns.ts";
import { formatPlace } from "../model/place.ts";
import { isWatch } from "../model/sources.ts";
import { childrenNamed, report, type Scope, VARIABLE } from "./scope.ts";
import { isSlipFor, suggest } from "./suggest.ts";
import type { XmlElement } from "./xml.ts";

/** What `from` can read besides fields. */
const BUILT_IN = ["url", "subject", "from"];

/** Reports the fields that are read and never set: a rule on one would never apply, and nobody would know. */
export function checkFieldNames(
  scope: Scope,
  feed: XmlElement,
  { sources, changes, split, rules }: Omit<Feed, "version">,
): void {
  for (const { field = "", place } of movesIn(rules)) {
    const cure = `Add a <watch> to the feed at ${formatPlace(feed.place)}, or changes="${field}".`;
    if (!changes.includes(field) && !sources.some(({ patterns }) => isWatch(patterns)))
      scope.mistakes.push({ place, message: `"falls" and "rises" compare "${field}" with its earlier value. ${cure}` });
  }
  // A merge's items have whatever fields its members give them.
  if (sources.some(({ kind }) => kind === "merge")) return;
  const patterns = patternsOf(sources);
  const given = fieldsGivenBy(sources, patterns);
  const known = [...fieldsSetBy(patterns), ...given];
  const unset = (name: string) => `No pattern of this feed sets the field "${name}". ${suggest(name, known)}`;

  if (split && !known.includes(split)) report(scope, feed, unset(split), "split");
  for (const name of changes) {
    if (!known.includes(name)) report(scope, feed, unset(name), "changes");
    else if (![...fieldsSetBy(outsideFollow(patterns)), ...given].includes(name)) {
      const message = `"${name}" comes from <follow>, which reads a link only once. Make that page a source, to watch it.`;
      report(scope, feed, message, "changes");
    }
  }
  for (const rule of childrenNamed(feed, "include", "exclude")) {
    const { field } = rule.attributes;
    if (field && !known.includes(field) && !field.startsWith("itunes-")) report(scope, rule, unset(field), "field");
  }
  for (const notify of childrenNamed(feed, "notify")) {
    const hole = holeNames(notify.attributes.body?.replace(VARIABLE, "") ?? "").find(
      (name) => ![...known, "feed", "guid"].includes(name),
    );
    if (hole && rules.scripts.length === 0) report(scope, notify, unset(hole), "body");
  }
  for (const { regex, with: text, place } of patterns.flatMap(({ replaces = [] }) => replaces)) {
    const hole = holeNames(text).find((name) => ![...known, ...BUILT_IN, "today", ...groupsOf(regex)].includes(name));
    if (hole)
      scope.mistakes.push({
        place,
        message: `Nothing fills $${hole}$. ${suggest(hole, [...groupsOf(regex), ...known])}`,
      });
  }
  for (const { from, place } of patterns) {
    if (from && !known.includes(from) && !BUILT_IN.includes(from)) scope.mistakes.push({ place, message: unset(from) });
  }
}

/** The fields that come from a source or a watch, with no pattern that names them. */
function fieldsGivenBy(sources: Source[], patterns: Pattern[]): string[] {
  const watches = patterns.filter(({ kind }) => kind === "watch");
  return [
    ...(sources.some(({ kind }) => kind !== "web") ? ["sender"] : []),
    "duration",
    ...new Set(sources.flatMap(({ values = {} }) => Object.keys(values))),
    ...(watches.length > 0 ? ["added", "removed"] : []),
    ...(watches.some(({ matcher }) => !matcher) ? ["price", "stock"] : []),
  ];
}

/** The fields that are set and never read, under nearly a standard name. They stop no feed: `--json` may want them. */
export function doubtfulFields({ sources, rules, changes, split }: Feed): Mistake[] {
  const patterns = patternsOf(sources);
  const conditions = conditionsOf(rules);
  const read = [...changes, split, ...conditions.map(({ field }) => field), ...patterns.flatMap(namesReadBy)];
  const isRead = (name: string) => read.includes(name) || rules.scripts.some((script) => mayRead(script, name));

  return patterns.flatMap((pattern) =>
    [...new Set(namesSetBy(pattern))].flatMap((name) => {
      const meant = STANDARD_FIELDS.find((standard) => isSlipFor(name, standard));
      if (!meant || isRead(name)) return [];
      const message = `The field "${name}" does not reach the feed, and nothing reads it. Did you mean "${meant}"?`;
      return { place: pattern.place, message };
    }),
  );
}

/** Every pattern at any depth, once, although sources may share it. */
function patternsOf(sources: Source[]): Pattern[] {
  return withDescendants([...new Set(sources.flatMap(({ patterns }) => patterns))]);
}

function outsideFollow(patterns: Pattern[]): Pattern[] {
  const inside = new Set(withDescendants(patterns.filter(({ kind }) => kind === "follow")));
  return patterns.filter((pattern) => !inside.has(pattern));
}

function fieldsSetBy(patterns: Pattern[]): string[] {
  return [...new Set([...STANDARD_FIELDS, ...patterns.flatMap(namesSetBy)])];
}

const groupsOf = ({ source }: Regex): string[] => source.match(/(?<=\(\?<)[\w$]+(?=>)/g) ?? [];

function namesSetBy(pattern: Pattern): string[] {
  const { name, matcher } = pattern;
  const groups = regexesOf(pattern).flatMap(groupsOf);
  const holes = matcher?.kind === "like" ? holeNames(matcher.example) : [];
  return [...(name ? [name] : []), ...groups, ...holes];
}

function namesReadBy(pattern: Pattern): string[] {
  const { from, value = "" } = pattern;
  const backreferences = regexesOf(pattern).flatMap(({ source }) => source.match(/(?<=\\k<)[\w$]+(?=>)/g) ?? []);
  return [...(from ? [from] : []), ...holeNames(value), ...backreferences];
}

function regexesOf({ matcher, narrow }: Pattern): Regex[] {
  const regexes = [narrow];
  if (matcher?.kind === "regex") regexes.push(matcher.regex);
  if (matcher?.kind === "range") regexes.push(matcher.start, matcher.end);
  return regexes.filter((regex) => regex !== undefined);
}

function mayRead({ path }: Script, name: string): boolean {
  try {
    return readFileSync(path, "utf8")
      .split(/[^\w$-]+/)
      .includes(name);
  } catch {
    // Running the script reports why.
    return true;
  }
}
