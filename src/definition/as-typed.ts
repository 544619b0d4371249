/**
 * People type `(?<title>…)` and `?a=1&b=2` into XML, which forbids a raw `<` or `&`. Where that can mean only one
 * thing, the character is swapped for a stand-in of the same length, so that the parsers accept it and offsets hold.
 */

const LESS_THAN = "\ufdd0";
const AMPERSAND = "\ufdd1";
const BRACKET = "\ufdd2";
const MEANT: Record<string, string> = { [LESS_THAN]: "<", [AMPERSAND]: "&", [BRACKET]: "]" };

const REFERENCE = /&#?\w+;/;
const VALUE = /"[^"]*"|'[^']*'/g;
/** Its groups are numbered, since named ones would cost an object for each tag. */
const TOKEN = new RegExp(
  [
    String.raw`(<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$))`,
    String.raw`<(regex|like|start|end)>(?!\s*<!(?:\[CDATA\[|--))([\s\S]{0,100000}?)</\2>`,
    String.raw`(<[\w:-]+(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'))+\s*/?>)`,
    "&",
  ].join("|"),
  "g",
);

export function maskAsTyped(xml: string): string {
  return xml.replace(TOKEN, (token, kept?: string, name?: string, body?: string, tag?: string, at: number = 0) => {
    // XML also forbids "--" in a comment, which is what commenting out start="^---" gives.
    if (kept)
      return kept.replace(/^(<!--)([\s\S]*)(-->)$/, (_, open, text, close) => open + text.replaceAll("-", " ") + close);
    if (name) return `<${name}>${maskValue(body ?? "").replaceAll("]]>", `]${BRACKET}>`)}</${name}>`;
    if (tag) return /.<|&/s.test(tag) ? tag.replace(VALUE, maskValue) : tag;
    return /^&#?\w+;/.test(xml.slice(at, at + 40)) ? token : AMPERSAND;
  });
}

function maskValue(value: string): string {
  return value.replaceAll("<", LESS_THAN).replace(/&(?!#?\w+;)/g, AMPERSAND);
}

export function unmask(value: string): string {
  return value.replace(/[\ufdd0-\ufdd2]/g, (standIn) => MEANT[standIn] ?? standIn);
}

/** In `<a href="?a&amp;b">`, typed raw, `&amp;` may be meant as XML's escape or as the page's own text. */
export function isAmbiguous(masked: string): boolean {
  return masked.includes(LESS_THAN) && REFERENCE.test(masked);
}
