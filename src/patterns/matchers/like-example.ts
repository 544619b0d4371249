import { parseAsWritten, withEndTags } from "../../html/parse.ts";
import { type ChildNode, isTag, isText } from "../../html/tree.ts";
import { compileTemplate, type Template } from "./like-text.ts";

/** An element of an example. */
export interface Shape {
  name: string;
  classes: string[];
  attributes: [name: string, value: Template | undefined][];
  content: Content;
}

/** Elements in order, and the texts before each of them and after the last. */
export interface Content {
  shapes: Shape[];
  texts: (Template | undefined)[];
}

export function compileExample(example: string): Content {
  return contentOf(parseAsWritten(withEndTags(example)), true);
}

function contentOf(nodes: readonly ChildNode[], isTop: boolean): Content {
  const texts = [""];
  const shapes: Shape[] = [];
  for (const node of nodes) {
    if (isText(node)) texts[shapes.length] += node.data;
    if (!isTag(node)) continue;
    const { class: classList = "", ...others } = node.attribs;
    const attributes = Object.entries(classList.includes("$") ? node.attribs : others);
    shapes.push({
      name: node.name,
      classes: classList.includes("$") ? [] : classList.split(/\s+/).filter(Boolean),
      attributes: attributes.map(([name, value]) => [name, value.trim() ? compileTemplate(value) : undefined]),
      content: contentOf(node.children, false),
    });
    texts.push("");
  }
  return { shapes, texts: texts.map((text) => (text.trim() ? compileTemplate(text, isTop) : undefined)) };
}
