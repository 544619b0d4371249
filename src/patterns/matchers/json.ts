import { decodeHTML } from "entities/decode";
import type { JSONValue } from "json-p3";
import { lazy } from "../../base/lazy.ts";
import { memo } from "../../base/memo.ts";
import { textOf } from "../../html/text.ts";
import { isTag, isText } from "../../html/tree.ts";
import { derived, type Fragment, type Match, sourceOf } from "../fragment.ts";
import { looksLikeHtml } from "../page.ts";

const jsonPath = lazy<typeof import("json-p3")>("json-p3");
const compile = memo((path: string) => jsonPath().compile(path));

/** A match that is an array stands for its members, so `$.posts` and `$.posts[*]` give the same items. */
export function matchJson(fragment: Fragment, { path }: { path: string }, spreads: boolean): Match[] {
  if (fragment.isScalar && path.trim() === "$") return [{ fragment }];
  const json = jsonOf(fragment);
  if (json === undefined) return [];
  const values = compile(path)
    .query(json as JSONValue)
    .values();
  return (spreads && values.length === 1 ? values.flat() : values)
    .filter((value) => value !== null && value !== undefined)
    .map((value) => ({ fragment: jsonFragment(fragment, value) }));
}

export function jsonFragment(parent: Fragment, json: unknown): Fragment {
  if (typeof json === "object") return { ...derived(parent, JSON.stringify(json), "json"), json };
  const text = String(json).replace(/\r\n?/g, "\n");
  // A string may hold JSON of its own, which is then its `$`.
  const isScalar = !/^\s*[{[]/.test(text) || parse(text) === undefined;
  return { isScalar, ...derived(parent, text, looksLikeHtml(text) ? "html" : "text") };
}

/** The JSON that a fragment is or holds: it may stand in a script's assignment, or escaped in an attribute. */
export function jsonOf(fragment: Fragment): unknown {
  if (fragment.json !== undefined) return fragment.json;
  const [node] = fragment.nodes ?? [];
  const script = node && isTag(node) && node.name === "script" ? node.children.find(isText)?.data : undefined;
  const text = script ?? (fragment.nodes ? textOf(fragment.nodes) : sourceOf(fragment));
  const end = Math.max(text.lastIndexOf("}"), text.lastIndexOf("]")) + 1;
  const inner = text.slice(Math.max(0, text.search(/[{[]/)), end);
  return parse(inner) ?? (fragment.page.kind === "html" ? parse(decodeHTML(inner)) : undefined);
}

function parse(text: string): unknown {
  // An id of sixteen digits or more would lose its last ones as a number, and two items would become one.
  const quoteLongInteger = (token: string) => token.replace(/^\d{16,}$/, '"$&"');
  const exact = /[:,[]\s*\d{16}/.test(text)
    ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, quoteLongInteger)
    : text;
  try {
    return JSON.parse(exact);
  } catch {
    return undefined;
  }
}
