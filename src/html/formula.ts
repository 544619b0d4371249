/** Formulas as text that means the same, since most readers strip MathML and run one half together as "12". */
import { isHidden } from "./styles.ts";
import { type AnyNode, type Element, firstElement, isSpace, isTag, isText, neighbour, Text } from "./tree.ts";

export const isMath = ({ name }: Element) => name === "math" || name.endsWith(":math");

export const TEX = "math/tex";

/** MathJax 2 keeps a formula's source in a script, after what it draws of it. A description keeps it in an object. */
const isTex = ({ name, attribs }: Element) =>
  (name === "script" || name === "object") && !!attribs.type?.startsWith(TEX);

const formulas = new WeakMap<Element, Text>();

/** The text that stands for the element, if it is a formula. It is the same node each time. */
export function formulaOf(element: Element): Text | undefined {
  if (!isMath(element) && !isTex(element)) return undefined;
  if (element.name === "script" && holdsMath(neighbour(element, "prev"))) return undefined;
  let formula = formulas.get(element);
  if (!formula) {
    const { alttext, title } = element.attribs;
    const text = (isMath(element) && linear(element)) || alttext || rawText(element) || title || "";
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
    const next = neighbour(element, "next");
    return [next, next && neighbour(next, "next")].some((each) => each && isTex(each));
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

const holdsMath = (element: Element | undefined) => !!element && !!firstElement([element], isMath);

function rawText(node: AnyNode): string {
  return isText(node) ? node.data : isTag(node) ? node.children.map(rawText).join("") : "";
}

/** The invisible operators are application, times, comma and plus. */
const INVISIBLE: Partial<Record<string, string>> = { "\u2061": "", "\u2062": "", "\u2063": ",", "\u2064": "+" };

function linear(node: AnyNode): string {
  if (!isTag(node)) return rawText(node).trim();
  const { name, attribs, children } = node;
  const parts = children.filter((child) => !isSpace(child)).map(linear);
  const [first = "", second = "", third = ""] = parts;
  // XHTML may give MathML a prefix.
  switch (name.slice(name.indexOf(":") + 1)) {
    case "annotation":
    case "annotation-xml":
    case "mphantom":
    case "script":
    case "style":
      return "";
    case "mo":
      return first.replace(/[\u2061-\u2064]/, (operator) => INVISIBLE[operator] ?? "");
    case "mtext":
      return rawText(node);
    case "mspace":
      return ` ${row(parts)}`;
    case "mfrac":
      return /^0[a-z]*$/.test(attribs.linethickness ?? "") ? `${first}; ${second}` : `${term(first)}/${term(second)}`;
    case "msqrt":
      return `√${term(row(parts))}`;
    case "mroot":
      return `${term(first)}^(1/${term(second)})`;
    case "msup":
    case "mover":
      return scripted(first, "", second);
    case "msub":
    case "munder":
    case "msubsup":
    case "munderover":
    case "mmultiscripts":
      return scripted(first, second, third);
    case "mfenced":
      return `${attribs.open ?? "("}${parts.join(attribs.separators?.trim().charAt(0) ?? ",")}${attribs.close ?? ")"}`;
    case "mtable":
      return parts.join("; ");
    case "mtr":
      // Aligned equations are cut into cells at their signs.
      return parts
        .filter(Boolean)
        .join(", ")
        .replace(/, (?=[=<>≤≥≈])/g, "");
    default:
      return row(parts);
  }
}

/** What would change its meaning beside a neighbour is bracketed or spaced: "2(1/2)", "x^2 y", "sin x". */
function row(parts: readonly string[]): string {
  const pieces = parts.filter(Boolean).map((text, at, shown) => {
    const [before = "", after = ""] = [shown[at - 1]?.slice(-40), shown[at + 1]];
    const touches = /[^-−+=<>≤≥≈≠±,;([{\s]$/.test(before) || /^[^-−+=<>≤≥≈≠±,;.)\]}\s]/.test(after);
    if (touches && /.\/./.test(text)) return term(text);
    const isOpenEnded = /[_^√][^\s_^√()]*$|\p{L}{2}$/u.test(before);
    const isParted = isOpenEnded || /^\p{L}{2}/u.test(text) || (/\d$/.test(before) && /^\d/.test(text));
    return isParted && /[\p{L}\p{N}∞]$/u.test(before) && /^[\p{L}\p{N}√]/u.test(text) ? ` ${text}` : text;
  });
  return pieces.join("");
}

function scripted(base: string, below: string, above: string): string {
  const raised = /^[′″‴'°*†]+$/.test(above) ? above : above && `^${term(above)}`;
  return `${/^\p{L}{3,}$/u.test(base) ? base : term(base)}${below && `_${term(below)}`}${raised}`;
}

/** In brackets, unless it is one number or sign, or has its own. */
function term(text: string): string {
  return /^(?:\d+(?:[.,]\d+)?|.\p{M}*|\([^()]*\)|\[[^[\]]*\]|)$/u.test(text) ? text : `(${text})`;
}
