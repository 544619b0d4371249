/** Minimal changes to XML, so that all else stays as it was typed. */
import { startTagOf } from "../definition/loose.ts";
import { attributeOf } from "../definition/write.ts";
import type { XmlElement } from "../definition/xml.ts";
import type { Change } from "./protocol.ts";

const INDENT = "  ";

/** Removes the attributes in `dropped`, and gives the element those in `wanted`. */
export function setAttributes(
  text: string,
  element: XmlElement,
  wanted: Record<string, string>,
  dropped: readonly string[] = [],
): Change[] {
  const { attributes, end } = startTagOf(text, element);
  const changes = attributes.flatMap(({ name, space, from, to }): Change[] => {
    const value = Object.hasOwn(wanted, name) ? wanted[name] : undefined;
    if (value === undefined) return dropped.includes(name) ? [{ from: space, to }] : [];
    return value === element.attributes[name] ? [] : [{ from, to, insert: attributeOf(name, value) }];
  });
  const added = Object.entries(wanted).filter(([name]) => !(name in element.attributes));
  return [...changes, ...added.map(([name, value]) => ({ from: end, insert: ` ${attributeOf(name, value)}` }))];
}

/** Puts a child in the parent: behind `sibling`, or else last. */
export function insertChild(text: string, parent: XmlElement, child: string, sibling = parent.children.at(-1)): Change {
  const outer = indentAt(text, parent.start);
  const indent = sibling && startsLine(text, sibling.start) ? indentAt(text, sibling.start) : deeper(outer);
  const lines = `\n${child.replace(/^/gm, indent)}`;
  if (sibling) {
    // A comment on the sibling's line is about the sibling.
    const remark = /^[ \t]*<!--.*?-->/.exec(text.slice(sibling.end, parent.end))?.[0] ?? "";
    const isInline = !text.slice(parent.start, parent.end).includes("\n");
    return { from: sibling.end + remark.length, insert: isInline ? child.replace(/\n\s*/g, "") : lines };
  }
  if (text.startsWith("/>", parent.end - 2))
    return { from: startTagOf(text, parent).end, to: parent.end, insert: `>${lines}\n${outer}</${parent.name}>` };
  const endTag = text.lastIndexOf("</", parent.end - 1);
  return { from: text.slice(0, endTag).trimEnd().length, to: endTag, insert: `${lines}\n${outer}` };
}

/** Removes an element, and its line if it has that to itself. */
export function remove(text: string, { start, end }: XmlElement): Change {
  const isAlone = startsLine(text, start) && text[end] === "\n";
  return { from: isAlone ? text.lastIndexOf("\n", start) : start, to: end };
}

const lineBefore = (text: string, offset: number) => text.slice(text.lastIndexOf("\n", offset) + 1, offset);
const startsLine = (text: string, offset: number) => lineBefore(text, offset).trim() === "";
const indentAt = (text: string, offset: number) => /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? "";
const deeper = (indent: string) => indent + (indent.includes("\t") ? "\t" : INDENT);
