/** Says what is wrong with JSON that cannot be read. */

const NEXT = "If that lasts, tell the site, or read it with a regex.";

export function whyNotJson(text: string): string | undefined {
  if (!errorIn(text)) return undefined;
  if (!/^\s*[{[]/.test(text))
    return `It is labelled as JSON, but ${text.trim() ? "is something else" : "is empty"}. Check the url, and any <header> that it needs.`;
  if (isCutShort(text)) return `Its JSON is malformed: it breaks off at ${placeIn(text, text.length)}. ${NEXT}`;
  const at = breakIn(text);
  return `Its JSON is malformed at ${placeIn(text, at)}, where ${JSON.stringify(text.charAt(at))} cannot stand. ${NEXT}`;
}

/** The line and column at which JSON that cannot be read goes wrong, or breaks off. */
export const placeOfBreak = (text: string) => placeIn(text, isCutShort(text) ? text.length : breakIn(text));

/** The parser does not always say where, so this looks for the shortest beginning that nothing could complete. */
function breakIn(text: string): number {
  let [good, bad] = [0, text.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (isCutShort(text.slice(0, middle))) good = middle;
    else bad = middle;
  }
  return good;
}

function errorIn(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

/** Whether nothing is wrong before its end. */
function isCutShort(text: string): boolean {
  const error = errorIn(text);
  const position = /at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(error ?? "")?.[1];
  return !error || error === "Unexpected end of JSON input" || Number(position) >= text.length;
}

function placeIn(text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
