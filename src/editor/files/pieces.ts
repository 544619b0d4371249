/** A table's text as a tree of the pieces that can be merged one by one. Joined, they give the text again. */
import { MATCHERS } from "../../definition/language.ts";
import { type Tag, tagsIn } from "../../definition/loose.ts";
import { startTagOf } from "../../definition/start-tag.ts";

/** An element, an attribute, a comment or a run of text. */
export interface Piece {
  /** The white space before it. */
  space: string;
  text: string;
  /** Pieces of one kind may be edits of each other. */
  kind: string;
  /** What only one piece of its parent may be, such as an attribute's name or a feed's id. */
  key?: string;
  element?: Element;
}

export interface Element {
  name: string;
  attributes: Piece[];
  children: Piece[];
  /** What ends the start tag and, with the white space before it, the end tag. `<a/>` has "/>" and "". */
  ends: [string, string];
}

/** Two of these in one place are rivals, where two rules or sources are not. */
const SINGLE = ["feeds", "server", "item", "section", "watch", "follow", "clean", "fold", "next", "login", "merge"];

/** The text as the children of a nameless element. There is none while a tag is broken or unpaired. */
export function piecesOf(text: string): Element | undefined {
  const root: Element = { name: "", attributes: [], children: [], ends: ["", ""] };
  const open: { element: Element; tag: Tag; space: string }[] = [];
  const add = (piece: Piece) => (open.at(-1)?.element ?? root).children.push(piece);
  let at = 0;
  const spaceBefore = (offset: number) => {
    const between = text.slice(at, offset);
    const words = between.trim();
    const space = between.slice(0, between.length - between.trimStart().length);
    if (words) add({ space, text: words, kind: "#text", key: "#text" });
    return words ? between.slice(space.length + words.length) : space;
  };

  for (const tag of tagsIn(text)) {
    const space = spaceBefore(tag.start);
    const written = text.slice(tag.start, tag.end);
    at = tag.end;
    if (tag.name && !/^\s*\/?>$/.test(restOf(text, tag))) return undefined;
    if (!tag.name) add({ space, text: written, kind: written.startsWith("<!--") ? "#comment" : "#data" });
    else if (tag.kind === "empty") add(pieceOf(elementAt(text, tag), space, written));
    else if (tag.kind === "start") open.push({ element: elementAt(text, tag), tag, space });
    else {
      const parent = open.pop();
      if (parent?.element.name !== tag.name) return undefined;
      parent.element.ends[1] = space + written;
      add(pieceOf(parent.element, parent.space, text.slice(parent.tag.start, tag.end)));
    }
  }
  root.ends[1] = spaceBefore(text.length);
  return open.length === 0 ? root : undefined;
}

/** What follows a tag's name and attributes. */
function restOf(text: string, tag: Tag): string {
  return text.slice(tag.kind === "end" ? tag.start + `</${tag.name}`.length : startTagOf(text, tag).end, tag.end);
}

function elementAt(text: string, tag: Tag): Element {
  const attributes = startTagOf(text, tag).attributes.map(({ name, space, from, to }) => {
    // An element has one matcher, of which "end" may be the second half.
    const key = Object.hasOwn(MATCHERS, name) && name !== "end" ? "#matcher" : name;
    return { space: text.slice(space, from), text: text.slice(from, to), kind: key, key };
  });
  return { name: tag.name, attributes, children: [], ends: [restOf(text, tag), ""] };
}

function pieceOf(element: Element, space: string, text: string): Piece {
  const { name, attributes } = element;
  const label = attributes.find(({ key }) => key === "id" || key === "name")?.text.replace(/['"\s]/g, "");
  const isSingle = SINGLE.includes(name) || Object.hasOwn(MATCHERS, name);
  return { space, text, kind: name, key: label ? `${name} ${label}` : isSingle ? name : undefined, element };
}
