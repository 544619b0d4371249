import { parseFragment } from "../html/parse.ts";
import { toHtml } from "../html/serialize.ts";
import { textOf } from "../html/text.ts";
import { type ChildNode, element, firstElement, Text } from "../html/tree.ts";
import { withoutBlanks } from "../model/fields.ts";
import type { Fields, Keyword, Place, Rules, Stored, Verdict } from "../model/index.ts";
import { safeUrl } from "./attributes.ts";
import { clean } from "./clean.ts";
import { whyDropped } from "./filter.ts";
import { fold } from "./fold.ts";
import { highlight, occurrences } from "./highlight.ts";

export interface Refinement {
  rules: Rules;
  /** The address of the feed's folder of mail pages, with a final slash, if it has one. */
  files?: string;
  /** Hears of each rule as it starts, so that one that never ends can be named. */
  onRule?: (place: Place) => void;
}

/** What the rules make of an item. */
export function refine({ fields, mail, anchor }: Stored, { rules, files, onRule }: Refinement): Verdict {
  const written = parseFragment(fields.description ?? "");
  const text =
    rules.includes.length + rules.excludes.length + rules.keywords.length > 0 ? textOf([element("div", written)]) : "";
  const dropped = whyDropped(rules, { ...fields, description: text }, onRule);
  if (dropped) return { dropped };

  const shown: Fields = { ...fields };
  for (const name of ["link", "image", "enclosure"] as const) shown[name] = safeUrl(fields[name], files);
  // A picture that the description lacks is put before it, since few readers show it otherwise.
  const lacksImage = shown.image && !firstElement(written, ({ name }) => name === "img");
  let nodes = clean(
    lacksImage ? [element("p", [element("img", [], { src: shown.image ?? "" })]), ...written] : written,
    { keep: rules.keepTags, files },
  );
  const keywords = rules.keywords.filter((keyword) => {
    onRule?.(keyword.place);
    return tag(shown, keyword, `${fields.title ?? ""}\n${text}`);
  });
  if (keywords.length > 0) nodes = highlight(nodes, keywords);
  const flags = new Set(keywords.flatMap(({ flag }) => flag ?? []));
  if (flags.size > 0) shown.title = [...flags, shown.title].join(" ").trim();
  if (rules.foldAfter) nodes = fold(nodes, rules.foldAfter);

  const page = mail && files && `${files}${mail}.html${anchor ? `#${anchor}` : ""}`;
  if (page && (anchor || shown.link)) nodes.push(pointerTo(page, rules));
  const { title, link = page, ...rest } = shown;
  return { shown: withoutBlanks({ title, link, ...rest, description: toHtml(nodes) }) };
}

/** Adds the keyword as a category if the text has it, and says whether it does. */
function tag(fields: Fields, keyword: Keyword, text: string): boolean {
  const [first] = occurrences(keyword, text);
  if (!first) return false;
  const name = keyword.phrase ?? text.slice(...first).trim();
  const categories = fields.category ?? [];
  if (!categories.some((category) => category.toLowerCase() === name.toLowerCase()))
    fields.category = [...categories, name];
  return true;
}

function pointerTo(page: string, { keepTags }: Rules): ChildNode {
  if (keepTags && !keepTags.includes("a")) return new Text(`\nWhole issue: ${page}`);
  const link = element("a", [new Text("Whole issue")], { href: page });
  return element(!keepTags || keepTags.includes("p") ? "p" : "div", [link]);
}

/** A mail's HTML, made safe for its page, which stands beside its files. */
export function cleanPage(html: string): string {
  return toHtml(clean(parseFragment(html), { files: "" }));
}
