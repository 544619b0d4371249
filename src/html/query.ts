/** What a search asks for: words, "a phrase", -word and OR. */

import { LIMITS } from "../model/limits.ts";
import { folded, WORD, type Word } from "./words.ts";

/** From this many letters on, a word of a query also finds those that begin with it. */
const STEM = /^\D{3,}$/;

/** Words that must all be there: in a row, if it is a phrase. */
export interface Term {
  words: Word[];
  isPhrase: boolean;
}

/** A text must have one term of each group that is `wanted`, and no `unwanted` one. A stray quote or OR means nothing. */
export function parseQuery(query: string): { wanted: Term[][]; unwanted: Term[] } {
  const [wanted, unwanted]: [Term[][], Term[]] = [[], []];
  let isOr = false;
  for (const [written, minus, quoted, bare = ""] of query
    .replace(/[“”„]/g, '"')
    .matchAll(/([-−]?)(?:"([^"]*)"?|([^\s"]+))/g)) {
    const isPhrase = !!minus || quoted !== undefined;
    const words = Array.from(
      folded(quoted ?? bare).matchAll(WORD),
      ([text, unspaced]): Word => ({
        text,
        place: unspaced ? "anywhere" : !isPhrase && STEM.test(text) ? "start" : "whole",
      }),
    );
    const isOperator = written === "OR" && wanted.length > 0;
    if (words.length > 0 && !isOperator) {
      if (minus) unwanted.push({ words, isPhrase });
      else if (isOr) wanted.at(-1)?.push({ words, isPhrase });
      else wanted.push([{ words, isPhrase }]);
    }
    isOr = isOperator;
  }
  return { wanted, unwanted };
}

/** The words that a query asks for, without those that it leaves out. */
export function wordsIn(query: string): Word[] {
  const words = parseQuery(query).wanted.flatMap((group) => group.flatMap(({ words }) => words));
  return [...new Map(words.map((word) => [word.text, word])).values()];
}

/** Why a search is refused, if it is. The words that it leaves out cost as much as those that it asks for. */
export function queryProblem(query: string): string | undefined {
  const unwanted = () => parseQuery(query).unwanted.flatMap(({ words }) => words);
  const isShort = query.length <= LIMITS.queryLength && wordsIn(query).length + unwanted().length <= LIMITS.queryWords;
  if (isShort) return undefined;
  return `A search takes up to ${LIMITS.queryWords} words and ${LIMITS.queryLength} characters. Keep the rarest words.`;
}
