/** Formulas as text that means the same, since most readers strip MathML and run one half together as "12". */
import { isHidden } from "./styles.ts";
import { type AnyNode, childElements, type Element, firstElement, isTag, isText, Text } from "./tree.ts";

/** XHTML may give MathML a prefix. */
const kindOf = ({ name }: Element) => name.slice(name.indexOf(":") + 1);

export const isMath = ({ name }: Element) => name === "math" || name.endsWith(":math");

export const TEX = "math/tex";

/** MathJax 2 keeps a formula's source in a script, after what it draws of it. A description keeps it in an object. */
const isTex = ({ name, attribs }: Element) =>
  (name === "script" || name === "object") && !!attribs.type?.startsWith(TEX);

const formulas = new WeakMap<Element, Text>();

/** The text that stands for the element, if it is a formula. It is the same node each time. */
export function formulaOf(element: Element): Text | undefined {
  if (!isMath(element) && !isTex(element)) return undefined;
  if (element.name === "script" && holdsMath(beside(element, "prev"))) return undefined;
  let formula = formulas.get(element);
  if (!formula) {
    const { alttext, title } = element.attribs;
    const text = (isMath(element) ? linear(element) : wordsIn(element)) || alttext || title || "";
    formula = new Text(text.replace(/\s+/g, " ").trim());
    formula.parent = element;
    formulas.set(element, formula);
  }
  return formula;
}

/** Whether the element only shows once more a formula that stands beside it, as KaTeX's and MathJax's drawings do. */
export function isFormulaTwin(element: Element): boolean {
  const { attribs, parent } = element;
  if (attribs.class?.includes("MathJax") && !holdsMath(element)) {
    const next = beside(element, "next");
    return [next, next && beside(next, "next")].some((each) => each && isTex(each));
  }
  if (attribs["aria-hidden"] !== "true" || !parent || parent.children.length > 5) return false;
  const [other, third] = parent.children.filter((node) => node !== element && !isSpace(node));
  return !third && !!other && isTag(other) && !isHidden(other) && wrapsMath(other);
}

/** Whether the element is a formula and nothing else. */
export function wrapsMath(element: Element): boolean {
  if (isMath(element)) return true;
  const [only, other] = element.children.filter((node) => !isSpace(node));
  return !other && !!only && isTag(only) && isMath(only);
}

const isSpace = (node: AnyNode) => !isTag(node) && !(isText(node) && node.data.trim());
const holdsMath = (element: Element | undefined) => !!element && !!firstElement([element], isMath);

function beside(element: Element, side: "prev" | "next"): Element | undefined {
  let at = element[side];
  while (at && isSpace(at)) at = at[side];
  return at && isTag(at) ? at : undefined;
}

function wordsIn(node: AnyNode): string {
  return isText(node) ? node.data : isTag(node) ? node.children.map(wordsIn).join("") : "";
}

/** The marks that stand over a letter, as combining characters. */
const ACCENTS = new Map(
  Object.entries({
    "^ˆ": "\u0302",
    "~˜": "\u0303",
    "¯‾ˉ―_": "\u0304",
    "˙.": "\u0307",
    "¨": "\u0308",
    "→\u20d7": "\u20d7",
  }).flatMap(([marks, combining]) => [...marks].map((mark) => [mark, combining] as const)),
);

