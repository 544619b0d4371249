import fc from "fast-check";
import { parse } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { expect, test } from "vitest";
import { parsePage } from "../../src/html/parse.ts";

const TAGS =
  "html head body title p b a table tr td select option pre textarea script style xmp noscript template svg foreignObject br IMG".split(
    " ",
  );
const PIECES = [
  ...TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag}`]),
  ...[
    " a=b",
    ' A="x &amp; y"',
    " c='&copy=1&lt'",
    " d",
    " viewbox=1",
    " e = f",
    "/",
    ">",
    ">",
    "/>",
    "=",
    '"',
    "'",
    "<",
    "</",
  ],
  ...[
    " ",
    "\n",
    "\r",
    "\r\n",
    "\f",
    "\u00a0",
    "word",
    "two words",
    "😀",
    "&amp;",
    "&notin",
    "&#32;",
    "&",
    "<!--",
    "-->",
    "<![CDATA[",
    "]]>",
    "<!doctype html>",
    "<?x?>",
  ],
];

function shape(node, located) {
  const { name, namespace, attribs, data, children, sourceCodeLocation: place } = node;
  return {
    name,
    namespace,
    attribs: { ...attribs },
    data,
    start: located && name ? place?.startOffset : undefined,
    children: children?.map((child) => shape(child, located)),
  };
}

test("the tree is the one that parse5 builds by itself", () => {
  const source = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
  const property = fc.property(source, fc.boolean(), (text, located) => {
    const stock = parse(text, { treeAdapter: adapter, scriptingEnabled: false, sourceCodeLocationInfo: located });
    expect(shape(parsePage(text, located), located)).toEqual(shape(stock, located));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 * Number(process.env.RUNS ?? 1) });
});
