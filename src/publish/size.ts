import type { Entry, Fields } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { DESCRIPTION_BYTES } from "./itunes.ts";

/** Past the limit of a feed's size, the oldest entries keep only title, link and enclosure. */
export function withinSize(entries: readonly Entry[]): readonly Entry[] {
  if (entries.reduce((sum, entry) => sum + bytesOf(entry), 0) <= LIMITS.feedBytes) return entries;
  const bare = entries.map((entry) => ({ ...entry, fields: essentialsOf(entry.fields) }));
  let room = bare.reduce((left, entry) => left - bytesOf(entry), LIMITS.feedBytes);
  let isFull = false;
  return entries.map((entry, index) => {
    const short = bare[index] ?? entry;
    const extra = bytesOf(entry) - bytesOf(short);
    // One entry that could never fit does not cost the older ones their text.
    if (extra > LIMITS.feedBytes / 2 && extra > room) return short;
    isFull ||= extra > room;
    room -= extra;
    return isFull ? short : entry;
  });
}

/** An episode is nothing without its file, and is sorted by its numbers. */
const ESSENTIAL = /^(?:title|link|enclosure.*|duration|itunes-(?:episode.*|season|explicit|block))$/;

function essentialsOf(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => ESSENTIAL.test(name)));
}

/** What the tags around an entry's fields take. */
const MARKUP = 400;

function bytesOf({ fields }: Entry): number {
  // An episode's long description is written twice, once cut short.
  const isWrittenTwice = fields.enclosure && Buffer.byteLength(fields.description ?? "") > DESCRIPTION_BYTES;
  let size = MARKUP + (isWrittenTwice ? DESCRIPTION_BYTES : 0);
  for (const name in fields) size += Buffer.byteLength(`${fields[name] ?? ""}`);
  return size;
}
