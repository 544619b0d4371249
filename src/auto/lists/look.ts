/** What an `<example>` stands for, and how that is written as its `look`. */
import { textOf } from "../../html/text.ts";
import { elementsIn, isTag } from "../../html/tree.ts";
import type { Region } from "../../layout/layout.ts";
import type { Look } from "../../model/index.ts";
import { inferFields } from "../fields/index.ts";
import { partSelector } from "../fields/selector.ts";
import { gist, structureHolding } from "./examples.ts";
import type { Detected } from "./structure.ts";

const WRITTEN = /^(.*?)( until next)?(?: titled ([^"']*(?:(?:"[^"]*"|'[^']*')[^"']*)*))?$/s;

export function writeLook({ css, untilNext, titled }: Look): string {
  return `${css}${untilNext ? " until next" : ""}${titled ? ` titled ${titled}` : ""}`;
}

export function readLook(written: string): Look {
  const [, css = written, untilNext, titled] = WRITTEN.exec(written) ?? [];
  return { css, untilNext: !!untilNext, titled };
}

/** The list that shows the title, with a selector for its rows' titles where inference would take another part. */
export function lookOf(title: string, region: Region): Look | undefined {
  const list = structureHolding(region, title);
  return list && { css: list.css, untilNext: list.untilNext, titled: placeOfTitle(gist(title), list, region) };
}

function placeOfTitle(title: string, { members }: Detected, { base, url }: Region): string | undefined {
  const showing = members.filter((member) => gist(textOf(member)).includes(title));
  // Words that many rows have, such as a category, name no row.
  const [member] = showing;
  if (!member || showing.length > Math.max(1, members.length / 4)) return undefined;
  const inferred = inferFields(members, { base, url, timezone: "UTC", now: 0 });
  if (showing.some((each) => gist(inferred[members.indexOf(each)]?.title ?? "").includes(title))) return undefined;

  const rows = members.map((nodes) => ({ roots: nodes.filter(isTag), elements: elementsIn(nodes) }));
  const own = rows[members.indexOf(member)];
  const exact = own?.elements.filter((element) => gist(textOf([element])) === title) ?? [];
  // Inside its link, one bold word may be all of this title and only a part of the next.
  const target = exact.find(({ name }) => name === "a") ?? exact[0];
  return own && target && partSelector(target, own, rows);
}
