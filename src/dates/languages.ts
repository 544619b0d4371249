import { memo } from "../base/memo.ts";

/** The languages to try when a page names none, or the wrong one. Where two give a word different meanings, the earlier wins. */
export const WIDESPREAD = `en de fr es pt it nl ru uk pl cs sk sv da nb fi tr id ro hu el bg sr hr sl ca lt lv et
  vi th hi bn ar he fa zh zh-TW ja ko`.split(/\s+/);

/** The tag in canonical form, if it names a language that `Intl` knows. */
export const knownLanguage = memo((tag: string | undefined): string | undefined => {
  const [, language, region = ""] =
    /^\s*([a-z]{2,3})\b(-[a-z]{4}\b|-[a-z]{2}\b)?/i.exec(tag?.replace("_", "-") ?? "") ?? [];
  return language && Intl.DateTimeFormat.supportedLocalesOf(language + region)[0];
});

/** The languages to expect on a page. Templates leave English dates on pages of every language. */
export function likelyLanguages(tag: string | undefined): string[] {
  const language = knownLanguage(tag);
  return language ? [language, "en"] : ["en"];
}

/** The zeros of the Arabic, Persian, Devanagari, Bengali, Thai and full-width digits all end in 0 or 6. */
const OTHER_DIGIT = /[٠-٩۰-۹०-९০-৯๐-๙０-９]/g;

/** With ASCII digits and plain spaces, and of the same length. */
export function plain(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(/[\s\u200b\u200e\u200f]/g, " ").replace(OTHER_DIGIT, (digit) => {
    const code = digit.charCodeAt(0);
    const isIndic = code >= 0x900 && code < 0xa00;
    return String((code % 16) - (isIndic ? 6 : 0));
  });
}
