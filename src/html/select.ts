import { compile } from "css-select";
import { memo } from "../base/memo.ts";
import { type AnyNode, type ChildNode, type Element, elementsIn } from "./tree.ts";
import { asWritten, type Vocabulary } from "./xml.ts";

/** The elements in and among the nodes that match. The selector sees the whole page; `:scope` is the nodes themselves. */
export function select(nodes: readonly AnyNode[], selector: string): Element[] {
  return elementsIn(nodes, compileSelector(selector, nodes));
}

/** An element's name. Strings, attribute tests, classes and ids are matched too, so that they are passed over. */
const NAMES = /"[^"]*"|'[^']*'|\[(?:"[^"]*"|'[^']*'|[^\]])*\]|[.#:]*(?:[\w\u0080-\uffff-]|\\.)+/g;
const pseudos = { written: (element: Element, name?: string | null) => asWritten(element)?.name === name };

/** Letter case counts in a name that the XML document writes in two ways. */
function withExactNames(selector: string, { elements }: Vocabulary): string {
  return selector.replace(NAMES, (token) => {
    const name = token.replaceAll("\\", "");
    const isAmbiguous = (other: string) => other !== name && other.toLowerCase() === name.toLowerCase();
    return elements.get(name) === name && [...elements.values()].some(isAmbiguous)
      ? `${token}:written(${name})`
      : token;
  });
}

/** Puts `:scope` before each selector of a list that begins with a combinator. A comma in quotes or brackets separates nothing. */
function withScopes(selector: string): string {
  let depth = 0;
  return selector.replace(/\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[[\]()]|(^|,)\s*(?=[>+~])/g, (token, comma) => {
    if (token === "(" || token === "[") depth++;
    if (token === ")" || token === "]") depth--;
    return comma !== undefined && depth === 0 ? `${comma}:scope ` : token;
  });
}

type Test = (element: Element) => boolean;
const compiled = memo((selector: string): Test => compile<AnyNode, Element>(selector, { pseudos }));

export function compileSelector(written: string, scope: readonly AnyNode[], vocabulary?: Vocabulary): Test {
  const selector = withScopes(vocabulary ? withExactNames(written, vocabulary) : written);
  if (!selector.includes(":scope")) return compiled(selector);
  return compile<AnyNode, Element>(selector, { context: [...scope], relativeSelector: false, pseudos });
}

/** Each element with the siblings that follow it, up to the next of the elements or a sibling that holds one. */
export function withSiblingsUntilNext(elements: readonly Element[]): ChildNode[][] {
  const stops = new Set<AnyNode>();
  for (const element of elements)
    for (let at: AnyNode | null = element; at && !stops.has(at); at = at.parent) stops.add(at);
  return elements.map((element) => {
    const run: ChildNode[] = [element];
    for (let at = element.next; at && !stops.has(at); at = at.next) run.push(at);
    return run;
  });
}
