import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Condition, Rules, Script } from "../model/index.ts";
import { matcherText } from "./patterns.ts";
import { childrenNamed, report, type Scope } from "./scope.ts";
import type { XmlElement } from "./xml.ts";

export const NO_RULES: Rules = { includes: [], excludes: [], keywords: [], scripts: [] };

/** The rules that stand in `parent`, on top of those that it inherits. */
export function readRules(scope: Scope, parent: XmlElement, inherited: Rules): Rules {
  const conditions = (name: string) => childrenNamed(parent, name).map((element) => readCondition(scope, element));
  const only = (name: string) => {
    const [first, second] = childrenNamed(parent, name);
    if (second) report(scope, second, `<${parent.name}> has two <${name}>. Remove one.`);
    return first;
  };
  const includes = conditions("include");
  const keywords = childrenNamed(parent, "keyword").map((element) => ({
    ...readCondition(scope, element),
    flag: element.attributes.flag,
  }));
  const [clean, fold] = [only("clean"), only("fold")];
  const keepTags = clean?.attributes.keep
    ?.toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  return {
    includes: includes.length > 0 ? [...inherited.includes, includes] : inherited.includes,
    excludes: [...inherited.excludes, ...conditions("exclude")],
    keywords: [...inherited.keywords, ...keywords],
    keepTags: clean ? keepTags : inherited.keepTags,
    foldAfter: fold ? Number(fold.attributes.after) : inherited.foldAfter,
    scripts: [...inherited.scripts, ...childrenNamed(parent, "script").map((element) => readScript(scope, element))],
  };
}

function readCondition(scope: Scope, element: XmlElement): Condition {
  const { name, place, attributes } = element;
  const source = matcherText(scope, element, "regex");
  const phrase = element.text.normalize().replace(/\s+/g, " ").trim() || undefined;
  if (!source === !phrase)
    report(scope, element, `<${name}> takes either a phrase, as in <${name}>some words</${name}>, or regex="…".`);
  if (!source && attributes.flags) report(scope, element, '"flags" works only beside regex. Remove it.', "flags");
  return {
    place,
    phrase,
    regex: source ? { source, flags: attributes.flags ?? "" } : undefined,
    field: attributes.field,
  };
}

function readScript(scope: Scope, element: XmlElement): Script {
  const path = resolve(scope.folder, element.attributes.src ?? "");
  if (!existsSync(path))
    report(scope, element, `There is no file ${path}. The path is relative to this XML file.`, "src");
  return { place: element.place, path };
}
