import { isTag } from "../../html/tree.ts";
import { derived, type Fragment, fragmentOf, type Match, treeOf, wholeOf } from "../fragment.ts";
import { elementMatches, type Selection } from "./css.ts";
import { copyOf, inWholePage, namespaceOf, placeOf } from "./xpath-copy.ts";
import { type Expression, mayLeave, parseXpath, respell } from "./xpath-parse.ts";
import { sorted } from "./xpath-steps.ts";

const expressions = new WeakMap<Selection, { source: string; expression: Expression }>();

/**
 * Runs on a copy of the fragment alone, so that `//a` means the fragment's links and not the page's. On a field, a step
 * up or sideways from the fragment's root goes on in the page.
 */
export function* matchXpath(fragment: Fragment, selection: Selection, isField: boolean): Iterable<Match> {
  const tree = treeOf(fragment);
  const { page, nodes, isWhole = false } = tree;
  const { vocabulary } = page;
  const source = vocabulary ? respell(selection.selector, vocabulary) : selection.selector;
  const leaves = isField && mayLeave(source);
  const known = expressions.get(selection);
  const expression = known?.source === source ? known.expression : parseXpath(source, leaves);
  expressions.set(selection, { source, expression });

  const copy = copyOf(nodes, isWhole, page);
  const root = nodes.find(isTag);
  if (leaves && root && !isWhole) copy.exit = () => inWholePage(root, page);
  const namespaces = (prefix: string) => namespaceOf(prefix, vocabulary);
  const result = expression.evaluate({ node: copy.context, ...(vocabulary ? { namespaces } : { isHtml: true }) });
  if (!result.toUnsortedArray) {
    if (result.stringValue()) yield { fragment: derived(tree, result.stringValue()) };
    return;
  }

  if (leaves && !selection.untilNext) {
    for (const node of result.inOrder?.() ?? sorted(result.toUnsortedArray())) {
      const { element, text } = placeOf(node) ?? {};
      if (element) yield { fragment: fragmentOf(copy.places.has(node) ? tree : wholeOf(page), [element]) };
      else if (text !== undefined) yield { fragment: derived(tree, text) };
    }
    return;
  }
  const all = sorted(result.toUnsortedArray());
  const found = all.flatMap((node) => placeOf(node) ?? []);
  const elements = found.flatMap(({ element }) => element ?? []);
  const isOutside = all.some((node) => placeOf(node) && !copy.places.has(node));
  if (elements.length > 0)
    yield* elementMatches(isOutside ? treeOf(wholeOf(page)) : tree, elements, selection.untilNext);
  else for (const { text = "" } of found) yield { fragment: derived(tree, text) };
}
