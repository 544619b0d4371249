import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { foldSpaces } from "../html/text.ts";
import { isJsonBody, splitHoles } from "../model/holes.ts";
import type { Condition, Notify, Rules, Script } from "../model/index.ts";
import { numbersIn } from "../model/numbers.ts";
import { matcherText } from "./patterns.ts";
import { readRequest } from "./request.ts";
import { childrenNamed, expanded, onlyChild, report, type Scope } from "./scope.ts";
import type { XmlElement } from "./xml.ts";

export const NO_RULES: Rules = { includes: [], excludes: [], keywords: [], scripts: [], notifies: [] };

export function readRules(scope: Scope, parent: XmlElement): Rules {
  const conditions = (name: string) => childrenNamed(parent, name).map((element) => readCondition(scope, element));
  const includes = conditions("include");
  const keywords = childrenNamed(parent, "keyword").map((element) => ({
    ...readCondition(scope, element),
    flag: element.attributes.flag,
  }));
  const [clean, fold] = ["clean", "fold"].map((name) => onlyChild(scope, parent, name));
  const keepTags = clean?.attributes.keep
    ?.toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  return {
    includes: includes.length > 0 ? [includes] : [],
    excludes: conditions("exclude"),
    keywords,
    keepTags,
    foldAfter: fold && Number(fold.attributes.after),
    scripts: childrenNamed(parent, "script").map((element) => readScript(scope, element)),
    notifies: childrenNamed(parent, "notify").map((element) => readNotify(scope, element)),
  };
}

/** The inner rules on top of the outer ones. */
export function joinRules(outer: Rules, inner: Rules): Rules {
  return {
    includes: [...outer.includes, ...inner.includes],
    excludes: [...outer.excludes, ...inner.excludes],
    keywords: [...outer.keywords, ...inner.keywords],
    keepTags: inner.keepTags ?? outer.keepTags,
    foldAfter: inner.foldAfter ?? outer.foldAfter,
    scripts: [...outer.scripts, ...inner.scripts],
    notifies: [...outer.notifies, ...inner.notifies],
  };
}

function readCondition(scope: Scope, element: XmlElement): Condition {
  const { name, place, attributes } = element;
  const source = matcherText(scope, element, "regex");
  const phrase = foldSpaces(element.text.normalize()) || undefined;
  const { field, below, above, falls, rises } = attributes;
  if (below ?? above ?? falls ?? rises) {
    if (!field) report(scope, element, `<${name}> compares the number in a field. Name it, as in field="price".`);
    if (below && above && (numbersIn(above)[0] ?? 0) >= (numbersIn(below)[0] ?? 0))
      report(scope, element, `No number is both above ${above} and below ${below}. For either, write two <${name}>.`);
    for (const key of ["falls", "rises"])
      if (/^\s*[-−]/.test(attributes[key] ?? ""))
        report(scope, element, `"${key}" says the direction. Leave out the minus.`, key);
    if (source ?? phrase) report(scope, element, `<${name}> takes either words or a limit on a number. Remove one.`);
  } else if (!source === !phrase)
    report(scope, element, `<${name}> takes either a phrase, as in <${name}>some words</${name}>, or regex="…".`);
  if (!source && attributes.flags) report(scope, element, '"flags" works only beside regex. Remove it.', "flags");
  return {
    place,
    phrase,
    regex: source ? { source, flags: attributes.flags ?? "" } : undefined,
    field,
    below,
    above,
    falls,
    rises,
  };
}

function readScript(scope: Scope, element: XmlElement): Script {
  const path = resolve(scope.folder, element.attributes.src ?? "");
  if (!existsSync(path))
    report(scope, element, `There is no file ${path}. The path is relative to this XML file.`, "src");
  return { place: element.place, path };
}

function readNotify(scope: Scope, element: XmlElement): Notify {
  const { body, format = body ? "body" : "json" } = expanded(scope, element);
  if (body && format !== "body")
    report(scope, element, '<notify> takes either "format" or "body". Remove one.', "format");
  if (body && isJsonBody(body) && !isJsonOnceFilled(body))
    report(scope, element, `"body" begins like JSON, but is not valid. Write it like '{"text": "$title$"}'.`, "body");
  return { place: element.place, format: format as Notify["format"], body, ...readRequest(scope, element) };
}

function isJsonOnceFilled(body: string): boolean {
  const pieces = splitHoles(body).map((piece) => (typeof piece === "string" ? piece : 0));
  try {
    JSON.parse(pieces.join(""));
    return true;
  } catch {
    return false;
  }
}
