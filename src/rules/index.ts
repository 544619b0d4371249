import { parseFragment } from "../html/parse.ts";
import { toHtml } from "../html/serialize.ts";
import { textOf } from "../html/text.ts";
import { type ChildNode, element, firstElement, Text } from "../html/tree.ts";
import { WATCH_AFTER, WATCH_BEFORE, withoutBlanks, withoutOurWords } from "../model/fields.ts";
import type { Fields, Keyword, Place, Rules, Stored, Verdict } from "../model/index.ts";
import { withDifferences } from "./changed.ts";
import { clean } from "./clean.ts";
import { type Change, changeIn, gained, whyDropped } from "./filter.ts";
import { fold } from "./fold.ts";
import { highlight, occurrences } from "./highlight.ts";
import { safeUrl } from "./safe.ts";

export interface Refinement {
  rules: Rules;
  /** The address of the feed's folder of mail pages, with a final slash, if it has one. */
  files?: string;
  /** The feed's own, by which "1.299" is read. */
  language?: string;
  /** Called as each rule starts, so that one that never ends can be named. */
  onRule?: (place: Place) => void;
}

/** What the rules make of an item. `filtered` are its fields as the scripts have left them. */
export function refine(item: Stored, { rules, files, language, onRule }: Refinement, filtered = item.fields): Verdict {
  const { mail, anchor, member, earlier } = item;
  const { description = "" } = filtered;
  const own = parseFragment(member ? withoutOurWords(description) : description);
  const text =
    rules.includes.length + rules.excludes.length + rules.keywords.length > 0 ? textOf([element("div", own)]) : "";
  const dropped = whyDropped(rules, { ...filtered, description: text }, item.baseline, language, onRule);
  if (dropped) return { dropped };

  const fields = earlier ? withDifferences(item.fields, filtered, earlier) : filtered;
  const shown = safeFields(fields, files);
  const written = member || earlier ? parseFragment(fields.description ?? "") : own;
  let nodes = clean(withImage(written, shown.image), { keep: rules.keepTags, files });
  const keywords = rules.keywords.filter((keyword) => {
    onRule?.(keyword.place);
    return addCategory(shown, keyword, changeIn(filtered) ?? { before: "", after: `${filtered.title ?? ""}\n${text}` });
  });
  if (keywords.length > 0) {
    nodes = highlight(nodes, keywords);
    addFlags(shown, keywords, !!member);
  }
  if (rules.foldAfter && !(member && description.includes("<summary>Show more"))) nodes = fold(nodes, rules.foldAfter);

  const page = mail && files && `${files}${mail}.html${anchor ? `#${anchor}` : ""}`;
  if (page && (anchor || shown.link)) nodes.push(pointerTo(page, rules));
  shown.link ??= page;
  shown.description = toHtml(nodes);
  return { shown: withoutBlanks(shown) };
}

/** A copy with the title and the link first, without unsafe URLs, and without the texts that a watch gives only to rules. */
function safeFields(fields: Fields, files: string | undefined): Fields {
  const safe: Fields = { title: undefined, link: undefined, ...fields };
  for (const name of [WATCH_BEFORE, WATCH_AFTER]) if (name in safe) safe[name] = undefined;
  for (const name of ["link", "image", "enclosure"] as const) safe[name] &&= safeUrl(safe[name], files);
  return safe;
}

/** A picture that the description lacks is put before it, since few readers show it otherwise. */
function withImage(nodes: ChildNode[], src: string | undefined): ChildNode[] {
  if (!src || firstElement(nodes, ({ name }) => name === "img")) return nodes;
  return [element("p", [element("img", [], { src })]), ...nodes];
}

/** Adds the keyword as a category if the text has gained it, and says whether it has. */
function addCategory(fields: Fields, keyword: Keyword, change: Change): boolean {
  const name = gained(change, (text) =>
    occurrences(keyword, text).map((span) => keyword.phrase ?? text.slice(...span).trim()),
  );
  if (name === undefined) return false;
  const categories = fields.category ?? [];
  if (!categories.some((category) => category.toLowerCase() === name.toLowerCase()))
    fields.category = [...categories, name];
  return true;
}

/** Puts the keywords' flags before the title. A merge's member may have put them there already. */
function addFlags(fields: Fields, keywords: readonly Keyword[], isMerged: boolean): void {
  const isFlagged = (flag: string) => isMerged && ` ${fields.title}`.includes(` ${flag} `);
  const flags = new Set(keywords.flatMap(({ flag }) => (flag && !isFlagged(flag) ? flag : [])));
  if (flags.size > 0) fields.title = [...flags, fields.title].join(" ").trim();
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
