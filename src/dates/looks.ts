/**
 * How the months of western languages begin, and how their names may go on. `names.ts` knows them exactly, but only
 * for a known language: all languages together are slow to gather, and make months of "list", "pro" and "led".
 */
const MONTH =
  "(?:jan|ene|gen|f[eé][bv]|m[aä]r|a[pbv]r|ma[iyjg]|mei|ju[nli]|giu|lug|a[uo][gû]|ago|se[pt]|o[ckut]t|nov|d[eéi][czs])" +
  "(?:[a-z]{0,3}|[a-z]{0,5}(?:b[er][eor]|ar[iy]?|[ag]io|ro|ier|sto|llet))(?![a-z])";
const DATE = new RegExp(
  [
    String.raw`\d\d?[./-] ?\d\d?[./-] ?\d\d|\b\d\d-\d\d\b|\b\d\d?:\d\d\b`,
    String.raw`\d ?[月월] ?\d`,
    // A version, which unlike the number of a section has no title after it.
    String.raw`^(?:[\w-]+ ){0,2}v?\d+\.\d+\.\d+(?:-[\w.]+)?$`,
    String.raw`\b\d\d?(?:\.|st|nd|rd|th)? (?:de )?(?:${MONTH}|[^\s\d]{3,12} (?:de )?(?:19|20)\d\d)`,
    String.raw`\b${MONTH}\.? \d\d?(?!\d)`,
    String.raw`\d ?\S{1,10} (?:ago|fa|geleden|sedan|temu|назад|önce)|\b(?:vor|hace|il y a|há) \d|\d ?\S{1,3} ?[前전]`,
  ].join("|"),
  "i",
);

/** Whether a short text looks like it tells a day, a time or a version. Reading the date is for later, and far dearer. */
export function looksDated(text: string): boolean {
  return /\d/.test(text) && DATE.test(text.replace(/\s+/g, " "));
}
