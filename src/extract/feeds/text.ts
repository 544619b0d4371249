/** Whether what a feed says is text or HTML. Atom tells; RSS leaves it to be guessed. */
import { decodeHTMLStrict } from "entities/decode";
import { parseFragment } from "../../html/parse.ts";
import { foldSpaces, textOf } from "../../html/text.ts";
import { element, VOIDS } from "../../html/tree.ts";
import { looksLikeHtml } from "../../patterns/page.ts";

export interface Prose {
  value?: string;
  /** Atom's word for it, or a media type. */
  type?: string;
  xml?: { base?: string };
}

/** Atom may hold a picture or a PDF, in base64. */
export function isReadable(prose: Prose | undefined): prose is Prose {
  return Boolean(prose?.value) && /^(?:text|[^/]*$)|html|xml/i.test(prose?.type ?? "");
}

export function bodyOf({ value = "", type }: Prose): { kind: "html" | "text"; text: string } {
  const isGuessed = !type || /xml$/.test(type);
  const isHtml = /html/i.test(type ?? "") || (isGuessed && (looksLikeHtml(value) || /<a\s+href=/i.test(value)));
  return isHtml ? { kind: "html", text: withEndTags(value) } : { kind: "text", text: value };
}

/** HTML takes XML's `<iframe/>` for a start tag, which swallows all that follows. */
function withEndTags(html: string): string {
  if (!html.includes("/>")) return html;
  return html.replace(/<([a-z]\w*)((?:\s[^<>]*["'\s])?)\/>/gi, (tag, name: string, attributes: string) =>
    VOIDS.has(name.toLowerCase()) ? tag : `<${name}${attributes}></${name}>`,
  );
}

/** A title or the like, as plain text. */
export function lineOf({ value = "", type }: Prose = {}): string | undefined {
  if (type && !/html/i.test(type)) return foldSpaces(value) || undefined;
  const text = value.includes("<") ? textOf([element("span", parseFragment(withMentionsEscaped(value)))]) : undefined;
  return (text ?? foldSpaces(decodeHTMLStrict(value))) || undefined;
}

/** The titles of Atom and JSON Feed are text unless they say otherwise, though some generators escape them twice. */
export function atomLineOf(prose: Prose | undefined): string | undefined {
  return lineOf(prose?.type ? prose : { value: decodeHTMLStrict(prose?.value ?? ""), type: "text" });
}

const TAG = /<(?:(\/?)([a-z][\w:-]*)([^<>]*)>)?/gi;

/** A tag is markup if it is one of a pair, has attributes or breaks a line. Any other is spoken of, as in "Vec<T>". */
function withMentionsEscaped(html: string): string {
  const paired = pairedTags(html);
  return html.replace(TAG, (tag, _slash, name = "", rest = "", at: number) => {
    const isBreak = /^br$/i.test(name) && /\S/.test(`${html[at - 1] ?? ""}${html[at + tag.length] ?? ""}`);
    const isMarkup = paired.has(at) || /^\s+[\w-]+=|^\s*\/$/.test(rest) || isBreak;
    return isMarkup ? tag : `&lt;${tag.slice(1)}`;
  });
}

/** The places of the start tags that are closed, and of the end tags that close them. */
function pairedTags(html: string): Set<number> {
  const paired = new Set<number>();
  const open = new Map<string, number[]>();
  for (const { 1: slash, 2: name = "", index } of html.matchAll(TAG)) {
    const starts = open.get(name.toLowerCase()) ?? [];
    open.set(name.toLowerCase(), starts);
    if (!slash) starts.push(index);
    else if (starts.length > 0) paired.add(starts.pop() as number).add(index);
  }
  return paired;
}
