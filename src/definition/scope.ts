import type { Mistake, Secrets } from "../model/index.ts";
import type { XmlElement } from "./xml.ts";

/** What reading an element needs, and the mistakes and secrets that it finds. */
export interface Scope {
  /** The folder of the XML file. */
  folder: string;
  variables: Record<string, string | undefined>;
  mistakes: Mistake[];
  secrets: Secrets;
  /** The id of the one feed that is given versions. By default all are. */
  focus?: string;
}

/** Hashing a feed's versions takes as long as reading it, so one that is only checked has empty ones. */
export function needsVersions({ focus }: Scope, feed: XmlElement): boolean {
  return focus === undefined || focus === feed.attributes.id;
}

/** Notes a mistake at an element, or at one of its attributes. */
export function report(
  scope: Pick<Scope, "mistakes">,
  element: XmlElement,
  message: string,
  attribute = "",
  key?: string,
): void {
  scope.mistakes.push({ place: element.attributePlaces[attribute] ?? element.place, message, key });
}

export const VARIABLE = /\$\{([^{}]*)\}/g;

/** The element's attributes, with `${NAME}` expanded. */
export function expanded(scope: Pick<Scope, "variables">, element: XmlElement): Record<string, string | undefined> {
  const expand = (written: string) => written.replace(VARIABLE, (_, name: string) => scope.variables[name] ?? "");
  return Object.fromEntries(Object.entries(element.attributes).map(([name, written]) => [name, expand(written)]));
}

export function childrenNamed(element: XmlElement, ...names: string[]): XmlElement[] {
  return element.children.filter((child) => names.includes(child.name));
}

/** The child of a name that may stand only once. */
export function onlyChild(scope: Scope, parent: XmlElement, name: string): XmlElement | undefined {
  const [first, second] = childrenNamed(parent, name);
  if (second) report(scope, second, `<${parent.name}> has two <${name}>. Remove one.`);
  return first;
}
