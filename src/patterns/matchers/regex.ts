import type { Regex } from "../../model/index.ts";
import { compileRegex } from "../../model/regex.ts";
import { type Fragment, type Match, sourceOf } from "../fragment.ts";
import { slicer } from "../spans.ts";

/** A fragment's text, for regexes to run on. */
export interface Subject {
  text: string;
  compile(regex: Regex): RegExp;
  slice(from: number, to: number): Fragment;
  captures(found: RegExpExecArray | undefined): Record<string, Fragment>;
}

const compiled = new WeakMap<Regex, Record<string, RegExp>>();

export function subjectOf(fragment: Fragment): Subject {
  const text = sourceOf(fragment);
  const page = fragment.spans ? fragment.page : { ...fragment.page, text, root: undefined };
  const spansAt = slicer(fragment.spans ?? [{ start: 0, end: text.length }]);
  const slice = (from: number, to: number) => ({ page, spans: spansAt(from, to) });
  const flags = page.kind === "html" || page.kind === "feed" ? "dims" : "dm";
  return {
    text,
    slice,
    compile(regex) {
      const byFlags = compiled.get(regex) ?? {};
      compiled.set(regex, byFlags);
      byFlags[flags] ??= compileRegex(regex, flags);
      byFlags[flags].lastIndex = 0;
      return byFlags[flags];
    },
    captures(found) {
      const groups = Object.entries(found?.indices?.groups ?? {});
      return Object.fromEntries(groups.flatMap(([name, range]) => (range ? [[name, slice(...range)]] : [])));
    },
  };
}

export function* matchRegex(fragment: Fragment, regex: Regex): Iterable<Match> {
  const { text, compile, slice, captures } = subjectOf(fragment);
  for (const found of text.matchAll(compile(regex))) {
    if (found[0] === "" && found.length === 1) continue;
    const group = found.indices?.slice(1).find(Boolean);
    yield {
      fragment: slice(found.index, found.index + found[0].length),
      captures: captures(found),
      value: group && slice(...group),
    };
  }
}
