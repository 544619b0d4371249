import { knownLanguage } from "./languages.ts";
import { monthNamed, weekdayNamed } from "./names.ts";
import { dayIn, ORDERS, orderOf } from "./order.ts";
import { type DateReading, type Day, exists, fullYear, hasYear, type Numbers } from "./reading.ts";

export interface Expectation {
  language?: string;
  /** Whether a pattern or the markup says that the text is a date. */
  stated?: boolean;
}

type Groups = Partial<Record<string, string>>;
type Meaning = Pick<DateReading, "when" | "vague"> | undefined;

/** A way to write a day. */
interface Shape {
  /** A quick test that spares most texts the pattern. */
  needs: RegExp;
  pattern: RegExp;
  read(groups: Groups, match: RegExpExecArray, expectation: Expectation): Meaning;
}

const { raw } = String;
/** Letters of the scripts that name their months. A class of ranges is many times faster than \p{L}. */
const LETTER = "a-zÀ-ÖØ-öø-\u1fff";
const MONTH = raw`(?<![${LETTER}])(?<name>(?:[ก-๎]{1,3}\.){2}|[${LETTER}]{2,16})(?![${LETTER}])\.?`;
const ORDINAL = raw`(?: ?(?:st|nd|rd|th|er)\b|[ºª°.]|e\b|-?го)?`;
const UNTIL = raw`(?: ?[-–—&] ?\d\d?${ORDINAL})?`;
const YEAR = raw`(?<year>(?:1[89]|2[015])\d\d)(?![\d:])`;
/** Not in the middle of a longer number, a version or a price. */
const OPEN = raw`(?<![\d$€£#+]|\d[.:/-]|\b(?:v|ver\.? ?|version:? ))`;
const CLOSE = raw`(?![\d%]|[./]\d|-\d+(?![\d:./-]))`;
const ALONE = "(?<=^[[( ]{0,2})";
const THEN_NOTHING_BUT_A_TIME = raw`(?=[\]) ]*$|,? \d\d?:\d\d)`;

const ERAS: Partial<Record<string, number>> = { 令和: 2018, 平成: 1988, 民國: 1911, 民国: 1911 };

const IN_FIGURES = /\d[-/.]/;
const IN_WORDS = new RegExp(`[${LETTER}]`, "i");
const WORD = new RegExp(`[${LETTER}]{2,}`, "gi");
const shape = (needs: RegExp, pattern: string, read: Shape["read"]): Shape => ({
  needs,
  pattern: new RegExp(pattern, "gi"),
  read,
});

const SHAPES = [
  // 2023-08-31, 2023. 8. 31.
  shape(
    IN_FIGURES,
    raw`${OPEN}(?<year>[12]\d{3})(?<by> ?[-/.] ?)(?<month>\d\d?)\k<by>(?<day>\d\d?)${CLOSE}`,
    inFigures,
  ),
  // 31.08.2023, 8/31/23
  shape(IN_FIGURES, raw`${OPEN}(?<a>\d\d?)(?<by> ?[-/.] ?)(?<b>\d\d?)\k<by>(?<c>[12]\d{3}|\d\d)${CLOSE}`, unordered),
  // 08-31, 31.8. 17:00
  shape(IN_FIGURES, raw`${ALONE}(?<a>\d\d?)(?<by>[-/.])(?<b>\d\d?)(?<dot>\.)?${THEN_NOTHING_BUT_A_TIME}`, yearless),
  // With its parts in boxes of their own: 31 2023-08, 2023-08 31, 08-31 2023, 2023 08-31
  shape(IN_FIGURES, raw`^(?<day>\d\d?) (?<year>[12]\d{3})[-/.](?<month>\d\d?)$`, inFigures),
  shape(IN_FIGURES, raw`^(?<year>[12]\d{3})(?:[-/.](?=\d+ )| (?=\d+[-/.]))(?<month>\d\d?).(?<day>\d\d?)$`, inFigures),
  shape(IN_FIGURES, raw`^(?<a>\d\d)(?<by>[-/.])(?<b>\d\d) (?<c>[12]\d{3})$`, unordered),
  // 2023年8月31日, 令和5年8月31日, 8월 31일
  shape(
    /[月월]/,
    raw`(?:(?<era>令和|平成|民[國国])? ?(?<year>\d{1,4}) ?[年년] ?)?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?)(?: ?[日일号]|$)`,
    inFigures,
  ),
  // 31 tháng 8 năm 2023, 31 8月 2023, 8月 31, 2023
  shape(/ th/i, raw`\b(?<day>\d\d?) th(?:áng|g)? ?(?<month>\d\d?),? (?:năm )?${YEAR}`, inFigures),
  shape(/[月월]/, raw`\b(?<day>\d\d?) (?<month>\d\d?) ?[月월],? ${YEAR}`, inFigures),
  shape(/[月월]/, raw`\b(?<month>\d\d?) ?[月월] (?<day>\d\d?), ${YEAR}`, inFigures),
  // 31st of August 2023, 7 de abril de 2026, 12–14 March, 31-Aug-23
  shape(
    IN_WORDS,
    raw`${OPEN}(?<day>\d\d?)${ORDINAL}${UNTIL}(?: of | de | d['’]|,? | ?[-/] ?)?${MONTH}(?:(?: del? |,? | ?[-/,·|] ?)?${YEAR}|(?:[-/ ]|,? ['’])(?<short>\d\d)(?=$|[,)]| \d\d?:| [-|·]))?`,
    inWords,
  ),
  // August 31st, 2023; Aug 31 '23; Thu Aug 31 17:00:00 UTC 2023
  shape(
    IN_WORDS,
    raw`${MONTH}[-/ ]?(?<day>\d\d?)(?!\d|[:.]\d\d?\b)${ORDINAL}${UNTIL}(?:(?: ?[-/,·|] ?| )${YEAR}|,? ['’](?<short>\d\d)\b|(?=(?: [\d:]{5,8}(?: [a-z]{3,4}| [-+]\d{4})?| ?[-–] ?[a-z]{3,9}\.? \d\d?,) (?<later>\d{4})\b)|)`,
    inWords,
  ),
  // 2023. augusztus 31., 2023 m. rugpjūčio 31 d., 2023. gada 31. augusts
  shape(IN_WORDS, raw`\b${YEAR}(?: m)?[.,]?[-/ ]${MONTH}[-/ ](?<day>\d\d?)(?![\d:])`, inWords),
  shape(/gada/, raw`\b${YEAR}\. gada (?<day>\d\d?)\. ?${MONTH}`, inWords),
  // August 2023, 2023年8月
  shape(/[月월]/, raw`^${YEAR} ?[年년] ?(?<month>\d\d?) ?[月월]$`, inFigures),
  shape(IN_WORDS, raw`${ALONE}${MONTH},? (?:de )?${YEAR}[\]) ]*$`, inWords),
];

