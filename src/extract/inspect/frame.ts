import { escapeText } from "../../html/escape.ts";
import { imageSource } from "../../html/images.ts";
import { startTag } from "../../html/serialize.ts";
import { type ChildNode, type Element, elementsIn, isTag, isText, names, VOIDS } from "../../html/tree.ts";
import type { Document } from "../../model/index.ts";
import { PLACE_ATTRIBUTE } from "../../model/inspection.ts";
import { spanOf } from "../../patterns/clip.ts";
import { openPage, rootOf } from "../../patterns/page.ts";
import { localUrl, withLocalUrls } from "./stylesheet.ts";

/** A page as the editor shows it. */
export interface Frame {
  html: string;
  /** The addresses of its style sheets and pictures, which it names by their numbers. */
  assets: string[];
}

const DROPPED = names(`script meta base title template iframe frame frameset fencedframe object embed noembed noframes
  source track animate set math`);
const RENAMED = new Map([
  ["form", "div"],
  ["xmp", "pre"],
  ["plaintext", "pre"],
]);
const FOCUSABLE = names("a area button input select textarea summary audio video");
/** What can name an address or act. A `name` would shadow the properties of the frame's document. */
const UNSAFE =
  /^on|^(?:href|src|srcset|imagesrcset|srcdoc|poster|background|action|formaction|ping|target|download|name|autofocus|inert|contenteditable|referrerpolicy|attributionsrc|integrity|crossorigin|data-infoscraper.*)$/;

/**
 * The page with nothing in it that acts or reaches another host, and with each node's place in the source.
 * The sandbox and the policy under which it is shown would stop these things too.
 */
export function frameOf({ document, isMail }: { document: Document; isMail: boolean }): Frame {
  const page = openPage(document, true);
  const root = rootOf(page);
  const numbers = new Map(elementsIn([root]).map((element, number) => [element, number]));
  const assets: string[] = [];
  const css = (text: string) => withLocalUrls(text, page.base, assets);

  const attributesOf = (element: Element) => {
    const { name, attribs } = element;
    const kept = Object.fromEntries(
      Object.entries(attribs).filter(([key]) => /^[\w:-]+$/.test(key) && !UNSAFE.test(key)),
    );
    // The keyboard moves through the page by the editor's own keys, so Tab leaves it at once.
    if (FOCUSABLE.has(name) || kept.tabindex) kept.tabindex = "-1";
    if (name === "a") kept.draggable = "false";
    if (kept.style) kept.style = css(kept.style);
    if (attribs.href !== undefined) kept.href = name === "use" && attribs.href.startsWith("#") ? attribs.href : "#";
    if (name === "img") {
      const source = imageSource(element) ?? "";
      if (!isMail || /^(?:cid|data):/i.test(source)) kept.src = localUrl(source, page.base, assets);
      kept.loading = "lazy";
    }
    const { start, end } = spanOf([element]) ?? { start: 0, end: 0 };
    return { ...kept, [PLACE_ATTRIBUTE]: `${numbers.get(element)} ${start} ${end}` };
  };

  const write = (node: ChildNode): string => {
    if (isText(node)) {
      const place = node.data.trim() ? spanOf([node]) : undefined;
      return (place ? `<!--${place.start} ${place.end}-->` : "") + escapeText(node.data);
    }
    if (!isTag(node) || DROPPED.has(node.name) || !/^[\w:-]+$/.test(node.name)) return "";
    const { rel = "", href = "", media = "all" } = node.attribs;
    const text = () => node.children.map((child) => (isText(child) ? child.data : "")).join("");
    if (node.name === "link") {
      const isStyle = !isMail && /^\s*stylesheet\s*$/i.test(rel);
      return isStyle ? startTag("link", { rel, media, href: localUrl(href, page.base, assets) }) : "";
    }
    if (node.name === "style")
      return `${startTag("style", { media })}${css(text()).replace(/<(?=[a-z/!?])/gi, "\\3c ")}</style>`;
    const name = RENAMED.get(node.name) ?? node.name;
    const content = name === "textarea" ? escapeText(text()) : node.children.map(write).join("");
    return startTag(name, attributesOf(node)) + (VOIDS.has(name) ? "" : `${content}</${name}>`);
  };

  // Without a doctype a page is laid out by older rules, which it may count on.
  const doctype = /<!doctype/i.test(document.text.slice(0, 2000)) ? "<!doctype html>" : "";
  return { html: doctype + root.children.map(write).join(""), assets };
}
