import { elementsIn, isTag } from "../html/tree.ts";
import type { Region } from "../layout/layout.ts";
import type { Document } from "../model/index.ts";
import { type Fragment, treeOf } from "./fragment.ts";
import { rootOf } from "./page.ts";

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