/** The first day that the text names. Where two readings overlap, as in "mar 12 mars 2024", the one with a year wins. */
export function findDay(text: string, expectation: Expectation): DateReading | undefined {
  if (!mayNameADay(text, expectation)) return undefined;
  let best: DateReading | undefined;
  for (const each of SHAPES) {
    const found = each.needs.test(text) ? firstOf(each, text, expectation) : undefined;
    if (found && (!best || isBetter(found, best))) best = found;
    if (best?.start === 0 && hasYear(best) && !best.vague) break;
  }
  return best;
}

/** Most texts with a number in them are counts and prices, and this spares them all of the patterns. */
function mayNameADay(text: string, { language, stated }: Expectation): boolean {
  if (stated || /\d[-/. ]+\d|\d{4}|[月월]/.test(text) || (!knownLanguage(language) && /[^ -~]/.test(text))) return true;
  return text.match(WORD)?.some((word) => monthNamed(word, language, false)) ?? false;
}

function firstOf({ pattern, read }: Shape, text: string, expectation: Expectation): DateReading | undefined {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const meaning = read(match.groups ?? {}, match, expectation);
    if (meaning) return { when: meaning.when, vague: meaning.vague, start: match.index, end: pattern.lastIndex };
    pattern.lastIndex = match.index + 1;
  }
  return undefined;
}

function isBetter(one: DateReading, other: DateReading): boolean {
  const overlap = one.start < other.end && other.start < one.end;
  // What may be a version gives way to what can only be a date.
  if (!overlap && !one.vague !== !other.vague) return !one.vague;
  return overlap && hasYear(one) !== hasYear(other) ? hasYear(one) : one.start < other.start;
}

function inFigures({ era = "", year, month, day = "1" }: Groups): Meaning {
  const since = ERAS[era] ?? (year?.length === 3 ? ERAS.民國 : undefined);
  const counted = since ? since + Number(year) : fullYear(Number(year));
  const when = { year: year ? counted : undefined, month: Number(month), day: Number(day) };
  return exists(when) ? { when } : undefined;
}

function unordered({ a = "", by = "", b = "", c }: Groups, _: unknown, { language, stated }: Expectation): Meaning {
  const when: Numbers = { numbers: [Number(a), Number(b), c ? Number(c) : undefined], separator: by.trim() };
  if (!ORDERS.some((order) => dayIn(order, when))) return undefined;
  const likeAVersion = c?.length === 2 && by !== "/" && a.length + b.length < 4;
  if (likeAVersion && !stated && by === "." && (orderOf(language) ?? "mdy") === "mdy") return undefined;
  return { when, vague: likeAVersion };
}

/** "3-1" is a score, "4/5" a rating and "12.05" a price, unless a time follows. */
function yearless(groups: Groups, match: RegExpExecArray, expectation: Expectation): Meaning {
  const { a = "", by, b = "", dot } = groups;
  const timed = match.input.includes(":");
  const padded = a.length + b.length === 4;
  const yearFirst = orderOf(expectation.language) === "ymd";
  if (!timed && !(by === "." ? dot || (padded && yearFirst) : padded || (by === "/" && Math.max(+a, +b) > 12)))
    return undefined;
  const meaning = unordered(groups, match, expectation);
  return meaning && { ...meaning, vague: !(timed || dot || (by === "-" && (yearFirst || a.startsWith("0")))) };
}

function inWords(groups: Groups, match: RegExpExecArray, { language, stated }: Expectation): Meaning {
  const { name = "", day, short, later, year = short ?? later } = groups;
  const isWhole = groups.year !== undefined && day !== undefined;
  const month = monthNamed(name, language, stated || isWhole || (!knownLanguage(language) && /[^ -~]/.test(name)));
  if (!month) return undefined;
  const when: Day = { year: year ? fullYear(Number(year)) : undefined, month, day: Number(day ?? 1) };
  if (!exists(when)) return undefined;
  if (year) return { when };
  const after = match.input.slice(match.index + match[0].length);
  const isVerb = /^ma(?:y|r|rch)$/.test(name) && /^ (?!at )[a-z]/.test(after);
  if (isVerb) return undefined;
  const before = /([^\s\d,.]+)[.,]* $/.exec(match.input.slice(Math.max(0, match.index - 16), match.index));
  return { when: { ...when, weekday: weekdayNamed(before?.[1] ?? "", language) } };
}
