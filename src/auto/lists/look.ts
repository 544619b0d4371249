/** What an `<example>` stands for, and how that is written as its `look`. */

import { compileSelector } from "../../html/select.ts";
import { textOf } from "../../html/text.ts";
import { elementsIn, isTag } from "../../html/tree.ts";
import type { Region } from "../../layout/layout.ts";
import { type Block, holds, type Layout } from "../../layout/layout.ts";
import type { Look } from "../../model/index.ts";
import { inferFields } from "../fields/index.ts";
import { partSelector } from "../fields/selector.ts";
import { listsIn, structureWith } from "./index.ts";
import { loneRowAround } from "./lone.ts";
import type { Detected } from "./structure.ts";
import { headsOf, type Member, toDetected } from "./structure.ts";

const WRITTEN = /^(.*?)( until next)?(?: titled ([^"']*(?:(?:"[^"]*"|'[^']*')[^"']*)*))?$/s;
export const LONGEST_TITLE = 400;

/** Letters and digits only, since a redesign may change case, quotes and spacing. */
export function gist(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");
}

export function writeLook({ css, untilNext, titled }: Look): string {
  return `${css}${untilNext ? " until next" : ""}${titled ? ` titled ${titled}` : ""}`;
}

export function readLook(written: string): Look {
  const [, css = written, untilNext, titled] = WRITTEN.exec(written) ?? [];
  return { css, untilNext: !!untilNext, titled };
}

export function hasLook(row: Member, look: string): boolean {
  return headsOf([row]).some(compileSelector(readLook(look).css, []));
}

/** The list that shows the title, with a selector for its rows' titles where inference would take another part. */
export function lookOf(title: string, region: Region): Look | undefined {
  const list = structureHolding(region, title);
  return list && { css: list.css, untilNext: list.untilNext, titled: placeOfTitle(gist(title), list, region) };
}

/** The best list that shows the text. It may have only that one row. */
export function structureHolding(region: Region, text: string): Detected | undefined {
  const found = listsIn(region);
  const { page } = found;
  const showing = blocksShowing(text, page);
  const [innermost] = showing;
  // The part of a page that has its heading is no row, though other parts are built like it.
  const title = page.title && !showing.has(page.title) ? page.title : undefined;
  const list = structureWith((block) => showing.has(block) && !(title && holds(block, title)), found);
  const lone = list || !innermost || title !== page.title ? undefined : loneRowAround(innermost, page);
  return lone ? toDetected(lone, [], page) : list;
}

/** The blocks that show the text, and all that hold them, each before its parent. */
function blocksShowing(text: string, { root }: Layout): Set<Block> {
  const wanted = gist(text);
  const found = new Set<Block>();
  const visit = (block: Block): boolean => {
    const { attribs } = block.element;
    const inChild = block.children.filter(visit).length > 0;
    const isNear = block.text < text.length * 4 + LONGEST_TITLE || block.longestText >= text.length;
    const shown = () => [textOf([block.element]), attribs.title, attribs.alt, attribs["aria-label"]].join(" ");
    if (inChild || (isNear && gist(shown()).includes(wanted))) found.add(block);
    return found.has(block);
  };
  if (wanted) visit(root);
  return found;
}

function placeOfTitle(title: string, { members }: Detected, region: Region): string | undefined {
  const showing = members.filter((member) => gist(textOf(member)).includes(title));
  // Words that many rows have, such as a category, name no row.
  const [member] = showing;
  if (!member || showing.length > Math.max(1, members.length / 4)) return undefined;
  const inferred = inferFields(members, region);
  if (showing.some((each) => gist(inferred[members.indexOf(each)]?.title ?? "").includes(title))) return undefined;

  const rows = members.map((nodes) => ({ roots: nodes.filter(isTag), elements: elementsIn(nodes) }));
  const own = rows[members.indexOf(member)];
  const exact = own?.elements.filter((element) => gist(textOf([element])) === title) ?? [];
  // Inside its link, one bold word may be all of this title and only a part of the next.
  const target = exact.find(({ name }) => name === "a") ?? exact[0];
  return own && target && partSelector(target, own, rows);
}
