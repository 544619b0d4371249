import type { Span } from "../model/index.ts";
import type { Clock, DateReading } from "./reading.ts";

/** Hours east of UTC. Those that are words too, or that several zones share as IST does, are left to the feed's zone. */
const ZONES = new Map(
  `Z 0, UT 0, UTC 0, GMT 0, WET 0, WEST 1, BST 1, CET 1, CEST 2, MEZ 1, MESZ 2, EET 2, EEST 3, SAST 2, MSK 3, PKT 5, WIB 7,
  SGT 8, HKT 8, AWST 8, JST 9, KST 9, ACST 9.5, ACDT 10.5, AEST 10, AEDT 11, NZST 12, NZDT 13, BRT -3, EDT -4, EST -5,
  CDT -5, CST -6, MDT -6, MST -7, PDT -7, PST -8, AKDT -8, AKST -9, HST -10`
    .split(/,\s+/)
    .map((entry) => entry.split(" ") as [string, string]),
);

/** These stand for summer and winter time alike. */
const REGIONS = new Map(Object.entries({ ET: "New_York", CT: "Chicago", MT: "Denver", PT: "Los_Angeles" }));

/** A range of times names its zone once, at its end. */
const ZONE_NAME = /^(?: ?(?:[-–—]|to) ?\d\d?(?::\d\d)?(?: ?[apAP]\.?[mM]\.?)?)?,? ?\(?([A-Z]{1,4})\b\)?/;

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

/** The first time of day in the text. */
export function findClock(text: string, language?: string): (Span & { clock: Clock }) | undefined {
  const match = TIME.exec(text);
  if (!match?.groups) return undefined;
  const { half = "", meridiem = "", hour, minutes = 0, minute = minutes, second, fraction = 0 } = match.groups;
  let hours = Number(hour);
  if (hours > 23 || Number(minute) > 59 || Number(second) > 60) return undefined;
  if ((half || meridiem) && hours <= 12) hours = (hours % 12) + (/[p下晚後후]/i.test(half + meridiem) ? 12 : 0);
  const seconds = hours * 3600 + Number(minute) * 60 + Number(second ?? 0) + Number(fraction);
  const [start, end] = [match.index, match.index + match[0].length];
  const isExact = second !== undefined || text[start - 1] === "T";
  const { length = 0, offset, region } = zoneAtStartOf(text.slice(end), isExact, language) ?? {};
  return { start, end: end + length, clock: { milliseconds: Math.round(seconds * 1000), offset, region } };
}

type WrittenZone = Pick<Clock, "offset" | "region"> & { length: number };

function zoneAtStartOf(text: string, isExact: boolean, language = ""): WrittenZone | undefined {
  const match = OFFSET.exec(text);
  const { name, sign, hours, minutes = 0 } = match?.groups ?? {};
  if (match && (isExact || name || (minutes && (sign === "+" || !match[0].includes(":")))))
    return { offset: (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes)), length: match[0].length };
  const [{ length } = "", abbreviation = ""] = ZONE_NAME.exec(text) ?? [];
  const city = REGIONS.get(abbreviation);
  if (city) return { region: { abbreviation, zone: `America/${city}` }, length };
  const east = abbreviation === "CST" && /^zh/i.test(language) ? 8 : ZONES.get(abbreviation);
  return east === undefined ? undefined : { offset: Number(east) * 60, length };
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

/** Such as " at ", between a day and its time. */
const isFiller = (text: string) => text.length <= 16 && !/\d|duration|length/i.test(text);
