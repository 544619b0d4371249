import { decodeHTML } from "entities/decode";
import type { Span } from "../model/index.ts";
import { formulaOf, isFormulaTwin } from "./formula.ts";
import { isHidden } from "./styles.ts";
import { type AnyNode, BLOCKS, type Element, isTag, isText, SILENT } from "./tree.ts";

export function foldSpaces(text: string): string {
  // A lone space is not matched, which spares rebuilding most texts.
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** The text as it is compared: with no punctuation but a figure's own, as in "-1.5". */
export function wordsOf(text: string): string {
  return foldSpaces(text.replace(/\p{P}(?!\d)/gu, " "));
}

/**
 * What a reader sees in the nodes, on one line. The given nodes count even if they are hidden: someone chose them.
 * Unless it `readsFormulas`, their characters run together, as they do in stored keys.
 */
export function textOf(nodes: readonly AnyNode[], readsFormulas = true): string {
  let text = "";
  const visit = (node: AnyNode, chosen: boolean) => {
    if (isText(node)) text += node.data;
    else if (isTag(node)) visitElement(node, chosen);
    else if ("children" in node) for (const child of node.children) visit(child, false);
  };
  const visitElement = (element: Element, chosen: boolean) => {
    if (!chosen && (isHidden(element) || (readsFormulas && isFormulaTwin(element)))) return;
    const formula = readsFormulas && formulaOf(element);
    if (formula) text += formula.data;
    if (formula || (!chosen && SILENT.has(element.name))) return;
    const gap = element.name === "br" || BLOCKS.has(element.name) ? " " : "";
    text += gap;
    for (const child of element.children) visit(child, false);
    text += gap;
  };
  for (const node of nodes) visit(node, true);
  return foldSpaces(text);
}

/** At most `length` characters, cut between words where there are any. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = text.slice(0, length).toWellFormed();
  const space = head.lastIndexOf(" ");
  // The cut may have parted a surrogate pair.
  const kept = space > length / 2 ? head.slice(0, space) : head.slice(0, -1).replace(/[\ud800-\udbff\ufffd]$/, "");
  return `${kept}…`;
}

/** The text with the mark in place of each span. The spans are in order. */
export function replaceSpans(text: string, spans: readonly Span[], mark: string): string {
  const starts = [0, ...spans.map(({ end }) => end)];
  return starts.map((start, at) => text.slice(start, spans[at]?.start)).join(mark);
}

/** Its Latin letters and digits, as words between hyphens, if it has any. */
export function slugOf(text: string, length: number): string | undefined {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, length).replace(/-$/, "");
}

/** An ideograph or a syllable says as much as two or three letters. */
export function lengthOf(text: string): number {
  let length = 0;
  let spaced = true;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const space = code <= 32 || code === 160;
    if (!(space && spaced)) length += code >= 0x3040 && code <= 0xd7af ? 2 : 1;
    spaced = space;
  }
  return length;
}

/** The text of HTML that has been cleaned, and so has `<` and `>` only in its tags. It takes no tree. */
export function textOfCleaned(html: string): string {
  const text = html.replace(/<\/?([a-z\d]*)[^>]*>/g, (_, name) => (BLOCKS.has(name) || name === "br" ? " " : ""));
  return text.includes("&") ? decodeHTML(text) : text;
}
