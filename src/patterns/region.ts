import { element, elementsIn, isTag } from "../html/tree.ts";
import type { Layout, Region } from "../layout/layout.ts";
import { layoutOf } from "../layout/walk.ts";
import type { Document } from "../model/index.ts";
import { type Fragment, treeOf, wholeOf } from "./fragment.ts";
import { type Page, rootOf } from "./page.ts";

/** A fragment as detection sees it. */
export function regionOf(fragment: Fragment, { url, boxes, text }: Document): Region {
  const { page, nodes, isWhole } = treeOf(fragment);
  const [first] = nodes;
  const holder = first && nodes.length === 1 && isTag(first) ? first : first?.parent;
  const root = (!isWhole && holder) || rootOf(page);
  const elements = boxes && page.text === text ? elementsIn([rootOf(page)]) : [];
  // Scripts can build trees that no parser would, and then the boxes belong to other elements.
  const drawn =
    elements.length === boxes?.length
      ? new Map(elements.map((element, index) => [element, boxes[index] ?? null]))
      : undefined;
  return { root, base: page.base, url, boxes: drawn };
}

export const pageRegion = (page: Page, document: Document) => regionOf(wholeOf(page), document);

/** A fragment laid out as if it were a whole page. */
export function layoutOfFragment(fragment: Fragment): Layout {
  const { nodes } = treeOf(fragment);
  const [top, second] = nodes.filter(isTag);
  return layoutOf({ root: top?.name === "html" && !second ? top : element("html", nodes), base: fragment.page.base });
}
