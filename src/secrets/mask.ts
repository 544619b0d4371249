import { escapeAttribute } from "../html/escape.ts";
import type { Channel, Fields, Secrets } from "../model/index.ts";
import { escapeRegex } from "../model/regex.ts";
import { readAddress, type Secret } from "./address.ts";

/** What stands in a secret's place. */
export const MASK = "***";

const FIXED = (_secret: string): string => MASK;

const NOTHING_TO_MASK = (text: string) => text;

/** A mask that keeps the text's length, so that offsets into it still hold. */
export const SAME_LENGTH = (secret: string) => "*".repeat(secret.length);

/** A shorter value may be an everyday word, which must survive in an item's text. */
const DISTINCTIVE = 8;

/** Masks secrets in what a source gave. A short one is masked only as a URL's parameter, or in its place in an address. */
export function contentMasker(secrets: Secrets, mask = FIXED): (text: string) => string {
  const asParameter = (short: string) => `(?<=[?&;][\\w.-]{1,40}=)${short}(?![^&#\\s"<])`;
  return masker(secretPatterns(secrets, asParameter), mask);
}

/** Masks secrets in a log line or an error. No link has to work there, so a private address keeps only its host. */
export function messageMasker(secrets: Secrets): (text: string) => string {
  const addresses = Object.values(secrets)
    .flatMap((value) => readAddress(value)?.rest || [])
    .flatMap(spellings)
    .sort((a, b) => b.length - a.length)
    .map((rest) => `(?<=//[^/\\s]{1,300}${rest.startsWith("?") ? "/?" : "/"})${escapeRegex(rest)}(?![\\w/#%-])`);
  return masker([...addresses, ...secretPatterns(secrets, (short) => `(?<![\\w.])${short}(?!\\w)`)], FIXED);
}

function masker(patterns: string[], mask: typeof FIXED): (text: string) => string {
  if (patterns.length === 0) return NOTHING_TO_MASK;
  const pattern = new RegExp([...new Set(patterns)].join("|"), "g");
  return (text) => text.replace(pattern, mask);
}

function secretPatterns(secrets: Secrets, whereShort: (pattern: string) => string): string[] {
  return Object.values(secrets)
    .flatMap((value) => readAddress(value)?.secrets ?? secretParts(value))
    .flatMap((secret) => spellings(secret.text).map((text) => ({ ...secret, text })))
    .sort((a, b) => b.text.length - a.text.length)
    .map(({ text, after, isDoubtful }) => {
      const pattern = escapeRegex(text);
      if (text.length >= DISTINCTIVE && !isDoubtful) return pattern;
      if (!after) return whereShort(pattern);
      return `(?<=${spellings(after).map(escapeRegex).join("|")})${pattern}(?![\\w-])`;
    });
}

/** The value, less the origin of a broken URL, and the tokens in it: a page may echo one cookie of several. */
function secretParts(value: string): Secret[] {
  const rest = value.replace(/^https?:\/\/[^/?#@]*(?:[/?#]|$)/i, "");
  const tokens = rest.split(/[\s;&?,:/=@]+/).filter((token) => token.length >= (/\d/.test(token) ? DISTINCTIVE : 20));
  return [rest, ...tokens].filter(Boolean).map((text) => ({ text }));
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
