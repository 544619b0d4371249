import { compileSelector, withSiblingsUntilNext } from "../../html/select.ts";
import { type Element, elementsIn, isTag, originalOf } from "../../html/tree.ts";
import { type Fragment, fragmentOf, type Match, treeOf } from "../fragment.ts";

export interface Selection {
  selector: string;
  untilNext: boolean;
}

export function matchCss(fragment: Fragment, { selector, untilNext }: Selection): Match[] {
  const tree = treeOf(fragment);
  const test = compileSelector(selector, tree.nodes.filter(isTag).map(originalOf), tree.page.vocabulary);
  return elementMatches(
    tree,
    elementsIn(tree.nodes, (element) => test(originalOf(element))),
    untilNext,
  );
}

export function elementMatches(tree: Fragment, elements: Element[], untilNext: boolean): Match[] {
  if (!untilNext) return elements.map((element) => ({ fragment: fragmentOf(tree, [element]) }));
  // A run that starts at the fragment's top level must not leave the fragment.
  const top = new Set(tree.nodes);
  return withSiblingsUntilNext(elements).map((run) => ({
    fragment: fragmentOf(tree, run[0] && top.has(run[0]) ? run.filter((node) => top.has(node)) : run),
  }));
}
