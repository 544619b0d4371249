import { foldSpaces } from "../html/text.ts";
import { senderNamed } from "../model/fields.ts";
import type { Bounds, Example, Matcher, Pattern, Regex } from "../model/index.ts";
import type { Taught } from "../model/inspection.ts";
import { LESSONS, MATCHERS, PATTERNS } from "./language.ts";
import { childrenNamed, report, type Scope } from "./scope.ts";
import type { XmlElement } from "./xml.ts";

/** The attributes that mean something only beside one of these matchers. */
const PARTNERS = {
  until: ["css", "xpath"],
  bounds: ["start", "end"],
  lead: ["start"],
  flags: ["start", "end", "regex"],
};

export function readPatterns(scope: Scope, parent: XmlElement): Pattern[] {
  checkAroundItems(scope, parent);
  return childrenNamed(parent, ...PATTERNS, "follow", "watch").map((element) => readPattern(scope, element));
}

/** Reports what stands beside an `<item>` and was surely meant to be in it, or around it. */
function checkAroundItems(scope: Scope, parent: XmlElement): void {
  const [watch] = childrenNamed(parent, "watch");
  for (const other of watch ? childrenNamed(parent, "watch", "item", "section", "choose") : []) {
    const cure = "Narrow it with a matcher of its own, or make a second feed.";
    if (other !== watch)
      report(scope, other, `A <watch> stands alone, so this <${other.name}> is one too many. ${cure}`);
  }
  const lastItem = watch ?? childrenNamed(parent, "item").at(-1);
  if (!lastItem) return;
  for (const element of parent.children) {
    if (element.name === "field" && parent.name !== "item" && element.start > lastItem.start) {
      const cure = "Put it inside, or before it for a value that all items share.";
      report(scope, element, `This <field> stands after the <${lastItem.name}>. ${cure}`);
    }
    if (element.name === "cut" && watch && element.start > watch.start)
      report(scope, element, "This <cut> stands after the <watch>. Put it inside.");
    if (element.name === "section" && childrenNamed(element, ...PATTERNS).length === 0)
      report(scope, element, "This <section> narrows nothing. Put the <item> inside it.");
  }
}

export function readPattern(scope: Scope, element: XmlElement): Pattern {
  const kind = element.name as Pattern["kind"];
  const { name, attribute, from, value, format, join } = element.attributes;
  const [matcher, second, third] = readMatchers(scope, element);
  const readsValue = kind === "field" || kind === "next";
  const narrow = readsValue && second?.kind === "regex" ? second.regex : undefined;
  if (third || (second && !narrow)) {
    report(scope, element, `<${kind}> takes one matcher. To use two, put one pattern inside the other.`);
  }
  if (!matcher && (kind === "cut" || kind === "section" || kind === "next") && !element.attributes.auto) {
    report(scope, element, `<${kind}> needs a matcher: ${Object.keys(MATCHERS).join(", ")}.`);
  }
  const children = readPatterns(scope, element);
  if (children.length === 0 && kind === "choose")
    report(scope, element, "<choose> is empty. Put patterns in it or remove it.");
  if (format === "markdown" && name !== "description")
    report(scope, element, 'Only a description can be Markdown. Remove "format".', "format");
  const replaces = readReplaces(scope, element);
  const { place } = element;
  // The order of these keys is part of a source's stored version.
  return { kind, place, matcher, children, name, attribute, from, value, format, narrow, join, replaces };
}

