/**
 * Learns which parts of links vary per request or by position. A token is "?name" for a parameter, or "/3 of 5" for a
 * segment.
 */
import { tally } from "../base/groups.ts";
import { canonicalLink } from "../html/url.ts";
import type { Traits } from "../model/index.ts";

/** A link or a guid without the parts that vary. */
export const steadyId = (id: string, tokens: readonly string[]) => withoutTokens(canonicalLink(id), tokens);

export function withoutTokens(link: string, tokens: readonly string[]): string {
  if (tokens.length === 0) return link;
  const parts = splitLink(link);
  const kept = [...parts].filter(([name]) => !tokens.includes(name));
  return kept.length < parts.size ? kept.map(([name, value]) => `${name}=${value}`).join(" ") : link;
}

/** A part is a token if it changed in several rows that kept their words, and for as long as the rest tells the rows apart. */
export function learnTokens(
  known: readonly string[],
  rows: readonly Traits[],
  last: readonly Traits[],
  linkOf: (each: Traits) => string | null,
): string[] {
  const before = new Map(last.map((each) => [each.words, each]));
  const counts = tally([...rows, ...last].map(({ words }) => words));
  const changed = rows.flatMap((row) => {
    const old = counts.get(row.words) === 2 ? before.get(row.words) : undefined;
    const [was, is] = old?.stated === row.stated ? [linkOf(old), linkOf(row)] : [];
    return was && is && was !== is ? changedParts(splitLink(was), splitLink(is)) : [];
  });
  if (known.length + changed.length === 0) return [];
  const suspects = [...tally(changed)].flatMap(([name, points]) => (points >= CONVINCING ? name : []));
  const [all, links] = [[...new Set([...known, ...suspects])], rows.flatMap((row) => linkOf(row) ?? [])];
  const steady = new Set(links.map((link) => withoutTokens(link, all)));
  // Copies of one link may differ in their tokens, so a few may fall together.
  return steady.size >= new Set(links).size * 0.9 ? all : [];
}

/** In points: two rows with a value that looks random, or three with any other in the query, such as a position. */
const [CONVINCING, RANDOM, PLAIN] = [6, 3, 2];

/** A date or a version in a link marks a new item, so it is never a token. */
const EDITION = /^(?:19|20)\d\d(?:-?[01]\d(?:-?[0-3]\d)?)?$|^v?\d+(?:\.\d+)+$/;
const LOOKS_RANDOM = /^(?=.{6})[^.]*(?:\d[a-z]|[a-z]\d|\d{6})[^.]*$/i;

function changedParts(before: Map<string, string>, after: Map<string, string>): string[] {
  return [...after].flatMap(([name, value]) => {
    const old = before.get(name) ?? value;
    if (old === value || EDITION.test(value) || name === "host") return [];
    if (LOOKS_RANDOM.test(old) && LOOKS_RANDOM.test(value)) return Array(RANDOM).fill(name);
    return name.startsWith("?") ? Array(PLAIN).fill(name) : [];
  });
}

function splitLink(link: string): Map<string, string> {
  const [, address = "", query = "", anchor = ""] = /^\/{0,2}([^?#]*)\??([^#]*)(.*)/s.exec(link) ?? [];
  const [host = "", ...segments] = address.split("/");
  const parts = new Map([["host", host]]);
  for (const [index, segment] of segments.entries()) parts.set(`/${index + 1} of ${segments.length}`, segment);
  const parameters = new URLSearchParams(query);
  for (const name of parameters.keys()) parts.set(`?${name}`, parameters.getAll(name).join());
  return parts.set("#", anchor);
}