function linear(node: AnyNode): string {
  if (!isTag(node)) return wordsIn(node).trim();
  const { attribs } = node;
  const kind = kindOf(node);
  // The invisible operators are application, times, comma and plus.
  if (kind === "mo")
    return wordsIn(node)
      .trim()
      .replace(/[\u2061\u2062]/, "")
      .replace("\u2063", ",")
      .replace("\u2064", "+");
  if (kind === "mtext") return wordsIn(node);
  if (kind === "ms") return `"${wordsIn(node)}"`;
  if (/^(?:annotation(?:-xml)?|mphantom|script|style)$/.test(kind)) return "";
  const children = node.children.filter((child) => !isSpace(child));
  const parts = children.map(linear);
  const [first = "", second = "", third = ""] = parts;
  switch (kind) {
    case "mspace":
      return ` ${row(children, parts)}`;
    case "mfrac":
      return /^0[a-z]*$/.test(attribs.linethickness ?? "") ? `${first}; ${second}` : `${term(first)}/${term(second)}`;
    case "msqrt":
      return `√${term(row(children, parts))}`;
    case "mroot":
      return `${term(first)}^(1/${term(second)})`;
    case "mover":
      return ACCENTS.has(second) && first.length === 1 ? first + ACCENTS.get(second) : scripted(first, "", second);
    case "msup":
      return scripted(first, "", second);
    case "msub":
    case "munder":
      return scripted(first, second, "");
    case "msubsup":
    case "munderover":
      return scripted(first, second, third);
    case "mmultiscripts": {
      const at = children.findIndex((child) => isTag(child) && kindOf(child) === "mprescripts");
      const pairs = (some: string[]) => some.map((part, index) => part && "_^"[index % 2] + term(part)).join("");
      return at < 0
        ? term(first) + pairs(parts.slice(1))
        : `${pairs(parts.slice(at + 1))} ${term(first)}${pairs(parts.slice(1, at))}`;
    }
    case "mfenced": {
      const marks = [...(attribs.separators ?? ",").replace(/\s/g, "")];
      const inner = parts.map((part, at) => (at > 0 ? (marks[at - 1] ?? marks.at(-1) ?? "") : "") + part);
      return `${attribs.open ?? "("}${inner.join("")}${attribs.close ?? ")"}`;
    }
    case "mtable":
      return parts.join("; ");
    case "mtr":
    case "mlabeledtr":
      // Aligned equations are cut into cells at their signs.
      return parts
        .filter(Boolean)
        .reduce((line, cell) => line + (!line || /^[=<>≤≥≈]/.test(cell) ? "" : ", ") + cell, "");
    case "semantics":
      return first || wordsIn(childElements(node).find((child) => kindOf(child) === "annotation") ?? new Text(""));
    case "maction":
      return first;
    case "apply": {
      const [operator] = childElements(node);
      return `${first || (operator ? kindOf(operator) : "")}(${parts.slice(1).join(", ")})`;
    }
    default:
      return row(children, parts);
  }
}

/** What would change its meaning beside a neighbour is bracketed or spaced: "2(1/2)", "x^2 y", "sin x". */
function row(children: readonly AnyNode[], parts: readonly string[]): string {
  const shown = children.flatMap((child, at) => (parts[at] ? { kind: leadingKind(child), text: parts[at] } : []));
  let line = "";
  for (const [at, { kind, text }] of shown.entries()) {
    const [before, after] = [shown[at - 1], shown[at + 1]];
    const touches =
      (before && !/[-−+=<>≤≥≈≠±,;([{\s]$/.test(before.text)) || /^[^-−+=<>≤≥≈≠±,;.)\]}\s]/.test(after?.text ?? "");
    const own = kind === "mfrac" && touches ? `(${text})` : text;
    const isWord = (part = { kind: "", text: "" }) => /^m[io]$/.test(part.kind) && /^\p{L}{2}/u.test(part.text);
    const isOpenEnded = /[_^√][^\s_^√()]*$/.test(before?.text.slice(-40) ?? "") || isWord(before);
    const isParted = isOpenEnded || isWord(shown[at]) || (/\d$/.test(before?.text ?? "") && /^\d/.test(own));
    line += isParted && /[\p{L}\p{N}∞]$/u.test(line.slice(-2)) && /^[\p{L}\p{N}√]/u.test(own) ? ` ${own}` : own;
  }
  return line;
}

/** The kind of a node, seen through the groups that hold nothing else. */
function leadingKind(node: AnyNode): string {
  if (!isTag(node)) return "";
  const [only, other] = childElements(node);
  return only && !other && /^m(?:row|style|padded)$/.test(kindOf(node)) ? leadingKind(only) : kindOf(node);
}

function scripted(base: string, below: string, above: string): string {
  const raised = /^[′″‴'°*†]+$/.test(above) ? above : above && `^${term(above)}`;
  return `${/^\p{L}{3,}$/u.test(base) ? base : term(base)}${below && `_${term(below)}`}${raised}`;
}

/** In brackets, unless it is one number or sign, or has its own. */
function term(text: string): string {
  return /^(?:\d+(?:[.,]\d+)?|.\p{M}*|\([^()]*\)|\[[^[\]]*\]|)$/u.test(text) ? text : `(${text})`;
}
