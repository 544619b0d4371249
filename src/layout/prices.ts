import { foldSpaces } from "../html/text.ts";
import { type AnyNode, isTag, isText, SILENT } from "../html/tree.ts";

/** The text of a price. Cents in an element of their own get a decimal mark, or `$35<sup>99</sup>` would read as 3599. */
export function priceTextOf(nodes: readonly AnyNode[]): string {
  const textsIn = (some: readonly AnyNode[]): string[] =>
    some.flatMap((node) =>
      isText(node) ? node.data : isTag(node) && !SILENT.has(node.name) ? textsIn(node.children) : [],
    );
  return foldSpaces(
    textsIn(nodes).reduce((text, piece) => {
      const whole =
        /^\s*\d\d\s*\p{Sc}?\s*$/u.test(piece) && /(?:^|[^\d.,])(\d+(?:([.,])\d{3})*)[.,]?\s*$/.exec(text.slice(-30));
      return whole
        ? `${text.replace(/[.,]?\s*$/, "")}${whole[2] === "." ? "," : "."}${piece.trimStart()}`
        : text + piece;
    }, ""),
  );
}
