/**
 * domhandler's nodes, made several times faster. Its own get their fields from a base class that all kinds of node share,
 * for which V8 gives up its quick path. These have the same fields, and its prototypes.
 */
import * as dom from "domhandler";

class FlatText {
  type = "text";
  parent = null;
  prev = null;
  next = null;
  startIndex = null;
  endIndex = null;
  data: string;

  constructor(data: string) {
    this.data = data;
  }
}

class FlatElement {
  type: string;
  parent = null;
  prev = null;
  next = null;
  startIndex = null;
  endIndex = null;
  name: string;
  attribs: Record<string, string>;
  children: dom.ChildNode[];
  namespace?: string;

  constructor(name: string, attribs: Record<string, string>, children: dom.ChildNode[] = [], type?: string) {
    this.type = type ?? (name === "script" || name === "style" ? name : "tag");
    this.name = name;
    this.attribs = attribs;
    this.children = children;
  }
}

Object.setPrototypeOf(FlatText.prototype, dom.Text.prototype);
Object.setPrototypeOf(FlatElement.prototype, dom.Element.prototype);

export type Text = dom.Text;
export const Text = FlatText as unknown as typeof dom.Text;
export type Element = dom.Element;
export const Element = FlatElement as unknown as typeof dom.Element;
