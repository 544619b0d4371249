/** Describes what changed in an item that is published again under `changes`, as a watch's item does. */

import { parseFragment } from "../html/parse.ts";
import { element } from "../html/tree.ts";
import { pageLines } from "../layout/page-lines.ts";
import { layoutOf } from "../layout/walk.ts";
import type { Earlier, Fields } from "../model/index.ts";
import { compareFields, compareLines } from "../watch/compare.ts";
import { differencesHtml, headlineOf } from "../watch/wording.ts";
import { clean } from "./clean.ts";

/** `fields` are those that were compared, and `shown` those that the scripts have left of them. */
export function withDifferences(fields: Fields, shown: Fields, { fields: earlier, page }: Earlier): Fields {
  const names = Object.keys(earlier).filter((name) => name !== "description");
  const asText = (value: Fields[string] = []) => [value].flat().join(", ");
  const textsOf = (from: Fields) =>
    Object.fromEntries(names.map((name) => [name, asText(from[name]).replace(/T00:00:00\.000Z$/, "")]));
  // What a script has taken out of a field must not come back as a difference.
  const isUntouched = (name: string) => `${shown[name]}` === `${fields[name]}`;
  const changed = compareFields(textsOf(earlier), textsOf(fields)).filter(({ label = "" }) => isUntouched(label));
  const passages =
    "description" in earlier && isUntouched("description")
      ? compareLines(linesIn(earlier.description), linesIn(fields.description))
      : [];
  const differences = [...changed, ...passages];
  const link = shown.link ?? page;
  if (differences.length === 0) return { ...shown, link };

  const { title = "" } = shown;
  const isInTitle = passages.length === 0 && changed.every(({ after }) => after && title.includes(after));
  return {
    ...shown,
    link,
    title: isInTitle ? title : [title, headlineOf(differences)].filter(Boolean).join(": "),
    description: differencesHtml(differences) + (passages.length > 0 ? "" : (shown.description ?? "")),
  };
}

function linesIn(html = "") {
  return pageLines(layoutOf({ root: element("div", clean(parseFragment(html), {})) }), true).filter(({ text }) => text);
}
