import { foldSpaces, shorten } from "../html/text.ts";
import type { Matcher, Pattern, Trace } from "../model/index.ts";
import { type Fragment, sourceOf } from "./fragment.ts";
import type { Page } from "./page.ts";
import { plainText } from "./values.ts";

export interface Tracer {
  traces: Trace[];
  matched(pattern: Pattern, fragments: Fragment[], value?: string): void;
  note(pattern: Pattern, note: string): void;
}

/** Records what each of the patterns does on the page. */
export function tracePatterns(patterns: readonly Pattern[], page: Page, mask: (text: string) => string): Tracer {
  const traces = new Map<Pattern, Trace>();
  const add = (pattern: Pattern, depth: number) => {
    const { place, kind, matcher } = pattern;
    const tally = { runs: 0, misses: 0, matches: [], notes: [] };
    traces.set(pattern, { place, kind, matcher: matcher?.kind, label: labelOf(pattern), depth, ...tally });
    // What stands in a <follow> runs on other pages.
    for (const child of kind === "follow" ? [] : pattern.children) add(child, depth + 1);
  };
  for (const pattern of patterns) add(pattern, 0);
  return {
    traces: [...traces.values()],
    matched(pattern, fragments, value) {
      const trace = traces.get(pattern);
      if (!trace) return;
      trace.runs++;
      if (fragments.length === 0) trace.misses++;
      for (const fragment of fragments) {
        const text = shorten(foldSpaces(mask(value ?? (plainText(fragment) || sourceOf(fragment)))), 100);
        trace.matches.push({ text, spans: fragment.page === page ? (fragment.spans ?? []) : (fragment.origin ?? []) });
      }
    },
    note(pattern, note) {
      const notes = traces.get(pattern)?.notes;
      if (notes && !notes.includes(mask(note))) notes.push(mask(note));
    },
  };
}

function labelOf({ kind, name, matcher }: Pattern): string {
  return `<${[kind, name && `name="${name}"`, matcher && shorten(foldSpaces(written(matcher)), 70)].filter(Boolean).join(" ")}>`;
}

function written(matcher: Matcher): string {
  if (matcher.kind === "range")
    return matcher.start ? `start="${matcher.start.source}"` : `end="${matcher.end?.source}"`;
  if (matcher.kind === "regex") return `regex="${matcher.regex.source}"`;
  if (matcher.kind === "json") return `json="${matcher.path}"`;
  return "selector" in matcher ? `${matcher.kind}="${matcher.selector}"` : matcher.kind;
}
