/** Regexes for lists of phrases. */

/** One regex of the alternatives, which are parted by `|` or a line break. */
export const anyOf = (alternatives: string) => `(?:${alternatives.trim().replace(/\n\s*/g, "|")})`;

/** People type straight apostrophes, and their programs curl them. */
const regexOf = (source: string) => new RegExp(source.replaceAll("'", "['’]"), "iu");
export const anywhere = (alternatives: string) => regexOf(`(?<!\\p{L})${anyOf(alternatives)}`);
export const startingWith = (alternatives: string) => regexOf(`^${anyOf(alternatives)}(?!\\p{L})`);
export const exactly = (alternatives: string) => regexOf(`^${anyOf(alternatives)}$`);

/** Text as the patterns here expect it: with plain apostrophes, and no punctuation or emoji at its ends. */
export function bare(text: string): string {
  const start = text.search(/[\p{L}\p{N}]/u);
  if (start < 0) return "";
  // A regex would try every letter of a long text for the last.
  let end = text.length;
  while (!/[\p{L}\p{N}]$/u.test(text.slice(Math.max(0, end - 2), end))) end--;
  return text.slice(start, end).replaceAll("’", "'");
}
