import { parsePage } from "../../html/parse.ts";
import { foldSpaces } from "../../html/text.ts";
import { type AnyNode, BLOCKS, closest, type Element, isTag, isText, SILENT } from "../../html/tree.ts";
import type { Mailbox } from "./addressees.ts";
import { forwardedLength } from "./forward-end.ts";
import { type ForwardHeader, findForwardHeader } from "./forward-header.ts";

/** A body, split at the header of the message that it forwards. */
export interface Forwarded {
  header: ForwardHeader;
  /** What the forwarder wrote above it. */
  note: string;
  body: string;
}

const noteAbove = (lines: string[], { start }: ForwardHeader) =>
  lines
    .slice(0, start)
    .filter((line) => !/^(?:--|_+$|.{0,50}:$|$)/.test(line.replace(/^[>\s]+/, "").trim()))
    .join(" ");

export function splitText(text: string, forwarder: Mailbox): Forwarded | undefined {
  const lines = text.split("\n");
  const header = findForwardHeader(lines);
  if (!header) return undefined;
  let body = lines.slice(header.end);
  if (lines[header.start]?.startsWith(">")) {
    const unquoted = body.findIndex((line) => line.trim() && !line.startsWith(">"));
    body = body.slice(0, unquoted < 0 ? undefined : unquoted).map((line) => line.replace(/^> ?/, ""));
  }
  body = body.slice(0, forwardedLength(body, forwarder));
  return { header, note: noteAbove(lines, header), body: body.join("\n").replace(/^\n+/, "") };
}

export function splitHtml(html: string, forwarder: Mailbox): Forwarded | undefined {
  const lines = visibleLines(parsePage(html, true));
  const texts = lines.map(({ text }) => foldSpaces(text));
  const header = findForwardHeader(texts);
  const last = header && lines[header.end - 1]?.last;
  if (!header || !last) return undefined;

  // Some programs quote header and message together, others each by itself. What follows the quote is the forwarder's.
  const below = lines.slice(header.end);
  const first = below.find((line) => line.last)?.last;
  const holdsBody = (quote: Element) => first !== undefined && closest(first, (above) => above === quote) !== undefined;
  const shared = closest(last, (above) => isQuote(above) && holdsBody(above));
  const own = first && closest(last, isQuote) && !shared ? outermostQuote(first) : undefined;
  const start = own?.sourceCodeLocation?.startTag?.endOffset ?? last.sourceCodeLocation?.endOffset;
  const closed = (shared ?? own)?.sourceCodeLocation?.endTag?.startOffset ?? html.length;
  const outside = below.findIndex((line) => line.start !== undefined && line.start >= closed);
  const inside = outside < 0 ? below : below.slice(0, outside);
  const length = forwardedLength(texts.slice(header.end, header.end + inside.length), forwarder);
  const end = inside.slice(length).find((line) => line.last)?.start ?? closed;
  const body = html.slice(start, end).replace(/^(?:\s|&gt;|<\/\w+>|<br\b[^<>]*>){0,200}/i, "");
  return { header, note: noteAbove(texts, header), body };
}

function isQuote({ name, attribs }: Element): boolean {
  return name === "blockquote" || /quote|forward-container/.test(attribs.class ?? "");
}

function outermostQuote(node: AnyNode): Element | undefined {
  const quote = closest(node, isQuote);
  return (quote?.parent && outermostQuote(quote.parent)) ?? quote;
}

interface VisibleLine {
  text: string;
  /** Where its text begins in the source. */
  start?: number;
  /** Its last text node. */
  last?: AnyNode;
}

/** The lines of text as a reader sees them. A table's row is one line. */
function visibleLines(root: AnyNode): VisibleLine[] {
  const lines: VisibleLine[] = [{ text: "" }];
  const visit = (node: AnyNode) => {
    const line = lines.at(-1) ?? { text: "" };
    if (isText(node)) {
      line.text += node.data;
      if (!node.data.trim()) return;
      line.start ??= node.sourceCodeLocation?.startOffset;
      line.last = node;
    } else if (isTag(node) && node.name === "br") lines.push({ text: "" });
    else if ("children" in node && !(isTag(node) && SILENT.has(node.name))) {
      const breaks = isTag(node) && BLOCKS.has(node.name) && !/^t[dh]$/.test(node.name);
      if (breaks && line.last) lines.push({ text: "" });
      for (const child of node.children) visit(child);
      if (breaks && lines.at(-1)?.last) lines.push({ text: "" });
    }
  };
  visit(root);
  return lines;
}
