import { type ChildNode, isText, type Document as Root } from "domhandler";
import { html, Parser, Token } from "parse5";
import { adapter, type Htmlparser2TreeAdapterMap } from "parse5-htmlparser2-tree-adapter";
import { Element, Text } from "./nodes.ts";
import { LeapingTokenizer } from "./tokenizer.ts";
import { VOIDS } from "./tree.ts";

export const DEEP = 200;
const TOO_DEEP = 400;

/**
 * Parsing is quadratic in depth, and everything that walks the tree is recursive, so deep nesting is flattened.
 * It mostly comes of one tag that every item leaves open: closing that one keeps the items whole.
 */
class FlatteningParser extends Parser<Htmlparser2TreeAdapterMap> {
  override onStartTag(token: Token.TagToken): void {
    const { current, stackTop } = this.openElements;
    if (stackTop >= TOO_DEEP) for (let depth = stackTop; depth > DEEP; depth--) this.#closeCurrent(token);
    else if (stackTop >= DEEP && (current as Element).name === token.tagName) this.#closeCurrent(token);
    super.onStartTag(token);
  }

  #closeCurrent(next: Token.TagToken): void {
    if (this.openElements.stackTop < DEEP) return;
    const tagName = (this.openElements.current as Element).name.toLowerCase();
    const location = next.location && { ...next.location, endOffset: next.location.startOffset };
    this.onEndTag({
      ...next,
      type: Token.TokenType.END_TAG,
      tagName,
      tagID: html.getTagID(tagName),
      attrs: [],
      selfClosing: false,
      location,
    });
  }
}

/** Has no inherited keys, like the adapter's own objects, but is far quicker to make and to read. */
const NO_KEYS = Object.create(null);

const treeAdapter: typeof adapter = {
  ...adapter,
  createElement(name, namespace, attributes) {
    const attribs = Object.create(NO_KEYS);
    for (const attribute of attributes) attribs[attribute.name] = attribute.value;
    const element = new Element(name, attribs, []);
    element.namespace = namespace;
    return element;
  },
  // The adapter's own reads the index -1 of an empty list, which takes V8's slowest path.
  appendChild(parent, node) {
    const last = parent.children.at(-1);
    if (last) {
      last.next = node;
      node.prev = last;
    }
    parent.children.push(node);
    node.parent = parent;
  },
  insertText(parent, text) {
    const last = parent.children.at(-1);
    if (last && isText(last)) last.data += text;
    else treeAdapter.appendChild(parent, new Text(text));
  },
  adoptAttributes({ attribs }, attributes) {
    for (const { name, value } of attributes) attribs[name] ??= value;
  },
};

// With scripting off, the images in <noscript> are elements.
const options = { treeAdapter, scriptingEnabled: false };

function feed(parser: Parser<Htmlparser2TreeAdapterMap>, written: string): void {
  // The standard does this to line ends too, but it would shift the places that are recorded.
  const source = parser.options.sourceCodeLocationInfo ? written : written.replace(/\r\n?/g, "\n");
  if (!source.includes("\r") && !source.includes("\0")) parser.tokenizer = new LeapingTokenizer(parser.options, parser);
  parser.tokenizer.write(source, true);
}

/** A page as a browser parses it. `located` records each node's place in the source, which is slower. */
export function parsePage(source: string, located = false): Root {
  const parser = new FlatteningParser({ ...options, sourceCodeLocationInfo: located });
  feed(parser, source);
  return parser.document;
}

/** A piece of HTML, which may begin anywhere in a table. */
export function parseFragment(source: string): ChildNode[] {
  return parseAsWritten(reopenTable(source) + source);
}

/** A piece of HTML, with nothing put around it: `<tr>…</tr>` gives a row. */
export function parseAsWritten(source: string, located = false): ChildNode[] {
  const parser = FlatteningParser.getFragmentParser(null, { ...options, sourceCodeLocationInfo: located });
  feed(parser, source);
  return parser.getFragment().children;
}

/** HTML takes XML's `<td/>` or `<iframe/>` for a start tag, which swallows what follows. */
export function withEndTags(source: string): string {
  return source.replace(/<([a-z][\w-]*)((?:\s[^<>]*["'\s]|\s)?)\/>/gi, (tag, name: string, attributes: string) =>
    VOIDS.has(name.toLowerCase()) ? tag : `<${name}${attributes}></${name}>`,
  );
}

/** Outside a table the parser ignores cell tags, which would run the texts of two cells together. */
function reopenTable(source: string): string {
  const [, closing, name = "table"] = /<(\/?)(table|tr|td|th)[\s>]/i.exec(source) ?? [];
  if (name.toLowerCase() === "table") return "";
  return closing || !/^\s*<t/i.test(source) ? "<table><td>" : "<table>";
}
