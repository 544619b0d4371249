import { anyOf, exactly } from "../../layout/phrases.ts";
import { REDACTED } from "./addresses.ts";

const MOST_NAMES = 6;
const LONGEST_NAME = 80;
const TITLE = exactly("mrs?|ms|mx|miss|dr|prof|herr|frau|mme|sra?|jr|phd|md|i{2,3}");
/** What senders put in To when they know no name, or write to many at once. */
const NO_PERSON = exactly(`subscribers?|readers?|members?|customers?|clients?|users?|friends?|recipients?|undisclosed
  lists?|newsletters?|news|digest|weekly|daily|updates|announce\\w*|discuss\\w*|team|staff|group|club|community|everyone|all
  dear|valued|our|the|name|e?-?mail|feeds?|inbox|rss|unknown|null|abonn\\S+|leser\\S*|kunden?|mitglied\\S*|empfänger|verteiler
  liste|lecteurs?|membres?|suscriptor\\S*|clientes?|lezers?|leden`);
const UNSPACED = /^[\p{Script=Han}\p{Script=Hangul}]{3,5}$/u;

/** The name as "First Last", if it is a person's full name. A single word is too often an ordinary one. */
function fullName(written: string): string | undefined {
  if (written.length > LONGEST_NAME) return undefined;
  const plain = written.normalize().replace(/\([^()]*\)|<[^<>]*>|["*]|^'|'$/g, " ");
  const words = plain
    .split(",")
    .reverse()
    .flatMap((part) => part.split(/\s+/))
    .map((word) => word.replace(/\.$/, ""))
    .filter((word) => word && !TITLE.test(word));
  const isName = words.every((word) => /^\p{L}[\p{L}\p{M}'’.-]*$/u.test(word) && !NO_PERSON.test(word));
  const isFull = words.length > 1 ? words.length <= 5 && words.join("").length > 2 : UNSPACED.test(words.join(""));
  return isName && isFull ? words.join(" ") : undefined;
}

/** The names that are a person's, and not part of what the sender or the list calls itself. */
export function personNames(written: readonly string[], sendersNames: readonly string[]): string[] {
  const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{M}]{2,}/gu) ?? [];
  const taken = sendersNames.map((name) => new Set(wordsOf(name.normalize())));
  const names = written.flatMap((name) => fullName(name) ?? []);
  return [...new Set(names)].filter((name) => !taken.some((words) => wordsOf(name).every((word) => words.has(word))));
}

/** Finds the reader's names in text and in URLs. */
export interface Names {
  heldBy(text: string): boolean;
  redact(text: string): string;
  find(text: string): { start: number; end: number }[];
  /** Whether the text is a first or last name by itself. */
  isPart(text: string): boolean;
}

const SPACE = String.raw`(?:\s{1,4}|[._+-]|%(?:25)?20)`;
const COMMA = `(?:(?:,|%(?:25)?2C)${SPACE}?|${SPACE})`;

export function findNames(written: readonly string[]): Names {
  const names = personNames(written, []).slice(0, MOST_NAMES);
  const forms = names.flatMap((name) => {
    if (UNSPACED.test(name.replace(" ", ""))) return [...name.replace(" ", "")].map(spelled).join(`${SPACE}?`);
    const [first = "", ...others] = name.split(" ").map(spelled);
    const last = others.pop();
    const between = anyOf([...others, String.raw`\p{L}(?=\.)`].join("|"));
    const middle = String.raw`(?:${between}\.?${SPACE}){0,3}`;
    // With case ignored, `Lu` is any letter of a script that has case. An escape in a URL ends a word too.
    return String.raw`(?:(?<!\p{Lu})|(?<=%\w\w))(?:${first}\.?${SPACE}${middle}${last}|${middle}${last}${COMMA}${first}(?:${SPACE}${between}){0,3})(?!\p{Lu})`;
  });
  const pattern = new RegExp(forms.join("|") || "(?!)", "giu");
  const parts = new Set(names.flatMap((name) => name.toLowerCase().split(" ")));
  return {
    heldBy: (text) => names.length > 0 && text.search(pattern) >= 0,
    redact: (text) => text.replace(pattern, REDACTED),
    find: (text) =>
      names.length
        ? [...text.matchAll(pattern)].map(({ index, 0: found }) => ({ start: index, end: index + found.length }))
        : [],
    isPart: (text) => parts.has(text.toLowerCase()),
  };
}

/** A regex for the word with its accents composed, apart, left out or escaped. */
function spelled(word: string): string {
  const spell = (character: string) => {
    if (/[a-z]/i.test(character)) return character;
    if (/['’]/.test(character)) return "(?:['’]|%27)?";
    if (/[.-]/.test(character)) return `${SPACE}?`;
    const apart = character.normalize("NFD");
    return `(?:${character}|${apart}|${apart.replace(/\p{M}/gu, "")}|${encodeURIComponent(character)})`;
  };
  return [...word].map(spell).join("");
}
