/** Whether what a feed says is text or HTML. Atom tells; RSS leaves it to be guessed. */
import { decodeHTMLStrict } from "entities/decode";
import { parseFragment, withEndTags } from "../../html/parse.ts";
import { foldSpaces, textOf } from "../../html/text.ts";
import { element } from "../../html/tree.ts";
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

/** A tag is markup if it is one of a pair, has attributes or breaks a line. Any other is spoken of, as in "Vec<T>". */
function withMentionsEscaped(html: string): string {
  const lower = html.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  return html.replace(/<(?:(\/?)([a-z][\w:-]*)([^<>]*)>)?/gi, (tag, slash, written = "", rest = "", at: number) => {
    const name = written.toLowerCase();
    const isPaired = slash ? lower.lastIndexOf(`<${name}`, at) >= 0 : name && lower.includes(`</${name}>`, at);
    const isBreak = name === "br" && /\S/.test(`${html[at - 1] ?? ""}${html[at + tag.length] ?? ""}`);
    return isPaired || isBreak || /^\s+[\w-]+=|^\s*\/$/.test(rest) ? tag : `&lt;${tag.slice(1)}`;
  });
}
