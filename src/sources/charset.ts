/** The character set of a page that states none. */
import { lazy } from "../base/lazy.ts";

const chardet = lazy<typeof import("chardet")>("chardet");

const WESTERN = "windows-1252";
const LONGEST_SAMPLE = 20_000;

/** chardet's confidence is of 100. On a short Western text, its other guesses lead by a little, by chance. */
const isSure = (confidence: number, western: number) =>
  confidence >= 40 ? confidence >= western + 10 : confidence >= Math.max(25, 3 * western);

/** What other scripts and alphabets turn into when they are read as Western: words of accents, unused bytes, signs inside words. */
const NOT_WESTERN = /[\xa1-\xff]{4,}|[\x81\x8d\x8f\x90\x9d]|(?<=[a-z\xc0-\xff])[£¥¦¬¯±³¶¹¼¾¿](?=[a-z\xc0-\xff])/gi;

/** Of French, Catalan and Italian, German, Dutch, Spanish, Portuguese, Danish and Norwegian, Swedish and Finnish, Icelandic, Estonian. */
const ALPHABETS =
  "àâæçéèêëîïôùûüÿ àçéèìíïòóùúü äöüßé áéèêëíïóöúü áéíñóúü áàâãçéêíóôõú æøåéóà åäöéà áæðéíóöúýþ äõöü".split(" ");
/** The bytes that are other letters in Central European, Baltic or Turkish text. */
const AMBIGUOUS = /[àãåæèêìïðñòõøùûþ]/;

/** Says which it is, or throws. The bytes are not plain UTF-8. */
export function guessCharset(bytes: Buffer): string {
  if (isMostlyUtf8(bytes)) return "utf-8";
  const sample = sampleOf(bytes);
  const guesses = chardet().analyse(Buffer.from(sample, "latin1"));
  const western = guesses.find(({ name }) => name === WESTERN || name === "ISO-8859-1")?.confidence ?? 0;
  const [best] = guesses;
  const isOther = best && !/^(?:UTF|ISO-2022-[CK]|ISO-8859-1$|windows-1252)/.test(best.name);
  if (isOther && isSure(best.confidence, western))
    // chardet tells the two apart only by bytes that a Polish text may lack. This one is its "ą" in Windows.
    return best.lang === "pl" && sample.includes("\xb9") ? "windows-1250" : best.name;

  const odd = sample.match(NOT_WESTERN)?.join("").length ?? 0;
  if ((odd < 3 || odd < count(sample, /[\x80-\xff]/g) / 10) && isOfOneAlphabet(sample)) return WESTERN;
  throw new Error(
    'It is not UTF-8, and does not say which character set it has. Name that on its source, as in encoding="windows-1250".',
  );
}

/** Another Latin alphabet, read as Western, mixes accents that no one language has. A foreign name or two may do so too. */
function isOfOneAlphabet(sample: string): boolean {
  const letters = sample.toLowerCase().match(/[\xdf-\xf6\xf8-\xff]/g) ?? [];
  const fits = (alphabet: string) =>
    letters.filter((letter) => !alphabet.includes(letter)).length <= letters.length / 20;
  return !AMBIGUOUS.test(letters.join("")) || ALPHABETS.some(fits);
}

/** The texts that are not ASCII. Markup and scripts would pass for English. */
function sampleOf(bytes: Buffer): string {
  const texts = bytes.toString("latin1").split(/[<>"\n]/);
  const telling = texts.filter((text) => /[\x80-\xff]/.test(text) || text.includes("\x1b"));
  return telling.join(" ").slice(0, LONGEST_SAMPLE);
}

/** In other character sets, far fewer bytes happen to make a character of UTF-8 than do not. */
function isMostlyUtf8(bytes: Buffer): boolean {
  const text = bytes.toString();
  const broken = count(text, /\ufffd/g);
  const whole = count(text, /[\x80-\ufffc]/g);
  return whole > 0 && (broken === 1 || whole >= 2 * broken);
}

const count = (text: string, sign: RegExp) => text.match(sign)?.length ?? 0;
