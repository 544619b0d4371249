/** Whether an address is shaped like those of a feed's items. */

import { tally } from "../../base/groups.ts";
import { type AnyNode, type Element, firstElement } from "../../html/tree.ts";
import { canonicalLink } from "../../html/url.ts";
import { absolute, hrefOf, pageOf } from "../../layout/targets.ts";
import type { KnownItem } from "../../model/index.ts";

/** In the form in which known items have their links, without the anchor. */
export const addressOf = (href: string, base: string | undefined) => canonicalLink(pageOf(absolute(href, base)));

export const isAnchor = (element: Element) => !!hrefOf(element);

/** Where a row leads first. */
export function addressIn(nodes: readonly AnyNode[], base: string | undefined): string | undefined {
  const href = firstElement(nodes, isAnchor)?.attribs.href;
  return href && addressOf(href, base);
}

function readAddress(address: string) {
  const [, host = "", path = "", query = ""] = /^(\/\/[^/?#]*)?([^?#]*)(\?)?/.exec(address) ?? [];
  const segments = path.split("/").filter(Boolean);
  const name = segments.at(-1) ?? "";
  const [hasNumber, hasSlug] = [/\d{4}/.test(address.slice(host.length)), name.split("-").length > 2];
  const isStory = hasNumber || hasSlug;
  const shape = `${host} ${[hasNumber, hasSlug, query, /\.[a-z]\w+$/i.exec(name), isStory || segments.length]}`;
  const folder = segments.length > 1 ? `${host}/${segments[0]?.replace(/\d+/g, "0")}` : undefined;
  return { folder, depth: segments.length, shape, isStory };
}

export const folderOf = (address: string) => readAddress(address).folder;

/** What a site's stories share, in whichever folder. Without a number or a slug, an address has no such shape. */
export function storyShapeOf(address: string): string | undefined {
  const { shape, isStory } = readAddress(address);
  return isStory ? shape : undefined;
}

/**
 * A shape is a host, and whether there is a number, a slug, a query or an ending; without the first two, also a depth.
 * If all the addresses lie in one folder, a new one must too.
 */
export function shapeTest(addresses: readonly string[]): (address: string) => boolean {
  const known = addresses.map(readAddress);
  const shapes = tally(known.map(({ shape }) => shape));
  const folder = known.every((each) => each.folder === known[0]?.folder) ? known[0]?.folder : undefined;
  return (address) => {
    const parts = readAddress(address);
    const isUsual = (shapes.get(parts.shape) ?? 0) >= Math.max(1, Math.min(3, known.length));
    return folder ? parts.folder === folder && (isUsual || known.some(({ depth }) => depth === parts.depth)) : isUsual;
  };
}

export const itemShapeTest = (known: readonly KnownItem[]) => shapeTest(known.flatMap(({ link }) => link || []));
