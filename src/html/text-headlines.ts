/**
 * The headlines of plain text, which rules set off. They are only marked, and lose those rules when they are cleaned:
 * the search for stories reads them, and so does an item's identity.
 */
import { isRule } from "./text-conventions.ts";
import { type ChildNode, isText, Text } from "./tree.ts";

export const HEADLINE = "data-headline";
const LONGEST = 160;

export const headlineMarked = (html: string) => `<span ${HEADLINE}>${html}</span>`;

const isShort = (text: string) => text.length <= LONGEST && /[\p{L}\p{N}]/u.test(text) && !text.includes("://");

/** As in "=== News ===" or "News=======". Two stars are only emphasis. */
export function isWrappedInRules(line: string): boolean {
  return isShort(line) && /^(?:={2,}[^=]+={2,}|[^=]+={4,}|\*{3,}[^*]+\*{3,})$/.test(line.trim());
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

/** A headline's nodes, less the rules at its ends. Only `=` counts without its pair, or "C#" would lose its sign. */
export function withoutRules(nodes: readonly ChildNode[]): ChildNode[] {
  const [first] = nodes;
  const [lead = "", sign = "="] = (first && isText(first) && /^([=*#|])\1*\s*/.exec(first.data)) || [];
  const end = new RegExp(`(?<![${sign}]) ?[${sign}]{${lead ? 1 : 4},}$`);
  const last = nodes.at(-1);
  if (!last || !isText(last) || !end.test(last.data)) return [...nodes];
  return nodes.map((node) => {
    if (!isText(node)) return node;
    const text = node === last ? node.data.replace(end, "") : node.data;
    return new Text(node === first ? text.slice(lead.length) : text);
  });
}
