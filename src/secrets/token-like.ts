/** Tells a random token from words that a person chose. In doubt it is a token. */

const YEAR_OR_DATE = /(?<!\d)(?:19|20)\d\d(?:(?:0[1-9]|1[0-2])(?:[0-3]\d)?)?(?!\d)/g;
const EXTENSION = /\.[a-z][a-z\d]{1,4}$/;
/** Too short to judge alone: "rss", "v2" or "html5", but also one group of a code like "ab12-cd34-ef56". */
const SHORT = /^(?:.{1,4}|[a-z]{4}\d)$/i;
/** Letters that are spoken as one consonant. */
const ONE_SOUND = /sch|[cgpst]h|[crs]z|[bcfgpt]r|[bcfp]l|ck|ng|st|([^aeiouy])\1/g;
/** Five consonants in a row, or rare letters where languages do not put them. */
const UNSPEAKABLE = /[^aeiouy]{5}|q[^u]|[^aeiouy][jx][^aeiouy]|[jvx][^aeiouy]{3}|[jqx].*[jqxz]|z.*[qx]/;

/** Whether a segment of a path, or the value of a parameter, is or holds a token. */
export function isTokenLike(text: string): boolean {
  const pieces = text.replace(EXTENSION, "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const odd = pieces.filter((piece) => !isPlain(piece));
  // A number of up to seven digits is an id, since it could be guessed.
  if (odd.length === 1 && /^\d{1,7}$/.test(odd.join(""))) return false;
  if (odd.some((piece) => piece.length > 5 || (pieces.length === 1 && !SHORT.test(piece)))) return true;
  const oddLength = odd.join("").length;
  return oddLength >= 7 && oddLength > pieces.join("").length / 2;
}

/** Words, with perhaps a year at one end or a small number after them: "season2026", "ReleaseNotes", "2026q1". */
function isPlain(piece: string): boolean {
  // Tokens are written in ASCII.
  if (/[^a-z\d]/i.test(piece)) return true;
  if (/^[a-f\d]{8,}$/i.test(piece) && /[a-f]/i.test(piece)) return false;
  const undated = piece.replace(YEAR_OR_DATE, "-").replace(/^-|-$/, "");
  if (undated !== piece && /^(?:[a-z]{0,4}|[a-z]\d)$/i.test(undated)) return true;
  const letters = undated.replace(/\d{1,2}$/, "");
  return letters === "" || (letters.length < 20 && letters.split(/(?<=[a-z])(?=[A-Z])/).every(isWord));
}

function isWord(letters: string): boolean {
  if (!/^(?:[A-Za-z][a-z]{2,}|[A-Z]{3,})$/.test(letters)) return false;
  const sounds = letters.toLowerCase().replace(/s$/, "").replace(ONE_SOUND, "c");
  const vowels = sounds.match(/[aeiouy]/g)?.length ?? 0;
  return vowels >= sounds.length / (sounds.length < 8 ? 6 : 4) && !UNSPEAKABLE.test(sounds);
}
