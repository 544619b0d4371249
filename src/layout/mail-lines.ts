/** A mail's lines. What it hides is left out, and what it cannot play is named. */

import { sizesOf, standInFor } from "../html/embeds.ts";
import { isHiddenInMail, type StyleOf } from "../html/styles.ts";
import { replaceUrls, withScheme } from "../html/text-links.ts";
import { type AnyNode, BLOCKS, type Element, firstElement, SILENT } from "../html/tree.ts";
import { isDataTableInMail } from "./data-table.ts";
import { type Anchor, isHeadingLine, type Line } from "./line.ts";
import { type Context, type Draft, readLines } from "./read-lines.ts";

/** Padding for previews. Joiners stay between letters and emoji, where they change what is shown. */
const PADDING =
  /[\u00ad\u200b\u2060\ufeff\u180e]|(?!\s)\p{Cc}|\u034f|(?<![^\s\p{ASCII}])[\u200c\u200d]+|[\u200c\u200d](?![^\s\p{ASCII}])/gu;
/** A bullet or a number that has a cell to itself. */
const LONE_MARK = /^(?:[•·▪‣◦●■►→*–-]|\d{1,2}\.)$/;

/** The `chosen` node counts even if it is hidden. */
export function mailLines(nodes: readonly AnyNode[], styleOf: StyleOf, chosen?: AnyNode): Line[] {
  const lines = readLines(nodes, {
    isDataTable: isDataTableInMail,
    styleOf,
    isLeftOut: (element, style) => element !== chosen && isHiddenInMail(element, style),
    isBlock: ({ name }, { display }) =>
      display === "block" || (BLOCKS.has(name) && (display !== "inline" || name !== "div")),
    addText,
    addInstead(draft, context, element) {
      const standIn = standInOf(element);
      if (!standIn) return false;
      draft.endLine(2, context.depth);
      addText(draft, { ...context, link: standIn.link ?? context.link }, standIn.label);
      draft.endLine(2, context.depth);
      return true;
    },
  });
  return joinLoneMarks(lines);
}

function addText(draft: Draft, context: Context, data: string): void {
  const visible = data.replace(PADDING, "");
  const text = context.tag === "pre" ? visible : visible.replace(/[\s\u2800]+/g, " ");
  // Odd pieces are the URLs that are written out, which become links so that they are judged as links are.
  const pieces =
    context.link || context.marks.includes("code") ? [text] : replaceUrls(text, (url) => `\0${url}\0`).split("\0");
  for (const [at, piece] of pieces.entries())
    draft.add(at % 2 ? { ...context, link: { href: withScheme(piece) } } : context, piece);
}

function joinLoneMarks(lines: readonly Line[]): Line[] {
  const joined: Line[] = [];
  for (const line of lines) {
    const above = joined.at(-1);
    const mark = above?.runs.length === 1 && !above.path.length ? above.runs[0] : undefined;
    if (above && mark && line.runs.length > 0 && LONE_MARK.test(mark.text.trim())) {
      above.runs = [{ ...mark, text: `${mark.text.trim()} ` }, ...line.runs];
      if (above.tag === "p" && isHeadingLine(line)) above.tag = line.tag;
    } else joined.push(line);
  }
  return joined;
}

const SMALLEST_PLAYER = 100;
const PLAYERS: Record<string, string> = { video: "Video", audio: "Audio" };

/** The words for a drawing or a player. They are never its URL, which privacy may have to take away. */
function standInOf(element: Element): { label: string; link?: Anchor } | undefined {
  const standIn = standInFor(element);
  if (!standIn) return undefined;
  const { title, href } = standIn;
  const { name, children } = element;
  // Few mail programs play anything, so senders put a linked picture inside.
  if (!SILENT.has(name) && firstElement(children, (child) => child.name === "a" || child.name === "img"))
    return undefined;
  // A frame that does not show itself to be a player may be there to count who opens the mail.
  const sizes = sizesOf(element);
  const isPlayer = name in PLAYERS || (sizes.length > 0 && Math.min(...sizes) >= SMALLEST_PLAYER);
  if (href && isPlayer) return { label: title ?? PLAYERS[name] ?? "Embedded content", link: { href } };
  return title ? { label: title } : undefined;
}
