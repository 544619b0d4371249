import { lazy } from "../base/lazy.ts";

const levenshtein = lazy<typeof import("fastest-levenshtein")>("fastest-levenshtein");

/** What other tools call our elements and attributes. */
const SYNONYMS: Record<string, string[]> = {
  selector: ["css"],
  select: ["css"],
  pattern: ["regex"],
  match: ["regex"],
  href: ["url"],
  src: ["url", "path"],
  link: ["url"],
  name: ["id"],
  cron: ["schedule"],
  interval: ["schedule"],
  every: ["schedule"],
  limit: ["keep"],
  max: ["keep"],
  tz: ["timezone"],
  lang: ["language"],
  attr: ["attribute"],
  charset: ["encoding"],
  username: ["user"],
  pass: ["password"],
  sender: ["from"],
  source: ["web"],
  page: ["web"],
  email: ["mail"],
  imap: ["mailbox"],
  entry: ["item"],
  filter: ["include"],
  highlight: ["keyword"],
};

export function nearest(wrong: string, known: readonly string[]): string | undefined {
  const word = wrong.toLowerCase();
  const synonyms = Object.hasOwn(SYNONYMS, word) ? SYNONYMS[word] : undefined;
  const synonym = synonyms?.find((name) => known.includes(name));
  if (synonym) return synonym;
  if (known.length === 0) return undefined;
  const lowered = known.map((name) => name.toLowerCase());
  const best = levenshtein().closest(word, lowered);
  return levenshtein().distance(word, best) <= Math.max(2, word.length / 3) ? known[lowered.indexOf(best)] : undefined;
}

/** A sentence with the nearest known name, or else with all of them. */
export function suggest(wrong: string, known: readonly string[]): string {
  const name = nearest(wrong, known);
  if (name) return `Did you mean "${name}"?`;
  return known.length > 0 ? `Use one of: ${known.slice(0, 30).join(", ")}.` : "Remove it.";
}

/** Whether the word is the name but for its letter case and one slip of the keys, or two in a long name. */
export function isSlipFor(word: string, name: string): boolean {
  const typed = word.toLowerCase();
  if (typed === name) return word !== name;
  // "rate" and "idx" are words of their own.
  if (typed[0] !== name[0] || name.length < 4) return false;
  const letters = (text: string) => [...text].sort().join("");
  // Swapping two letters counts as two edits.
  const allowed = name.length >= 8 || letters(typed) === letters(name) ? 2 : 1;
  return levenshtein().distance(typed, name) <= allowed;
}
