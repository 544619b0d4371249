import { escapeAttribute, escapeText } from "./escape.ts";

/** The URLs that `[n]` stands for. */
export type Footnotes = ReadonlyMap<string, string>;

const FOOTNOTE = /^[ \t]*(?:\[(\d{1,4})\]:?|(\d{1,4})\.)[ \t]*<?((?:https?:\/\/|mailto:)[^\s<>]+)>?[ \t]*$/;
const URL_IN_TEXT = /\b(?:https?:\/\/|mailto:|www\.(?=[\w-]+\.))[^\s<>"]+/gi;
const LINK_IN_TEXT = new RegExp(
  String.raw`\[([^[\]\n]{1,300})\]\((https?://(?:[^\s()]|\([^\s()]{0,200}\)){1,4000})\)|\[(\d{1,4})\]|<?(${URL_IN_TEXT.source})>?`,
  "gi",
);

/** The number and URL, if the line defines a footnote. */
export function footnoteIn(line: string): [string, string] | undefined {
  const [, bracketed, dotted = "", url] = FOOTNOTE.exec(line) ?? [];
  return url ? [bracketed ?? dotted, url] : undefined;
}

/** Splits off the punctuation that follows a URL in a sentence. A bracket that the URL opened stays. */
function splitTail(found: string): [url: string, tail: string] {
  let unclosed = found.split(/[([]/).length - found.split(/[)\]]/).length;
  let end = found.length;
  for (; end > 0; end--) {
    const last = found.charAt(end - 1);
    if (")]".includes(last) ? unclosed++ >= 0 : !".,;:!?'*’”»".includes(last)) break;
  }
  return [found.slice(0, end), found.slice(end)];
}

export const withScheme = (url: string) => (/^www\./i.test(url) ? `https://${url}` : url);

/** Replaces each URL that is written out in the text. */
export function replaceUrls(text: string, replace: (url: string) => string): string {
  return text.replace(URL_IN_TEXT, (found) => {
    const [url, tail] = splitTail(found);
    return replace(url) + tail;
  });
}

/** The text as HTML, with links for its URLs, `[n]` footnotes and `[label](URL)` pairs. */
export function linkText(text: string, footnotes?: Footnotes): string {
  const anchor = (url: string, label: string) => `<a href="${escapeAttribute(url)}">${escapeText(label)}</a>`;
  let html = "";
  let done = 0;
  for (const match of text.matchAll(LINK_IN_TEXT)) {
    const [found, label = "", labelled, number, bare] = match;
    const noted = number && footnotes?.get(number);
    html += escapeText(text.slice(done, match.index));
    done = match.index + found.length;
    if (labelled) html += anchor(labelled, label);
    else if (noted) html += anchor(noted, found);
    else if (!bare) html += escapeText(found);
    else if (found.length === bare.length + 2) html += anchor(withScheme(bare), bare);
    else {
      const [url, tail] = splitTail(bare);
      const [before = "", after = ""] = found.split(bare);
      html += escapeText(before) + anchor(withScheme(url), url) + escapeText(tail + after);
    }
  }
  return html + escapeText(text.slice(done));
}
