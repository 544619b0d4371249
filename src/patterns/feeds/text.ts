/** Whether what a feed says is text or HTML. Atom tells; RSS leaves it to be guessed. */
import { decodeHTMLStrict } from "entities/decode";
import { parseFragment } from "../../html/parse.ts";
import { foldSpaces, textOf } from "../../html/text.ts";
import { element, VOIDS } from "../../html/tree.ts";
import { looksLikeHtml } from "../page.ts";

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

/** Atom's titles are text unless they say otherwise, though some generators escape them twice. */
export function atomLineOf(prose: Prose | undefined): string | undefined {
  return lineOf(prose?.type ? prose : { value: decodeHTMLStrict(prose?.value ?? ""), type: "text" });
}

/** A tag is markup if it is closed, has attributes or breaks a line. Any other is spoken of, as in "Vec<T>". */
function withMentionsEscaped(html: string): string {
  const closed = new Set(html.toLowerCase().match(/(?<=<\/)[a-z][\w:-]*(?=>)/g));
  return html.replace(/<(?:\/?([a-z][\w:-]*)([^<>]*)>)?/gi, (tag, name = "", rest = "", at: number) => {
    const isBreak = /^br$/i.test(name) && /\S/.test(`${html[at - 1] ?? ""}${html[at + tag.length] ?? ""}`);
    const isMarkup = closed.has(name.toLowerCase()) || /^\s+[\w-]+=|^\s*\/$/.test(rest) || isBreak;
    return isMarkup ? tag : `&lt;${tag.slice(1)}`;
  });
}