function readReplaces(scope: Scope, field: XmlElement): Pattern["replaces"] {
  const replaces = childrenNamed(field, "replace").map((element) => {
    const { flags = "", with: text = "" } = element.attributes;
    const source = matcherText(scope, element, "regex") ?? "";
    if (!source) report(scope, element, '<replace> needs regex="…", to say what it replaces.');
    const numbersGroup = /(?<!\$)\$[\d&<]|\\\d/.test(text.replace(/\$[a-z_][\w-]*\$/gi, ""));
    if (numbersGroup && /(?<!\\)\(/.test(source))
      report(scope, element, "Name the group, as in (?<word>…), and write $word$. A dollar itself is $$.", "with");
    return { regex: { source, flags }, with: text, place: element.place };
  });
  return replaces.length > 0 ? replaces : undefined;
}

/** A matcher's text, from its attribute or its child element. */
export function matcherText(scope: Scope, element: XmlElement, name: string): string | undefined {
  const texts = [element.attributes[name], ...childrenNamed(element, name).map((child) => child.text)];
  const [text, again] = texts.filter((written) => written !== undefined);
  if (again !== undefined) report(scope, element, `<${element.name}> has "${name}" twice. Remove one.`);
  return text;
}

/** All that the element has, with `regex` last. */
function readMatchers(scope: Scope, element: XmlElement): Matcher[] {
  const texts = Object.fromEntries(Object.keys(MATCHERS).map((name) => [name, matcherText(scope, element, name)]));
  for (const [name, partners] of Object.entries(PARTNERS)) {
    if (name in element.attributes && !partners.some((partner) => texts[partner])) {
      const either = partners.join(", ").replace(/, (?=\w+$)/, " or ");
      report(scope, element, `"${name}" works only beside ${either}. Remove it.`, name);
    }
  }

  const { start, end, regex, like, css, xpath, json } = texts;
  const { flags = "", until, lead, auto } = element.attributes;
  const bounds = element.attributes.bounds ?? (element.name === "field" || element.name === "next" ? "none" : "both");
  const toRegex = (source: string | undefined): Regex | undefined => (source ? { source, flags } : undefined);

  const matchers: Matcher[] = [];
  if (start || end)
    matchers.push({
      kind: "range",
      start: toRegex(start),
      end: toRegex(end),
      bounds: bounds as Bounds,
      lead: lead === "true",
    });
  if (like) matchers.push({ kind: "like", example: like });
  if (css) matchers.push({ kind: "css", selector: css, untilNext: until === "next" });
  if (xpath) matchers.push({ kind: "xpath", selector: xpath, untilNext: until === "next" });
  if (json) matchers.push({ kind: "json", path: json });
  const lessons = childrenNamed(element, ...LESSONS);
  // An item that has lessons and no matcher is detected too.
  if (auto === "true" || (element.name === "item" && matchers.length === 0 && !regex && lessons.length > 0))
    matchers.push(readAuto(scope, element));
  else
    for (const lesson of lessons)
      report(scope, lesson, `<${lesson.name}> works only with auto="true". Write that in place of the matcher.`);
  if (regex) matchers.push({ kind: "regex", regex: { source: regex, flags } });
  return matchers;
}

function readAuto(scope: Scope, element: XmlElement): Matcher {
  for (const lesson of childrenNamed(element, ...LESSONS)) {
    const wanted = lesson.name === "whole" ? "a newsletter's List-Id or From address" : "a title from the page";
    if (!/[\p{L}\p{N}]/u.test(lesson.text)) report(scope, lesson, `<${lesson.name}> is empty. Write ${wanted} in it.`);
  }
  const { examples, nots, wholes = [] } = taughtBy(element);
  // Empty lists would change the stored versions of sources.
  const some = <Each>(list: Each[]) => (list.length > 0 ? list : undefined);
  return { kind: "auto", examples: some(examples), nots: some(nots), wholes: some(wholes) };
}

/** The lessons in an item or a section. */
export function taughtBy(element: XmlElement | undefined): Taught {
  const named = (name: string) => (element ? childrenNamed(element, name) : []);
  const wholes = named("whole").map(({ text }) => senderNamed(text));
  return { examples: named("example").map(exampleOf), nots: named("not").map(exampleOf), wholes };
}

export function exampleOf({ text, attributes }: XmlElement): Example {
  return { title: foldSpaces(text), look: attributes.look?.trim() };
}
