/** Finds the reader's name, and takes it out of text so that what is left still reads well. */
import { type Edit, edited, type Line, type Run, textIn } from "../../layout/line.ts";
import { anyOf, exactly } from "../../layout/phrases.ts";
import { GREETING } from "../wording.ts";
import { REDACTED } from "./addresses.ts";

const MOST_NAMES = 6;
const LONGEST_NAME = 80;
const TITLE = exactly("mrs?|ms|mx|miss|dr|prof|herr|frau|mme|sra?|jr|phd|md|i{2,3}");
/** What senders put in To when they know no name, or write to many at once. */
const NO_PERSON = exactly(`subscribers?|readers?|members?|customers?|clients?|users?|friends?|recipients?|undisclosed
  lists?|newsletters?|news|digest|weekly|daily|updates|announce\\w*|discuss\\w*|team|staff|group|club|community|everyone|all
  dear|valued|our|the|name|e?-?mail|feeds?|inbox|rss|unknown|null|abonn\\S+|leser\\S*|kunden?|mitglied\\S*|empfänger|verteiler
  liste|lecteurs?|membres?|suscriptor\\S*|clientes?|lezers?|leden`);
const UNSPACED_NAME = /^[\p{Script=Han}\p{Script=Hangul}]{3,5}$/u;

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
  const isFull = words.length > 1 ? words.length <= 5 && words.join("").length > 2 : UNSPACED_NAME.test(words.join(""));
  return isName && isFull ? words.join(" ") : undefined;
}

/** The names that are a person's, and not part of what the sender or the list calls itself. */
export function personNames(written: readonly string[], sendersNames: readonly string[]): string[] {
  const nameParts = (text: string) => text.toLowerCase().match(/[\p{L}\p{M}]{2,}/gu) ?? [];
  const taken = sendersNames.map((name) => new Set(nameParts(name.normalize())));
  const names = written.flatMap((name) => fullName(name) ?? []);
  return [...new Set(names)].filter((name) => !taken.some((words) => nameParts(name).every((word) => words.has(word))));
}

type Names = ReturnType<typeof findNames>;

const SPACE = String.raw`(?:\s{1,4}|[._+-]|%(?:25)?20)`;
const COMMA = `(?:(?:,|%(?:25)?2C)${SPACE}?|${SPACE})`;

/** Finds the names in text and in URLs. */
export function findNames(written: readonly string[]) {
  const names = personNames(written, []).slice(0, MOST_NAMES);
  const forms = names.flatMap((name) => {
    if (UNSPACED_NAME.test(name.replace(" ", ""))) return [...name.replace(" ", "")].map(spelled).join(`${SPACE}?`);
    const [first = "", ...others] = name.split(" ").map(spelled);
    const last = others.pop();
    const between = anyOf([...others, String.raw`\p{L}(?=\.)`].join("|"));
    const middle = String.raw`(?:${between}\.?${SPACE}){0,3}`;
    // With case ignored, `Lu` is any letter of a script that has case. An escape in a URL ends a word too.
    return String.raw`(?:(?<!\p{Lu})|(?<=%\w\w))(?:${first}\.?${SPACE}${middle}${last}|${middle}${last}${COMMA}${first}(?:${SPACE}${between}){0,3})(?!\p{Lu})`;
  });
  const pattern = new RegExp(forms.join("|") || "(?!)", "giu");
  const parts = new Set(names.flatMap((name) => name.toLowerCase().split(" ")));
  const editsIn = (text: string) =>
    (names.length ? [...text.matchAll(pattern)] : []).map(({ index, 0: name }, at, all) =>
      removalOf(text, index, index + name.length, all[at + 1]?.index),
    );
  return {
    editsIn,
    heldBy: (text: string) => names.length > 0 && text.search(pattern) >= 0,
    redact: (text: string) => edited([{ text }], editsIn(text))[0]?.text ?? "",
    /** Whether the text is a first or last name by itself. */
    isPart: (text: string) => parts.has(text.toLowerCase()),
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

/** How much of the text on either side shows whether the reader is spoken to. */
const REACH = 40;

/** A name that only greets the reader goes with its comma, and any other leaves a mark. `next` is where the next mention begins. */
function removalOf(text: string, start: number, end: number, next = text.length): Edit {
  const before = (start <= REACH ? "\n" : "") + text.slice(Math.max(0, start - REACH), start);
  const after = text.slice(end, Math.min(next, end + REACH));
  const [opening, letter] = /^(?:[,:!] {1,3}| [–—-] )(\S)/u.exec(after) ?? [];
  if (opening && /\n\P{L}{0,4}$|(?<!Mrs?|Ms|Dr)[.!?] $/u.test(before))
    return { start, end: end + opening.length, insert: letter?.toUpperCase() };
  const [gap = ""] = /,? {0,3}$/.exec(before) ?? [];
  const isGreeted = GREETING.test(before.slice(0, before.length - gap.length)) && !/^['’]/.test(after);
  const isClosing = gap.startsWith(",") && /^ ?(?:[.!?]|\n|$)/.test(after);
  return isGreeted || isClosing ? { start: start - gap.length, end } : { start, end, insert: REDACTED };
}

/** A name may be spread over runs and lines. Runs that `staysWhole` are not looked into. */
export function withoutNames(lines: Line[], names: Names, staysWhole: (run: Run) => boolean): Line[] {
  const pieces = lines.flatMap(({ runs }) => [...runs, { text: "\n", marks: [], size: 0 }]);
  const edits = names.editsIn(
    pieces.map((run) => (staysWhole(run) ? "\0".repeat(run.text.length) : run.text)).join(""),
  );
  if (!edits.length) return lines;
  const texts = edited(pieces, edits);
  let end = 0;
  return lines.flatMap((line) => {
    const runs = texts.slice(end, end + line.runs.length);
    end += line.runs.length + 1;
    const isEmptied = textIn(line.runs) && !line.path.length && !runs.some(({ text, image }) => image || text.trim());
    return isEmptied ? [] : { ...line, runs };
  });
}
