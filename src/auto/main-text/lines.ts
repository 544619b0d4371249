/** A page's text, cut where a reader sees it break. Each line is kept or left as a whole. */
import { standInFor } from "../../html/embeds.ts";
import { formulaOf, isFormulaTwin, wrapsMath } from "../../html/formula.ts";
import { isHidden } from "../../html/styles.ts";
import { foldSpaces, textOf } from "../../html/text.ts";
import {
  BLOCKS,
  type ChildNode,
  type Element,
  elementsIn,
  firstElement,
  isTag,
  isText,
  names,
  SILENT,
} from "../../html/tree.ts";
import { type Block, type Layout, lengthOf } from "../../layout/layout.ts";

export interface Line {
  /** The innermost block that holds all of its text. */
  block: Block;
  /** Its texts, pictures and line breaks. */
  nodes: ChildNode[];
  text: string;
  /** Lengths, in characters. */
  length: number;
  linkLength: number;
}

const MEDIA = names("img video audio iframe");
const isMedia = (element: Element) => MEDIA.has(element.name) || !!standInFor(element);
/** A formula is often there twice: drawn for the eye, and as MathML for screen readers. */
const isSecondFormula = (element: Element) => isFormulaTwin(element) || (isHidden(element) && wrapsMath(element));
const isOption = ({ name }: Element) => name === "option";
/** The cells of a row make no sense apart, but a row that is longer than this lays out the page. */
const MOST_IN_ROW = 600;

const BUTTON = /\b(?:button|btn)\b/;

/** A button that is longer, or a heading, opens a fold of the text and is its title. */
function isControl({ element, text, images, dates, heading, parent }: Block): boolean {
  // A link that looks like a button may be the text's own download, but beside a date it acts on a post.
  const isButton =
    element.name === "button" ||
    (element.name === "a" &&
      BUTTON.test(`${element.attribs.class} ${element.attribs.role}`) &&
      !dates &&
      !!parent?.dates &&
      parent.children.slice(0, 8).some((sibling) => sibling.dates > 0 && !BLOCKS.has(sibling.element.name)));
  return isButton && text < 25 && !images && !heading && parent?.heading !== parent;
}

const STRUCK = names("s del strike");

/**
 * In document order. A picture that stands alone is a line with no text. For comparing, the text of lines is `exact`: it
 * has buttons and choices, a bar between cells, and tildes around what is struck out.
 */
export function linesOf({ root }: Layout, exact = false): Line[] {
  const lines: Line[] = [];
  let open: Line | undefined;

  function add(node: ChildNode, block: Block, text: string, inLink: boolean): void {
    const length = lengthOf(text);
    if (!open && isText(node) && !length) return;
    if (!open) {
      open = { block, nodes: [], text: "", length: 0, linkLength: 0 };
      lines.push(open);
    }
    if (length && !open.length) open.block = block;
    while (length && open.block.parent && block.start >= open.block.end) open.block = open.block.parent;
    if (length && block.start < open.block.start) open.block = block;
    open.nodes.push(node);
    open.text += text;
    open.length += length;
    if (inLink) open.linkLength += length;
  }

  function visit(block: Block, inLink: boolean, inWhole: boolean): void {
    const { name, children } = block.element;
    const breaks = BLOCKS.has(name) || block.hidden !== (block.parent?.hidden ?? false);
    const part = () => {
      if (breaks && !inWhole) open = undefined;
      else if (breaks && open) open.text += " ";
    };
    const isWhole = inWhole || name === "pre" || (name === "tr" && block.text < MOST_IN_ROW);
    part();
    let next = 0;
    let cells = 0;
    const isStruck = exact && STRUCK.has(name);
    if (isStruck) add(block.element, block, "~", inLink);
    for (const node of children) {
      if (exact && isWhole && name === "tr" && isTag(node) && cells++ > 0) add(node, block, " | ", inLink);
      const child = block.children[next]?.element === node ? block.children[next++] : undefined;
      const formula = isTag(node) ? formulaOf(node) : undefined;
      if (isText(node)) add(node, block, node.data, inLink);
      else if (!isTag(node) || isSecondFormula(node)) continue;
      else if (formula) add(node, block, formula.data, inLink);
      else if (isMedia(node)) add(node, block, "", inLink);
      else if (child && !exact && isControl(child)) continue;
      else if (exact && node.name === "select")
        add(
          node,
          block,
          ` ${elementsIn([node], isOption)
            .map((each) => textOf([each]))
            .join(", ")}`,
          inLink,
        );
      else if (child) visit(child, inLink || (node.name === "a" && "href" in node.attribs), isWhole);
      else if (SILENT.has(node.name)) continue;
      // The layout has no block for what shows no text: a player in its frame, or a space between two words of code.
      else if (firstElement([node], isMedia)) add(node, block, "", inLink);
      else if (open && (isWhole || !BLOCKS.has(node.name)))
        add(node, block, node.name === "br" || node.children.length > 0 ? " " : "", inLink);
      else open = undefined;
    }
    if (isStruck) add(block.element, block, "~", inLink);
    part();
  }

  visit(root, false, false);
  for (const line of lines) line.text = foldSpaces(line.text);
  return lines;
}
