import { foldSpaces } from "../../html/text.ts";
import { countWords, hasWords, type Line, textIn } from "../line.ts";
import type { Title } from "./title.ts";

const LONGEST_TITLE = 160;
const LONGEST_TEASER = 700;
const MOST_ENTRY_LINES = 6;
const FIELD = /^(?:title|subject|headline|titel|betreff|titre|objet|título|asunto|onderwerp): (.{1,400})$/i;
const DECORATION = /^(?:#{1,4}(?= )|[=*#~_+<>-]{2,}|[*_](?=\S.*[*_]$))|[=*#~_-]{4}$/;
const DECORATED_ENDS = /^[=*#~_+<> -]+|(?<![=*#~_+<> -])[=*#~_+<> -]+$/g;
const NUMBERED = /^(?:\p{L}{1,8} )?[[(]?(?:\d{1,2}|[IVX]{1,4})(?:[.:)\]]+\s|\s?--?)\s*\S/u;
/** Capitals that open a paragraph, as bold type would in HTML. */
const CAPITALS_LEAD_IN = /^(?:\d{1,2}[.)] )?\p{Lu}{2}[^\p{Ll}.:!?]{3,70}[.:!?](?= \p{Lu}.{100})/u;
/** A link that is written out, or its footnote's number. */
const TARGET = /^\s*(?:\[\d+\]|(?:https?:\/\/|www\.)\S+)\s*$/;
const AFTER_TARGET = /^ ?[)\]>]?(?= ?$| ?[–—|(:]| [-/])/;

interface LinkedWords {
  words: string;
  link?: string;
  /** How many characters of the line the two take up. */
  length: number;
}

/** A line that may be a title. */
interface PlainLine extends LinkedWords {
  /** Its words without their decoration. */
  text: string;
  decoration?: string;
  /** Its own link, or one that has the next line to itself. */
  direct?: string;
  listed: boolean;
  /** All the lines, and its own index. */
  lines: readonly Line[];
  at: number;
}

/** A line's words up to the URL that belongs to them, which ends the line or is set off from the rest of it. */
function linkedWords(line: Line | undefined): LinkedWords {
  const runs = line?.runs ?? [];
  const first = runs.findIndex(({ text, link }) => link && TARGET.test(text));
  const [closing] = (first < 0 ? null : AFTER_TARGET.exec(textIn(runs.slice(first + 1)))) ?? [];
  const last = runs.findLastIndex(({ text }) => /[\p{L}\d]/u.test(text));
  const at = closing === undefined ? last : first;
  const link = TARGET.test(runs[at]?.text ?? "") ? runs[at]?.link?.href : undefined;
  if (!link) return { words: foldSpaces(textIn(runs)), length: textIn(runs).length };
  const words = foldSpaces(textIn(runs.slice(0, at))).replace(/ ?[([<–—-]$/, "");
  return { words, link, length: textIn(runs.slice(0, at + 1)).length + (closing?.length ?? 0) };
}

const isSentence = (text: string) => text.length > LONGEST_TITLE || (/[^.][.,;]$/.test(text) && countWords(text) > 8);
const inCapitals = (text: string) => /\p{Lu}{3}/u.test(text) && !/\p{Ll}/u.test(text.replace(/\([^()]*\)/g, ""));

/** The title that a line is by its shape alone, which is all that plain text has: capitals, rules, a number, a URL. */
export function plainTitle(lines: readonly Line[], at: number): Title | undefined {
  const line = lines[at] as Line;
  const { words, link, length } = linkedWords(line);
  const [leadIn] = line.continues ? [] : (CAPITALS_LEAD_IN.exec(words) ?? []);
  if (leadIn && countWords(leadIn) > 1) {
    const text = leadIn.replace(/:$/, "");
    return { text, form: "lead-in", look: "capitals lead-in", rank: 1, prominent: false, length: leadIn.length };
  }
  if (words.length > LONGEST_TEASER || words.includes("://")) return undefined;
  const [, field] = FIELD.exec(words) ?? [];
  if (field) return { text: field, form: "field", look: "field", rank: 0.5, prominent: false, length };

  const before = linkedWords(lines[at - 1]);
  const startsEntry = !line.continues || (before.link && (!before.words || (link && /^[\p{Lu}\d]/u.test(words))));
  if (!startsEntry || !/\p{L}.*\p{L}/u.test(words)) return undefined;
  const [decoration] = DECORATION.exec(words) ?? [];
  const text = (decoration ? words.replace(DECORATED_ENDS, "") : words).replace(/:$/, "");
  const under = linkedWords(lines[at + 1]);
  const direct = link ?? (/^(?:(?:link|url|more|read more|web):?)?$/i.test(under.words) ? under.link : undefined);
  const entry = { words, link, length, text, decoration, direct, listed: line.path.at(-1)?.name === "li", lines, at };
  return shapedTitle(entry) ?? linkedTitle(entry) ?? bareTitle(entry);
}

/** A short paragraph with no full stop, above a long one. An `<example>` may name it. */
function bareTitle({ words, text, length, link, listed, lines, at }: PlainLine): Title | undefined {
  const [line, below] = [lines[at], lines[at + 1]];
  if (link || listed || line?.continues || !below || below.continues || words.length > 90) return undefined;
  const isBare = /^\P{Ll}.*[^.,:;!…。]$/u.test(words) && isSentence(linkedWords(below).words);
  return isBare ? { text, form: "shape", look: "bare", rank: -0.5, prominent: false, length } : undefined;
}

function shapedTitle({ words, length, text, decoration, direct, listed, lines, at }: PlainLine): Title | undefined {
  const [ruleAbove, ruleBelow] = [lines[at - 1]?.tag === "hr", lines[at + 1]?.tag === "hr"];
  const numbered = NUMBERED.test(text) || (listed && lines[at]?.path.at(-2)?.name === "ol");
  const sentence = isSentence(text);
  const short = text.length <= 90 && !sentence;
  // Rules stand between entries, so the first has none above it.
  const below = lines.slice(at + 1, at + 2 + MOST_ENTRY_LINES).findIndex(({ continues }) => !continues);
  const isFirstEntry = below > 1 && lines[at + 1 + below]?.tag === "hr" && lines[at + 3 + below]?.continues;
  const shapes: [look: string, rank: number, holds: unknown][] = [
    ["boxed", 4, short && ruleAbove && ruleBelow],
    [`decorated ${decoration?.slice(0, 3)}`, 3.5 - (/^#*/.exec(words)?.[0].length ?? 0) / 10, decoration && !sentence],
    ["capitals", 2, text.length > 3 && text.length <= LONGEST_TITLE * 1.5 && inCapitals(text)],
    ["numbered", 1, !direct && !sentence && numbered],
    ["opening capitals", 0.9, !direct && short && /^\p{Lu}[\p{Lu}'’&, -]{7,}[: ]/u.test(text)],
    ["ruled", 0.8, !direct && short && (ruleAbove || isFirstEntry) && !words.endsWith(":")],
    ["underlined", 0.8, !direct && short && ruleBelow && !/[.!]$/.test(text)],
    ["bulleted", 0.8, !direct && listed && !sentence && isLoneEntry(lines, at)],
  ];
  const [look, rank = 0] = shapes.find(([, , holds]) => holds) ?? [];
  if (!look) return undefined;
  return {
    text,
    link: direct ?? (look === "ruled" ? closingUrl(lines, at) : undefined),
    form: "shape",
    look: direct ? `${look} link` : look,
    rank: direct ? rank - 0.5 : rank,
    prominent: rank >= 3,
    length,
  };
}

/** A list of one is a headline with a bullet before it. */
function isLoneEntry(lines: readonly Line[], at: number): boolean {
  return [at - 1, at + 1].every((other) => lines[other]?.path.at(-2) !== lines[at]?.path.at(-2));
}

/** With no shape at all, a title is known by the URL that follows it or its text. */
function linkedTitle({ words, length, text, direct, lines, at }: PlainLine): Title | undefined {
  const link =
    isSentence(text) || /[:!]$/.test(words) || countWords(text) < 3 ? undefined : (direct ?? closingUrl(lines, at));
  return link ? { text, link, form: "shape", look: "plain", rank: 0, prominent: false, length } : undefined;
}

/** The URL in which the lines below end, if they are of this paragraph, or a paragraph of sentences. */
function closingUrl(lines: readonly Line[], at: number): string | undefined {
  const following = lines.slice(at + 1, at + 2 + MOST_ENTRY_LINES);
  const end = following.find(
    (line) => linkedWords(line).link || !(line.continues || isSentence(linkedWords(line).words)),
  );
  const { words, link } = linkedWords(end);
  // A URL that has a title of its own beside it is the next entry's.
  return words.length < 20 ? link : undefined;
}

/** A line that nothing sets off is a title only if the user says so. Lines in the same size and place then look like it. */
export function lineTitle(lines: readonly Line[], at: number): Title | undefined {
  const [line, below] = [lines[at] as Line, lines[at + 1]];
  const { words: text, link, length } = linkedWords(line);
  if (!hasWords(text) || text.length > LONGEST_TEASER) return undefined;
  const traits = [
    line.path.at(-1)?.name,
    line.continues && "continued",
    below?.continues && "opening",
    line.ruled && "ruled",
    (isSentence(text) || text.endsWith(":")) && "sentence",
  ];
  const look = ["line", `${line.runs[0]?.size}px`, ...traits].filter(Boolean).join(" ");
  return { text, link: link ?? closingUrl(lines, at), form: "shape", look, rank: 0, prominent: false, length };
}
