import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { writeWhole } from "../base/write-file.ts";
import { escapeText, xmlSafe } from "../html/escape.ts";
import { slugOf } from "../html/text.ts";
import { isWebUrl } from "../html/url.ts";
import type { Example, Structure } from "../model/index.ts";
import { RESERVED_IDS } from "./language.ts";
import { schema } from "./schema.ts";

const SCHEMA_FILE = "infoscraper.xsd";

/** `name="value"`, in the quotes that need the fewest escapes. */
export function attributeOf(name: string, value: string): string {
  const text = xmlSafe(value).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return text.includes('"') && !text.includes("'")
    ? `${name}='${text}'`
    : `${name}="${text.replaceAll('"', "&quot;")}"`;
}

export function elementOf(
  name: string,
  attributes: Record<string, string | undefined>,
  children: string[] = [],
): string {
  const tag = [
    name,
    ...Object.entries(attributes).flatMap(([key, value]) => (value === undefined ? [] : attributeOf(key, value))),
  ].join(" ");
  return children.length === 0
    ? `<${tag}/>`
    : [`<${tag}>`, ...children.map((child) => child.replace(/^/gm, "  ")), `</${name}>`].join("\n");
}

/** An element that holds the words as text, whatever they are. */
export function textElement(name: string, attributes: Record<string, string | undefined>, words: string): string {
  return elementOf(name, attributes).replace(/\/>$/, () => `>${escapeText(xmlSafe(words))}</${name}>`);
}

export function itemElement({ css, untilNext }: Structure): string {
  return elementOf("item", { css, until: untilNext ? "next" : undefined });
}

export const lessonElement = (name: string, { title, look }: Example) => textElement(name, { look }, title);

export function lessonElements(examples: readonly Example[], nots: readonly Example[]): string[] {
  return [...examples.map((each) => lessonElement("example", each)), ...nots.map((each) => lessonElement("not", each))];
}

/** A detected item, with its `<example>` and `<not>`. */
export function autoElement(examples: readonly Example[], nots: readonly Example[], more: string[] = []): string {
  return elementOf("item", { auto: "true" }, [...lessonElements(examples, nots), ...more]);
}

/** Text from a page or a mail must name no hole, and no variable, which would put a secret in its place. */
export function literal(text: string, isUrl = false): string {
  return isUrl
    ? text.replaceAll("${", "$%7B").replace(/\$(?=[a-z_][\w-]*\$|today\b)/gi, "%24")
    : (text.split("${")[0] ?? "");
}

/** A config file that refers to the schema beside it, for editors. */
export function tableText(feeds: string[]): string {
  const body = feeds.map((feed) => feed.replace(/^/gm, "  ")).join("\n\n");
  return `<feeds xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"\n       xsi:noNamespaceSchemaLocation="${SCHEMA_FILE}">\n${body}\n</feeds>\n`;
}

export function writeSchema({ config }: Home): void {
  try {
    writeWhole(join(config, SCHEMA_FILE), schema());
  } catch (error) {
    // Another `add` has just put the same draft in place.
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

/** An id made of the words, and of a number if it is taken. */
export function freeId(words: string, taken: ReadonlySet<string>): string {
  const slug = slugOf(words, 40) ?? "feed";
  let id = slug;
  for (let number = 2; taken.has(id) || RESERVED_IDS.includes(id); number++) id = `${slug}-${number}`;
  return id;
}

/** The words of an address or a path that are worth putting in an id. */
export function nameOf(source: string): string {
  const url = isWebUrl(source) ? URL.parse(source) : undefined;
  const path = (url?.pathname ?? source.split("/").at(-1) ?? "").replace(/(?:index)?\.\w+$/, "");
  return `${url?.hostname.replace(/^www\.|\.[a-z]+$/g, "") ?? ""} ${path}`;
}

/** Writes a feed into a file of its own, and never over another. */
export function writeFeed(home: Home, id: string, definition: string): void {
  writeSchema(home);
  writeFileSync(join(home.config, `${id}.xml`), tableText([definition]), { flag: "wx" });
}
