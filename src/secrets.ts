import { escapeAttribute } from "./html/escape.ts";
import type { Channel, Fields, Secrets } from "./model.ts";
import { escapeRegex } from "./regex.ts";

const FIXED = (_secret: string) => "***";

const NOTHING_TO_MASK = (text: string) => text;

/** A mask under which offsets into the text still hold. */
export const SAME_LENGTH = (secret: string) => "*".repeat(secret.length);

/** A shorter value may be an everyday word, which must survive in an item's text. */
const DISTINCTIVE = 8;

/** Masks secrets in what a source gave. A short one is masked only as the value of a URL's parameter. */
export function contentMasker(secrets: Secrets, mask = FIXED): (text: string) => string {
  return masker(secrets, (short) => `(?<=[?&;][\\w.-]{1,40}=)${short}(?![^&#\\s"<])`, mask);
}

/** Masks secrets in a log line or an error. */
export function messageMasker(secrets: Secrets): (text: string) => string {
  return masker(secrets, (short) => `(?<![\\w.])${short}(?!\\w)`);
}

function masker(secrets: Secrets, whereShort: (pattern: string) => string, mask = FIXED): (text: string) => string {
  const forms = [...new Set(Object.values(secrets).flatMap(secretParts).flatMap(spellings))];
  if (forms.length === 0) return NOTHING_TO_MASK;
  const patterns = forms
    .sort((a, b) => b.length - a.length)
    .map((form) => (form.length >= DISTINCTIVE ? escapeRegex(form) : whereShort(escapeRegex(form))));
  const pattern = new RegExp(patterns.join("|"), "g");
  return (text) => text.replace(pattern, mask);
}

/** The value, less a URL's origin, and the tokens in it: a page may echo one cookie of several. */
function secretParts(value: string): string[] {
  const rest = value.replace(/^https?:\/\/[^/?#@]*(?:[/?#]|$)/i, "");
  const tokens = rest.split(/[\s;&?,:/=@]+/).filter((token) => token.length >= (/\d/.test(token) ? DISTINCTIVE : 20));
  return [rest, ...tokens].filter(Boolean);
}

function spellings(part: string): string[] {
  const text = part.toWellFormed();
  const inUrl = [encodeURIComponent(text), encodeURI(text), new URLSearchParams({ "": text }).toString().slice(1)];
  return [part, escapeAttribute(part), ...inUrl];
}

export function maskFields<Texts extends Fields | Channel>(fields: Texts, mask: (text: string) => string): Texts {
  if (mask === NOTHING_TO_MASK) return fields;
  const masked = (value: string | string[] | undefined) =>
    Array.isArray(value) ? value.map(mask) : value && mask(value);
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, masked(value)])) as Texts;
}
