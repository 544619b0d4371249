import { IANAZone } from "luxon";
import type { Span } from "../model/index.ts";
import { type Clock, type DateReading, spanOf } from "./reading.ts";

/** Hours east of UTC. IST, which three zones share, is left to the feed's zone. */
const ZONES =
  offsetsIn(`Z 0, UT 0, UTC 0, GMT 0, WET 0, WEST 1, BST 1, CET 1, CEST 2, MEZ 1, MESZ 2, EET 2, EEST 3, MSK 3, SGT 8, HKT 8,
  AWST 8, JST 9, KST 9, AEST 10, AEDT 11, NZST 12, NZDT 13, EDT -4, EST -5, CDT -5, CST -6, MDT -6, MST -7, PDT -7,
  PST -8, AKDT -8, AKST -9, HST -10, ACST 9.5, ACDT 10.5`);

/** These are words or other abbreviations too, so they count only after a time with seconds, as machines write it. */
const RARER_ZONES =
  offsetsIn(`MET 1, MEST 2, WAT 1, CAT 2, SAST 2, EAT 3, IDT 3, TRT 3, MSD 4, PKT 5, NPT 5.75, ICT 7, WIB 7,
  WITA 8, MYT 8, PHT 8, WIT 9, NDT -2.5, NST -3.5, ADT -3, AST -4, BRST -2, BRT -3, ART -3, CLST -3, CLT -4, COT -5, PET -5`);

function offsetsIn(list: string): Map<string | undefined, number> {
  const entries = list.split(/,\s+/).map((entry) => entry.split(" "));
  return new Map(entries.map(([name, hours]) => [name, Number(hours)]));
}

const PLACE =
  /^ ?[([]?((?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)(?:\/[A-Z][\w-]+){1,2})[)\]]?/;

/** These stand for summer and winter time alike. */
const REGIONS = new Map([
  ["ET", "America/New_York"],
  ["CT", "America/Chicago"],
  ["MT", "America/Denver"],
  ["PT", "America/Los_Angeles"],
  ["AKT", "America/Anchorage"],
  ["AET", "Australia/Sydney"],
  ["NZT", "Pacific/Auckland"],
]);
/** A range of times names its zone once, at its end. */
const ZONE_NAME =
  /^(?: ?(?:[-–—]|to) ?\d\d?(?::\d\d)?(?: ?[apAP]\.?[mM]\.?)?)?,? ?\(?(?:([A-Z]{1,4})|(Eastern|Central|Mountain|Pacific)(?: [Tt]ime|(?! ?\w)))\b\)?/;

const TIME = new RegExp(
  [
    String.raw`(?<half>[上下]午|晚上|午[前後]|오[전후])? ?(?<![\d:+]|\d\.)(?<hour>\d\d?)`,
    String.raw`(?:(?::|h|(?<=(?:kl|klo|um|ore)\.? \d+)\.|\.(?=\d\d ?(?:[ap]\.?m\b|uhr|uur)))(?<minute>\d\d)(?::(?<second>\d\d)(?<fraction>\.\d+)?)?(?!\d)`,
    String.raw`| ?[時时시点](?![間间간])(?: ?(?<minutes>\d\d?) ?[分분])?|(?= ?(?:[ap]\.?m\b|uhr\b)))`,
    String.raw`(?: ?(?<meridiem>[ap])\.? ?m\b\.?| ?uhr\b)?`,
  ].join(""),
  "i",
);
/** "10:00-11:00" is a range, so an offset needs seconds before it, or a zone's name, or a plus. */
const OFFSET = /^ ?\(?(?<name>GMT|UTC)? ?(?<sign>[-+−])(?<hours>[01]?\d)(?::?(?<minutes>[0-5]\d))?(?![\d:])/;

const REACH = 16;

/** The first time of day in the text. */
export function findClock(text: string, language?: string): (Span & { clock: Clock }) | undefined {
  const match = TIME.exec(text);
  if (!match?.groups) return undefined;
  const { half = "", meridiem = "", hour, minutes = 0, minute = minutes, second, fraction = 0 } = match.groups;
  let hours = Number(hour);
  if (hours > 23 || Number(minute) > 59 || Number(second) > 60) return undefined;
  if ((half || meridiem) && hours <= 12) hours = (hours % 12) + (/[p下晚後후]/i.test(half + meridiem) ? 12 : 0);
  const seconds = hours * 3600 + Number(minute) * 60 + Number(second ?? 0) + Number(fraction);
  const { start, end } = spanOf(match);
  const zone = zoneAtStartOf(text.slice(end), second !== undefined || text[start - 1] === "T", language);
  return {
    start,
    end: end + (zone?.length ?? 0),
    clock: { milliseconds: Math.round(seconds * 1000), offset: zone?.offset, region: zone?.region },
  };
}

function zoneAtStartOf(
  text: string,
  isExact: boolean,
  language = "",
): (Pick<Clock, "offset" | "region"> & { length: number }) | undefined {
  const match = OFFSET.exec(text);
  const { name, sign, hours, minutes = 0 } = match?.groups ?? {};
  if (match && (isExact || name || (minutes && (sign === "+" || !match[0].includes(":"))))) {
    return { offset: (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes)), length: match[0].length };
  }
  const [named = "", place] = PLACE.exec(text) ?? [];
  if (place && IANAZone.isValidZone(place))
    return { region: { abbreviation: place, zone: place }, length: named.length };
  const capitals = isExact ? text.replace(/^ ?[a-z]{3,4}$/, (name) => name.toUpperCase()) : text;
  const [whole = "", letters, word = ""] = ZONE_NAME.exec(capitals) ?? [];
  const abbreviation = letters ?? `${word.charAt(0)}T`;
  // On a Portuguese page, PT is Portugal.
  const zone = abbreviation === "PT" && /^pt/i.test(language) ? undefined : REGIONS.get(abbreviation);
  if (zone) return { region: { abbreviation, zone }, length: whole.length };
  const east =
    abbreviation === "CST" && /^zh/i.test(language)
      ? 8
      : (ZONES.get(abbreviation) ?? (isExact ? RARER_ZONES.get(abbreviation) : undefined));
  return east === undefined ? undefined : { offset: east * 60, length: whole.length };
}

/** The reading with the time of day that stands just after it, or else just before. */
export function withClock(reading: DateReading, text: string, language: string | undefined): DateReading {
  const { start, end } = reading;
  const tail = text.slice(end, end + 60);
  const after = /\d/.test(tail) ? findClock(tail, language) : undefined;
  if (after && isFiller(tail.slice(0, after.start))) return { ...reading, end: end + after.end, clock: after.clock };
  const from = Math.max(0, start - 40);
  const head = text.slice(from, start);
  const before = /\d/.test(head) ? findClock(head, language) : undefined;
  if (before && isFiller(head.slice(before.end)))
    return { ...reading, start: from + before.start, clock: before.clock };
  return reading;
}

function isFiller(text: string): boolean {
  return text.length <= REACH && !/\d|duration|length/i.test(text);
}
