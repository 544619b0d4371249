/** The text that a page is there for: an article, a thread's posts, a product's description. */
import { wordsOf } from "../../html/text.ts";
import type { ChildNode } from "../../html/tree.ts";
import type { Layout } from "../../layout/layout.ts";
import { type Byline, bylineOf } from "./byline.ts";
import { chooseLines } from "./choose.ts";
import { copyLines } from "./copy.ts";
import { readText } from "./features.ts";
import weights from "./weights.json" with { type: "json" };

interface MainText extends Byline {
  /** A copy, whose URLs and pictures are still as the page writes them. */
  nodes: ChildNode[];
  /** A line for each paragraph. It is empty if the page shows no text. */
  text: string;
}

/** `title` is shown apart from the text, so a first line that only repeats it is left out. */
export function mainTextOf(layout: Layout, title = ""): MainText {
  const page = readText(layout);
  const lines = chooseLines(page, weights);
  const byline = bylineOf(page, lines);
  if (lines.length > 1 && wordsOf(lines[0]?.text ?? "") === wordsOf(title)) lines.shift();
  return { nodes: copyLines(page, lines), text: lines.map(({ text }) => text).join("\n"), ...byline };
}
