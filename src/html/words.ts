/** Text as search compares it: words in any script, without case or accents. */

import { memo } from "../base/memo.ts";

/** Accents, Hebrew and Arabic vowel points, and what cannot be seen. The marks of other scripts tell words apart. */
const IGNORED = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]|\u0640|(?!\u200b)\p{DI}/gu;
/** Letters that Unicode does not decompose. */
const PLAIN: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
  ς: "σ",
};
const UNPLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
const isAscii = (text: string) => !/[\u0080-\uffff]/.test(text);

export function folded(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  // Else "Acme™" would become one word.
  const bare = text.replace(/[™℠]/g, " ").normalize("NFKD").toLowerCase().replace(IGNORED, "");
  return bare.replace(UNPLAIN, (letter) => PLAIN[letter] ?? letter).normalize("NFC");
}

/** These scripts put no space between words or, in Korean, before their endings. */
const SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"];
export const UNSPACED = `[${SCRIPTS.map((name) => `\\p{sc=${name}}`).join("")}ー]`;
const LETTER = "[\\p{L}\\p{N}\\p{M}]";
export const WORD = new RegExp(`([${UNSPACED}&&${LETTER}]+)|[${LETTER}--${UNSPACED}]+|\\p{So}`, "gv");

/** A word of a query, with where in a text's word it may stand. */
export interface Word {
  text: string;
  place: "whole" | "start" | "anywhere";
}

/** The text's bigrams, separated by spaces. A word occurs in unspaced text where its bigrams occur in a row. */
export function pairsOf(text: string): string {
  const characters = [...text];
  return characters.length === 1
    ? text
    : characters.slice(1).reduce((all, next, at) => `${all} ${characters[at]}${next}`, "");
}

/** The terms to index for a text. Any ASCII character but a letter or digit separates two terms. */
export function termsOf(text: string): string {
  if (isAscii(text)) return text;
  const singles = new Set<string>();
  let terms = "";
  for (const [word, unspaced] of folded(text).matchAll(WORD)) {
    // The term after the pairs keeps them from running on into the next word's.
    terms += unspaced ? ` ${pairsOf(word)} ¶` : ` ${word}`;
    if (unspaced) for (const character of word) singles.add(character);
  }
  return `${terms} ${[...singles].join(" ")}`;
}

const foldedCharacter = memo(folded);

/** Where the words stand in a short text, in order and without overlaps. */
export function spansOf(words: readonly Word[], text: string): [start: number, end: number][] {
  let plain = "";
  const origins: number[] = [];
  for (const { 0: character, index } of text.matchAll(/\P{M}\p{M}*/gu)) {
    plain += foldedCharacter(character);
    while (origins.length < plain.length) origins.push(index);
  }
  const spans: [number, number][] = [];
  for (const [start, end] of matchesIn(words, plain)) {
    const [from = 0, to = text.length] = [origins[start], origins.find((at) => at > (origins[end - 1] ?? 0))];
    const last = spans.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else spans.push([from, to]);
  }
  return spans;
}

function matchesIn(words: readonly Word[], plain: string): [number, number][] {
  const matches: [number, number][] = [];
  if (!words.some(({ text }) => plain.includes(text))) return matches;
  for (const { 0: found, index } of plain.matchAll(WORD)) {
    for (const { text, place } of words) {
      if (place === "anywhere")
        for (let at = found.indexOf(text); at >= 0; at = found.indexOf(text, at + 1))
          matches.push([index + at, index + at + text.length]);
      else if (place === "start" ? found.startsWith(text) : found === text) matches.push([index, index + found.length]);
    }
  }
  return matches.sort(([a], [b]) => a - b);
}

const PIECE = /.{1,500}(?: |$)|.{1,500}/gsu;

/** Where the first of the words stands in a text of any length. */
export function firstPlaceOf(words: readonly Word[], text: string): number | undefined {
  for (const { 0: piece, index } of words.length > 0 ? text.matchAll(PIECE) : [])
    if (matchesIn(words, folded(piece)).length > 0) return index + (spansOf(words, piece)[0]?.[0] ?? 0);
  return undefined;
}
