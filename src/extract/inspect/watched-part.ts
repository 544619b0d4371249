/** The part of a watched page that was clicked, or that a change is about. */

import { soleSelector } from "../../auto/fields/selector.ts";
import { shorten, textOf } from "../../html/text.ts";
import { childElements, type Element, elementsIn } from "../../html/tree.ts";
import { pageLines } from "../../layout/page-lines.ts";
import { layoutOf } from "../../layout/walk.ts";
import type { Document } from "../../model/index.ts";
import { openPage, rootOf } from "../../patterns/page.ts";
import { areAlike, wordSetOf } from "../../watch/compare.ts";

/** It is named by its number in the page, or else by the words of a change. */
type Clicked = { document: Document; element?: number; words?: string };

export function watchedPart({ document, element, words = "" }: Clicked) {
  const root = rootOf(openPage(document, true));
  const elements = elementsIn([root]);
  const target = element === undefined ? showing(words, elements) : elements[element];
  const css = target && soleSelector(target, { roots: childElements(root), elements });
  return css ? { css, text: shorten(textOf([target]), 80) } : undefined;
}

/** The page may have changed again, so a line that shares most words will do. Its element must hold little else. */
function showing(words: string, [root]: readonly Element[]): Element | undefined {
  const wanted = wordSetOf(words);
  const [best] = (root ? pageLines(layoutOf({ root }), true) : [])
    .map((line) => ({ line, own: wordSetOf(line.text) }))
    .filter(({ line, own }) => own.size > 0 && areAlike(own, wanted) && line.block.text < 2 * line.length)
    .map(({ line, own }) => ({
      line,
      share: [...own].filter((word) => wanted.has(word)).length / (own.size + wanted.size),
    }))
    .sort((a, b) => b.share - a.share);
  return best?.line.block.element;
}
