import { detectStructures } from "../../auto/lists/index.ts";
import { imageSource } from "../../html/images.ts";
import { select } from "../../html/select.ts";
import { textOf } from "../../html/text.ts";
import { type ChildNode, isTag } from "../../html/tree.ts";
import { resolveUrl } from "../../html/url.ts";
import type { Region } from "../../layout/layout.ts";
import type { Box, Document } from "../../model/index.ts";
import { openPage } from "../../patterns/page.ts";
import { pageRegion } from "../../patterns/region.ts";

export interface StructureReport {
  selector: string;
  until?: "next";
  score: number;
  signals: Record<string, number>;
  members: { text: string; links: string[]; images: string[]; box?: Box }[];
}

/** Every repeated structure of a page, best first. */
export function structuresOf(document: Document, min?: number): StructureReport[] {
  const region = pageRegion(openPage(document), document);
  const absolute = (urls: (string | undefined)[]) => [
    ...new Set(urls.flatMap((url) => (url ? (resolveUrl(url, region.base) ?? url) : []))),
  ];
  return detectStructures(region, min).map(({ css, untilNext, score, signals, members }) => ({
    selector: css,
    until: untilNext ? "next" : undefined,
    score,
    signals,
    members: members.map((nodes) => ({
      text: textOf(nodes),
      links: absolute(select(nodes, "a[href]").map(({ attribs }) => attribs.href)),
      images: absolute(select(nodes, "img").map(imageSource)),
      box: boxAround(nodes, region),
    })),
  }));
}

function boxAround(nodes: readonly ChildNode[], { boxes }: Region): Box | undefined {
  const drawn = nodes.filter(isTag).flatMap((element) => boxes?.get(element) ?? []);
  return drawn.length > 0 ? drawn.reduce(enclose) : undefined;
}

function enclose(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: bottom - y };
}
