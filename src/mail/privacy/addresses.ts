import { hash } from "node:crypto";
import { inflateSync } from "node:zlib";
import { escapeRegex } from "../../model/regex.ts";

export const REDACTED = "[hidden]";

export const ADDRESS = /[\w.+'=-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/g;

/** Only a mail to one reader is personalised. Of a long Cc list, the addresses past these count as they are written. */
const MOST_SPELLED = 12;
const SPELLINGS: Record<string, string> = {
  "@": String.raw`|[=_]|&commat;|\\u0040|=40| ?[[(]at[\])] ?| at `,
  ".": String.raw`|[_-]| ?[[(]dot[\])] ?| dot `,
  "+": "| ",
};
const INVISIBLE = "[\\u00ad\\u200b\\u200c\\u2060\\ufeff\\0]?";
/** Not `{8,}`, for which V8 keeps a stack that a few megabytes of base64 overflow. */
const ENCODED = /[\w+/%-]{8}[\w+/%-]*={0,2}/g;

/** Finds the e-mail addresses in text, however a sender has encoded them. */
export function findAddresses(recipients: readonly string[]) {
  const closest = recipients.slice(0, MOST_SPELLED);
  const others = new Set(recipients.slice(MOST_SPELLED).map((address) => address.toLowerCase()));
  const untagged = closest.map((address) => address.replace(/\+[^@]*@/, "@"));
  const written = [...closest, ...untagged].filter((address) => /^\S{1,64}@\S{1,190}$/.test(address));
  const all = [...new Set([...written, ...written.map((address) => address.toLowerCase())])];
  const spelled = new RegExp(all.map(spellings).join("|") || "(?!)", "gi");
  const encoded = new RegExp(all.flatMap(encodings).join("|") || "(?!)", "i");
  const hides = (word: string) => {
    const plain = word.replace(/%(?:25)?2B|\+/gi, "-").replace(/%(?:25)?2F|\//gi, "_");
    return encoded.test(plain) || word.split("/").some((part) => (inflated(part) ?? "").search(spelled) >= 0);
  };
  const withoutOthers = (text: string) =>
    others.size ? text.replace(ADDRESS, (found) => (others.has(found.toLowerCase()) ? REDACTED : found)) : text;
  const redact = (text: string) =>
    withoutOthers(text)
      .replace(spelled, REDACTED)
      .replace(ENCODED, (word) => (hides(word) ? REDACTED : word));
  return {
    redact,
    heldBy: (text: string) => redact(text) !== text,
    /** Keeps the length, so that the offsets in a binary file still hold. */
    overwrite: (text: string) => text.replace(spelled, (found) => found.replace(/[^\0]/g, "x")),
  };
}

/** A regex for the address with any of its characters escaped, as in a URL, in HTML or in a bounce address. */
function spellings(address: string): string {
  const spell = (character: string) => {
    const code = character.codePointAt(0) ?? 0;
    const literal = escapeRegex(character);
    const hex = code.toString(16);
    return `(?:${literal}|%(?:25){0,2}${hex}|&#0{0,5}${code};|&#x0{0,3}${hex};${SPELLINGS[character] ?? ""})`;
  };
  return [...address].map(spell).join(INVISIBLE);
}

/** The address as hex, as the hashes that advertisers match on, and as it shows at any offset of base64url. */
function encodings(address: string): string[] {
  const bytes = Buffer.from(address);
  const inBase64 = [0, 1, 2].map((skip) => {
    const whole = bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3));
    return whole.toString("base64url");
  });
  const hashes = ["md5", "sha1", "sha256"].map((algorithm) => hash(algorithm, bytes));
  return [bytes.toString("hex"), ...hashes, ...inBase64.filter(({ length }) => length >= 8)];
}

/** The text in a word that is base64 of zlib data, which is how some mailers pack a link's target and recipient. */
export function inflated(word: string): string | undefined {
  if (!/^e[AFJN][\w+-]{20}/.test(word)) return undefined;
  try {
    return inflateSync(Buffer.from(word, "base64"), { maxOutputLength: 16_384 }).toString();
  } catch {
    return undefined;
  }
}
