import type { Mistake, Secrets } from "../model/index.ts";
import type { XmlElement } from "./xml.ts";

/** What reading one element of a table needs, and what it leaves behind. */
export interface Scope {
  /** The folder of the XML file. */
  folder: string;
  variables: Record<string, string | undefined>;
  mistakes: Mistake[];
  secrets: Secrets;
}

/** What came of reading an element. It has no result if it has a mistake. */
export interface Outcome<Result> extends Pick<Scope, "mistakes" | "secrets"> {
  result: Result | undefined;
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
