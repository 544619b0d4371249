import type { Regex } from "./index.ts";

const NEEDS_UNICODE = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u;

/** A user's regex, global, with `defaults` as changed by its own flags: "i-s" adds i and removes s. */
export function compileRegex({ source, flags }: Regex, defaults: string): RegExp {
  const [added = "", removed = ""] = flags.split("-");
  const chosen = new Set(`g${defaults}${added}${NEEDS_UNICODE.test(source) ? "u" : ""}`);
  for (const flag of removed) chosen.delete(flag);
  return new RegExp(chosen.has("u") ? spellOutEscapes(source) : source, [...chosen].join(""));
}

/** Unicode mode refuses needless escapes such as `\-` and `\"`, which people write out of caution. */
function spellOutEscapes(source: string): string {
  return source.replace(/\\(\W)/gu, (_, character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
