/** Writes out every `<each>`, so that nothing else has to know of it. */

import { groupBy } from "../base/groups.ts";
import { hashOf } from "../base/hash.ts";
import { count } from "../base/log.ts";
import { escapeAttribute } from "../html/escape.ts";
import { slugOf } from "../html/text.ts";
import { escapeInBody, holeNames } from "../model/holes.ts";
import type { Place } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { escapeRegex } from "../model/regex.ts";
import { LANGUAGE, SOURCES } from "./language.ts";
import { childrenNamed } from "./scope.ts";
import { isSlipFor, suggest } from "./suggest.ts";
import type { Tree, XmlElement } from "./xml.ts";

const REPEATABLE: Record<string, string[]> = { feeds: ["feed"], feed: SOURCES };

/** An `<each>` that cannot be written out stays in the tree, with its problem. */
export function expandEach(parent: XmlElement): XmlElement {
  const allowed = REPEATABLE[parent.name];
  if (!allowed) return parent;
  const children = parent.children.flatMap((child) => (child.name === "each" ? copiesIn(child, allowed) : child));
  return { ...parent, children: children.map(expandEach) };
}

/** A file's feeds, with each `<each>` written out. There are none while it is not XML. */
export function feedsIn(tree: Tree): XmlElement[] {
  return "message" in tree ? [] : childrenNamed(expandEach(tree), "feed");
}

function copiesIn(each: XmlElement, allowed: string[]): XmlElement[] {
  const rows = childrenNamed(each, "with");
  const templates = each.children.filter(({ name }) => name !== "with");
  const stranger = templates.find(({ name }) => !allowed.includes(name));
  const refuse = (at: XmlElement, problem: string) => [{ ...each, place: at.place, children: [], problems: [problem] }];
  const kinds = allowed.map((name) => `<${name}>`).join(" or ");
  if (stranger || templates.length === 0)
    return refuse(stranger ?? each, `Here <each> holds <with> and ${kinds}, and nothing else.`);
  if (rows.length === 0) return refuse(each, '<each> needs at least one row, such as <with name="…"/>.');
  const filled = rows.find(({ children }) => children.length > 0);
  if (filled) return refuse(filled, '<with> holds nothing. End it with "/>", and put the rest after it.');
  if (countOf(each) > LIMITS.copies)
    return refuse(
      each,
      `This <each> makes more than the limit of ${count(LIMITS.copies, "feed")} or sources. Split it.`,
    );

  const names = new Set(rows.flatMap(({ attributes }) => Object.keys(attributes)));
  const holes = new RegExp(`\\$(${[...names].map(escapeRegex).join("|") || "(?!)"})\\$`, "g");
  const copies = rows.flatMap((row) => templates.map((template) => ({ ...copyOf(template, row, holes), row })));
  // Both twins fail, or a new row could take over the feed of an old one.
  for (const [id, twins] of groupBy(copies, ({ attributes }) => attributes.id)) {
    const lines = twins.slice(0, 2).map(({ row }) => row.place.line);
    if (twins.length > 1)
      twins[0].problems?.push(
        `The rows at lines ${lines.join(" and ")} both give the id "${id}". Make it of a value that differs.`,
      );
  }
  return copies;
}

function countOf(element: XmlElement): number {
  const inside = element.children.reduce((sum, child) => sum + (child.name === "with" ? 0 : countOf(child)), 0);
  if (element.name === "each") return inside * childrenNamed(element, "with").length;
  return element.name === "feed" ? Math.max(1, inside) : Number(SOURCES.includes(element.name));
}

function copyOf(element: XmlElement, row: XmlElement, holes: RegExp): XmlElement {
  const problems: string[] = [];
  const fill = (text: string, attribute: string) =>
    text.replace(holes, (hole, name: string, at: number) => {
      const value = row.attributes[name];
      const escaped =
        value === undefined ? value : escapedFor(element, attribute, value, text.slice(0, at), text === hole);
      if (value === undefined) problems.push(`Nothing fills ${hole}. Add ${name}="…".`);
      else if (escaped === undefined)
        problems.push(`"${value}" cannot stand for ${hole} here, since it would change what is around it.`);
      return escaped ?? "x";
    });
  for (const text of [element.attributes.title, LANGUAGE[element.name]?.text === "text" ? element.text : ""]) {
    const slip = holeNames(text ?? "").find(
      (name) => !`$${name}$`.match(holes) && Object.keys(row.attributes).some((known) => isSlipFor(name, known)),
    );
    if (slip) problems.push(`Nothing fills $${slip}$. ${suggest(slip, Object.keys(row.attributes))}`);
  }
  const placed = (place: Place) => ({ ...place, row: row.place.line });
  const mapped = <From, To>(record: Record<string, From>, change: (value: From, name: string) => To) =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
  return {
    ...element,
    attributes: mapped(element.attributes, fill),
    text: fill(element.text, ""),
    children: element.children.map((child) => copyOf(child, row, holes)),
    place: placed(element.place),
    attributePlaces: mapped(element.attributePlaces, placed),
    values: SOURCES.includes(element.name) ? { ...element.values, ...row.attributes } : undefined,
    problems: [...(element.problems ?? []), ...problems],
  };
}

/** The value, escaped for the language around its hole, if it can be. A hole that `isAll` of a selector takes one. */
function escapedFor(
  { name, attributes }: XmlElement,
  attribute: string,
  value: string,
  before: string,
  isAll: boolean,
) {
  const spec = LANGUAGE[name];
  const type = attribute ? spec?.attributes[attribute]?.type : spec?.text;
  // Each ${NAME} is expanded later, and must stay as it is.
  const outsideVariables = (change: (text: string) => string) =>
    value
      .split(/(\$\{\w+\})/)
      .map((piece, at) => (at % 2 ? piece : change(piece)))
      .join("");
  if (type === "id" || type === "ids") return slugOf(value, 80) ?? hashOf(value).slice(0, 8);
  if (type === "regex") return escapeRegex(value) || undefined;
  if (attribute === "body")
    return outsideVariables((text) => escapeInBody(text, attributes.body ?? "").replaceAll("$", "\\u0024"));
  const isTemplate = type === "like" || attribute === "with" || (attribute === "value" && name !== "header");
  const isMarkup = type === "like" || attributes.name === "description";
  if (isTemplate) return (isMarkup ? escapeAttribute(value) : value).replaceAll("$", () => "$$");
  if (isAll) return value;
  if (type === "css") return value.replace(/[^\w\u0080-\uffff-]/g, "\\$&");
  if (type === "xpath" || type === "json") return /["'\\]/.test(value) ? undefined : value;
  // A hole that begins a URL holds its scheme and host, as in "$base$/news".
  if (type !== "url" || !before) return value;
  const kept = /[?#]/.test(before) ? /(?!)/g : /\/\/[^/]*$/.test(before) ? /%3A/g : /%2F|%3A|%40/g;
  const encoded = outsideVariables((text) => encodeURIComponent(text.toWellFormed()).replace(kept, decodeURIComponent));
  return /(?:^|\/)\.\.(?:\/|$)/.test(encoded) && !before.includes("?") ? undefined : encoded;
}
