import { escapeAttribute, xmlSafe } from "../html/escape.ts";

/** HTML or XML that is safe as it stands. Any other value in a template is text. */
export interface Markup {
  markup: string;
}

type Value = Markup | Markup[] | string | number | false | null | undefined;

export function markup(strings: TemplateStringsArray, ...values: Value[]): Markup {
  let text = strings[0] ?? "";
  for (let at = 0; at < values.length; at++) text += render(values[at]) + strings[at + 1];
  return { markup: text };
}

function render(value: Value): string {
  if (value === false || value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.map(render).join("");
  if (typeof value === "object") return value.markup;
  const text = String(value);
  // Most values are plain, and one test is quicker than the two that follow.
  return /[^ !#-%'-;=?-~]/.test(text) ? escapeAttribute(xmlSafe(text)) : text;
}
