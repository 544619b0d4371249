/**
 * The parts of a source's links that differ per request or by position. A parameter is named as "?name", and a
 * segment of the path as "/3 of 5".
 */

/** The link without them. */
export function withoutTokens(link: string, tokens: readonly string[]): string {
  if (tokens.length === 0) return link;
  const parts = [...partsOf(link)];
  const kept = parts.filter(([name]) => !tokens.includes(name));
  return kept.length < parts.length ? kept.map(([name, value]) => `${name}=${value}`).join(" ") : link;
}

/**
 * `changes` are the links, last time and now, of rows that kept their words. A part is a token if it changed in several
 * of them, and for as long as the rest still tells the page's `links` apart.
 */
export function learnTokens(
  known: readonly string[],
  changes: readonly string[][],
  links: readonly string[],
): string[] {
  if (known.length + changes.length === 0) return [];
  const changed = changes.flatMap(([before = "", after = ""]) => changedParts(partsOf(before), partsOf(after)));
  const weights = new Map<string, number>();
  for (const { name, weight } of changed) weights.set(name, (weights.get(name) ?? 0) + weight);
  const suspects = [...weights].flatMap(([name, weight]) => (weight >= CONVINCING ? [name] : []));
  const all = [...new Set([...known, ...suspects])];
  const distinct = [...new Set(links)];
  const steady = new Set(distinct.map((link) => withoutTokens(link, all)));
  // Copies of one link may differ in their tokens, so a few may fall together.
  return steady.size >= distinct.length * 0.9 ? all : [];
}

/** Two rows with a value that looks random, or three with any other in the query, such as a position. */
const [CONVINCING, RANDOM, PLAIN] = [6, 3, 2];

/** A date or a version is news. */
const EDITION = /^(?:19|20)\d\d(?:-?[01]\d(?:-?[0-3]\d)?)?$|^v?\d+(?:\.\d+)+$/;
const LOOKS_RANDOM = /^(?=.{6})[^.]*(?:\d[a-z]|[a-z]\d|\d{6})[^.]*$/i;

function changedParts(before: Map<string, string>, after: Map<string, string>) {
  return [...after].flatMap(([name, value]) => {
    const old = before.get(name) ?? value;
    if (old === value || EDITION.test(value) || name === "host") return [];
    if (LOOKS_RANDOM.test(old) && LOOKS_RANDOM.test(value)) return { name, weight: RANDOM };
    return name.startsWith("?") ? { name, weight: PLAIN } : [];
  });
}

function partsOf(link: string): Map<string, string> {
  const [, address = "", query = "", anchor = ""] = /^\/{0,2}([^?#]*)\??([^#]*)(.*)/s.exec(link) ?? [];
  const [host = "", ...segments] = address.split("/");
  const parts = new Map([["host", host]]);
  for (const [index, segment] of segments.entries()) parts.set(`/${index + 1} of ${segments.length}`, segment);
  const parameters = new URLSearchParams(query);
  for (const name of parameters.keys()) parts.set(`?${name}`, parameters.getAll(name).join());
  return parts.set("#", anchor);
}
