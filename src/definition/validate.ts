import { STANDARD_FIELDS } from "../model/fields.ts";
import { type AttributeSpec, type ElementSpec, LANGUAGE } from "./language.ts";
import { expanded, report, type Scope, VARIABLE } from "./scope.ts";
import { nearest, suggest } from "./suggest.ts";
import { valueProblem } from "./values.ts";
import type { XmlElement } from "./xml.ts";

const IS_EMPTY = "is empty. Fill it in or remove it.";

/** Checks an element, and all in it, against the language. */
export function validate(scope: Scope, element: XmlElement, parent: string): void {
  const allowed = LANGUAGE[parent]?.children ?? [];
  const { name } = element;
  if (allowed.includes(name)) {
    validateTag(scope, element);
    for (const child of element.children) validate(scope, child, name);
  } else report(scope, element, `<${parent}> cannot hold <${name}>. ${whereItBelongs(name, parent, allowed)}`);
}

/** Checks an element's own attributes and text. */
export function validateTag(scope: Scope, element: XmlElement): void {
  const spec = LANGUAGE[element.name] as ElementSpec;
  for (const problem of element.problems ?? []) report(scope, element, problem);
  const known = Object.keys(spec.attributes);
  const meant = new Set<string | undefined>();
  for (const name of Object.keys(element.attributes)) {
    if (known.includes(name)) validateAttribute(scope, element, name, spec);
    else if (!/^(?:xmlns|xsi)\b/.test(name)) {
      const cure = element.name === "feed" && name === "url" ? 'Put <web url="…"/> inside it.' : suggest(name, known);
      meant.add(nearest(name, known));
      report(scope, element, `<${element.name}> has no attribute "${name}". ${cure}`, name);
    }
  }
  for (const [name, { required, doc }] of Object.entries(spec.attributes)) {
    const missing = required && !(name in element.attributes) && !meant.has(name);
    if (missing) report(scope, element, `<${element.name}> needs the attribute "${name}". ${doc}`);
  }
  validateText(scope, element, spec);
}

function validateText(scope: Scope, element: XmlElement, spec: ElementSpec): void {
  const text = element.text.trim();
  const cure = "Put it in an attribute or a <!-- comment -->.";
  if (!spec.text && text) report(scope, element, `<${element.name}> cannot hold the text ${quote(text)}. ${cure}`);
  if (spec.text && spec.text !== "text") {
    const problem = element.text ? valueProblem(spec.text, element.text) : IS_EMPTY;
    if (problem) report(scope, element, `<${element.name}> ${quote(text)} ${problem}`);
  }
}

function validateAttribute(scope: Scope, element: XmlElement, name: string, spec: ElementSpec): void {
  const { type, mayBeEmpty } = spec.attributes[name] as AttributeSpec;
  const written = element.attributes[name] ?? "";
  let value = written;
  if (spec.expands && written.includes("${")) {
    for (const [, variable = ""] of written.matchAll(VARIABLE)) {
      const secret = scope.variables[variable];
      if (typeof secret !== "string" || !secret) {
        report(scope, element, `\${${variable}} is not set. Add a line ${variable}=… to config/.env.`, name);
        return;
      }
      if (!isPublic(element, name, variable, secret)) scope.secrets[variable] = secret;
    }
    value = expanded(scope, element)[name] ?? "";
  }
  const isEmpty = (type === "regex" ? value : value.trim()) === "";
  const problem = isEmpty ? !mayBeEmpty && IS_EMPTY : valueProblem(type, value);
  // A password typed straight into the file is never repeated.
  const isSecret = (element.name === "notify" && name === "url") || name === "proxy";
  const shown = quote(isSecret ? "…" : written.replace(/\/\/[^/@]*@/, "//"));
  if (problem) report(scope, element, `${name}=${shown} ${problem}`, name);
}

/** A host or port is in every link of its site, and the server's address in every feed: they cannot be hidden. */
function isPublic(element: XmlElement, attribute: string, variable: string, value: string): boolean {
  if (["host", "port", "pages", "since", "status", "pause"].includes(attribute)) return true;
  if (attribute !== "url") return false;
  const host = /^(?:https?:\/\/)?(?:[^/?#]*@)?([^/?#]*)/i.exec(element.attributes.url ?? "")?.[1] ?? "";
  return element.name === "server" || (host.includes(`\${${variable}}`) && /^[\w.:[\]-]+$/.test(value));
}

function whereItBelongs(name: string, parent: string, allowed: readonly string[]): string {
  const homes = Object.keys(LANGUAGE).filter((home) => LANGUAGE[home]?.children.includes(name));
  if (homes.length > 0) return `It belongs in ${homes.map((home) => `<${home}>`).join(", ")}.`;
  if (LANGUAGE[parent]?.text) return "To match HTML, put it in <![CDATA[…]]>.";
  if (allowed.includes("field") && STANDARD_FIELDS.includes(name)) {
    return `Did you mean <field name="${name}">?`;
  }
  return suggest(name, allowed);
}

function quote(text: string): string {
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}
