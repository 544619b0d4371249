/** The items that a page declares in JSON-LD. */
import { escapeText } from "../../html/escape.ts";
import { parseFragment } from "../../html/parse.ts";
import { textOf } from "../../html/text.ts";
import { type Element, elementsIn, isText } from "../../html/tree.ts";
import { isWebUrl, resolveUrl } from "../../html/url.ts";
import { isLinkedData } from "../../layout/cues.ts";
import type { Region } from "../../layout/layout.ts";
import type { Fields } from "../../model/index.ts";

export type Thing = Record<string, unknown>;

const LISTS = ["itemListElement", "blogPost", "blogPosts", "hasPart", "episode", "event", "events", "dataFeedElement"];
const HOLDERS = ["@graph", "mainEntity", "mainEntityOfPage"];
const ITEM_TYPE = /(?:Article|Posting|Event|Product|Episode|Recipe|VideoObject|Course|Review|Report|Book|Movie)\b/;
const NAVIGATION_TYPE = /Breadcrumb|SiteNavigation|WPHeader|WPFooter|WPSideBar/;
const MAX_DEPTH = 6;

export const isItemType = (type: unknown) => ITEM_TYPE.test(typesOf(type));
const isContent = (thing: Thing) => !NAVIGATION_TYPE.test(typesOf(thing["@type"]));

/** The longest list that the scripts declare, or the articles, events or products that they declare one by one. */
export function declaredThings(scripts: readonly Element[]): Thing[] {
  const things = thingsOf(scripts);
  const defined = definitionsAmong(things);
  const unwrap = (row: Thing) => defined({ ...row, ...asThings(row.item)[0] });
  const lists = things
    .filter(isContent)
    .flatMap((thing) => LISTS.map((key) => asThings(thing[key]).map(unwrap).filter(isContent)));
  return [...lists, things.filter((thing) => isItemType(thing["@type"]))]
    .map((list) => list.filter(urlOfThing))
    .reduce((longest, list) => (list.length > longest.length ? list : longest));
}

/** Completes a thing that only refers, by its `@id`, to one of these. */
export function definitionsAmong(things: readonly Thing[]): (thing: Thing) => Thing {
  const byId = new Map(things.map((thing) => [thing["@id"], thing]));
  return (thing) => ({ ...(thing["@id"] ? byId.get(thing["@id"]) : {}), ...thing });
}

/** All that the scripts declare at their top, or as what the page is about. */
export function thingsOf(scripts: readonly Element[]): Thing[] {
  return scripts.flatMap((script) => thingsIn(parse(script), 0));
}

export function urlOfThing(thing: Thing): string | undefined {
  return stringIn(thing.url, "@id") ?? stringIn(thing.mainEntityOfPage, "@id") ?? stringIn(thing["@id"], "@id");
}

/** The items of a list that the page declares, with dates as written. */
export function linkedDataItems({ root, base, url }: Region): Fields[] {
  const items = declaredThings(elementsIn([root], isLinkedData)).map((thing) => itemOfThing(thing, base ?? url));
  const byLink = new Map(items.filter(({ title, link }) => title && link).map((item) => [item.link, item]));
  const pages = new Set([...byLink.keys()].map((link) => link?.split("#")[0]));
  return pages.size > 1 ? [...byLink.values()] : [];
}

function itemOfThing(thing: Thing, base: string | undefined): Fields {
  const web = (written: string | undefined) => [written && resolveUrl(written, base)].find(isWebUrl);
  const description = plainName(thing.description);
  const fields: Fields = {
    title: plainName(thing.headline) ?? plainName(thing.name) ?? plainName(thing.title),
    link: web(urlOfThing(thing)),
    description: description && escapeText(description),
    date: stringIn(thing.datePublished ?? thing.datePosted ?? thing.uploadDate ?? thing.dateCreated, "@value"),
    author: plainName(thing.author),
    image: web(stringIn(thing.image ?? thing.thumbnailUrl, "url")),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}

function parse(script: Element): unknown {
  const source = script.children.map((node) => (isText(node) ? node.data : "")).join("");
  try {
    // Templates often leave raw line breaks inside strings, and a comma after the last member.
    return JSON.parse(source.replace(/\s+/g, " ").replace(/("[^"\\]*(?:\\.[^"\\]*)*"?)|, ?(?=[}\]])/g, "$1"));
  } catch {
    return undefined;
  }
}

function thingsIn(value: unknown, depth: number): Thing[] {
  if (depth > MAX_DEPTH) return [];
  return asThings(value).flatMap((thing) => [thing, ...HOLDERS.flatMap((key) => thingsIn(thing[key], depth + 1))]);
}

/** A bare string stands for the thing at that address. */
export function asThings(value: unknown): Thing[] {
  return [value]
    .flat()
    .map((one) => (typeof one === "string" ? { "@id": one } : one))
    .filter(isThing);
}

export const isThing = (value: unknown): value is Thing => typeof value === "object" && value !== null;

export function typesOf(type: unknown): string {
  return [type]
    .flat()
    .filter((name) => typeof name === "string")
    .join(" ");
}

/** A value may be a string, an object that holds it under `key`, or a list of either. */
export function stringIn(value: unknown, key: string): string | undefined {
  const [first] = [value].flat();
  const text = typeof first === "object" && first ? (first as Thing)[key] : first;
  return (typeof text === "string" && text.trim()) || undefined;
}

/** Sites put entities and tags in these strings, although they are meant as text. */
export function plainName(value: unknown): string | undefined {
  const text = stringIn(value, "name");
  return text && /&#?\w+;|<\/\w+>/.test(text) ? textOf(parseFragment(text)) : text;
}
