/** The headlines of plain text, which rules set off. They are only marked, since the search for stories reads those rules. */
import { isRule } from "./text-layout.ts";

export const HEADLINE = "data-headline";
const LONGEST = 160;

export const headlineMarked = (html: string) => `<span ${HEADLINE}>${html}</span>`;

const isShort = (text: string) => text.length <= LONGEST && /[\p{L}\p{N}]/u.test(text) && !text.includes("://");

/** As in "=== News ===". Two stars are only emphasis. */
export function isWrappedInRules(line: string): boolean {
  return isShort(line) && /^(?:={2,}[^=]+={2,}|\*{3,}[^*]+\*{3,})$/.test(line.trim());
}

/** Whether the paragraph from `start` to before `end` is boxed by two rules, or underlined with `=`. */
export function isFramed(lines: readonly string[], start: number, end: number): boolean {
  const text = lines.slice(start, end).join(" ").replace(/\s+/g, " ").trim();
  // A sentence or a greeting may happen to stand at a rule.
  if (end - start > 2 || !isShort(text) || /(?<!\.)[.,;]$/.test(text)) return false;
  const [above = "", below = ""] = [lines[start - 1], lines[end]];
  const isDouble = (rule = "") => /^\s*[=═]{3,}$/.test(rule);
  if (isRule(above) && above === below) return true;
  if (end - start > 1) return false;
  return isDouble(below) || (!above && !below && isDouble(lines[start - 2]) && isDouble(lines[end + 1]));
}

/** Where a headline has rules in its own line. They come in pairs, which the last sign of "C#" does not. */
export function rulesAround(text: string): { start: number; end: number }[] {
  const [, before = "", , after = ""] =
    /^(\s*([=*#|])\2*\s*).*?(\s*\2+\s*)$/.exec(text.length > 2 * LONGEST ? "" : text) ?? [];
  return [
    { start: 0, end: before.length },
    { start: text.length - after.length, end: text.length },
  ];
}
