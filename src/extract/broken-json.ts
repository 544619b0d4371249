import { lazy } from "../base/lazy.ts";

const jsonc = lazy<typeof import("jsonc-parser")>("jsonc-parser");

/** What is wrong with JSON that cannot be read. `JSON.parse` does not always say where. */
export function whyNotJson(text: string): string | undefined {
  let fault: string | undefined;
  const onError = (code: number, _offset: number, _length: number, line: number, column: number) => {
    const cause = jsonc()
      .printParseErrorCode(code)
      .replace(/\B[A-Z]/g, " $&");
    fault ??= `line ${line + 1}, column ${column + 1} (${cause.toLowerCase()})`;
  };
  try {
    jsonc().visit(text, { onError }, { disallowComments: true });
  } catch {
    // Nesting too deep for its stack. A fault before that has been heard of.
  }
  if (!fault) return undefined;
  return /^\s*[{[]/.test(text)
    ? `Its JSON is malformed at ${fault}. If that lasts, tell the site, or read it with a regex.`
    : `It is labelled as JSON, but ${text.trim() ? "is something else" : "is empty"}. Check the url, and any <header> that it needs.`;
}
