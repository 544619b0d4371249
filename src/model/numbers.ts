/** Numbers as prices are written. */

const NUMBER =
  /(?:(?<![\p{L}\d])[-−](?=\p{Sc}?\d)\p{Sc}?)?(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)|\d+|(?<![\p{L}\d])(?=\.\d))(?:[.,]\d+)*/gu;
const CURRENCY = String.raw`(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF|kr|zł|Kč|Rs\.?)|[円元원]|руб)`;
const [CURRENCY_BEFORE, CURRENCY_AFTER] = [`${CURRENCY} ?$`, `^(?:[.,][-–—])? ?${CURRENCY}`].map(
  (source) => new RegExp(source, "u"),
);

const NOT_TO_PAY = /\b(?:was|save|rrp|msrp|uvp|statt|(?:regular|list|original|old) price)\W{0,4}$/iu;

/** The price in a text, or else its first number: one, or the two ends of a range. */
export function numbersIn(written: string, language?: string): number[] {
  const text = written.normalize("NFKC");
  const found = Array.from(text.matchAll(NUMBER), ({ 0: digits, index }) => ({
    digits,
    start: index,
    end: index + digits.length,
  })).filter(({ digits }) => /\d/.test(digits));
  const isPrice = ({ digits, start, end }: (typeof found)[number]) =>
    CURRENCY_BEFORE?.test(text.slice(Math.max(0, start - 5), start)) ||
    CURRENCY_AFTER?.test(text.slice(end, end + 7)) ||
    /\p{Sc}/u.test(digits);
  const isRange = (at: number) => {
    const [low, high] = [found[at], found[at + 1]];
    return (
      !!low &&
      !!high &&
      /^\W{0,3}(?:[-–—~〜]|to|bis|à)\W{0,3}$/u.test(
        text.slice(low.end, high.start + (/^[-−]/.test(high.digits) ? 1 : 0)),
      )
    );
  };
  const isFormer = ({ start }: (typeof found)[number]) => NOT_TO_PAY.test(text.slice(Math.max(0, start - 24), start));
  let priced = found.findIndex((each) => isPrice(each) && !isFormer(each));
  if (priced < 0) priced = Math.max(0, found.findIndex(isPrice));
  // Of two prices side by side, the higher one is struck out.
  const [one, other] = [found[priced], found[priced + 1]];
  const isPair = one && other && isPrice(other) && /^[\s~\p{Sc}]+$/u.test(text.slice(one.end, other.start));
  if (isPair && Math.abs(toNumber(other.digits, language)) < toNumber(one.digits, language)) priced++;
  const first = isRange(priced - 1) ? priced - 1 : priced;
  return found
    .slice(first, first + (isRange(first) ? 2 : 1))
    .map(({ digits }, at) => (at > 0 ? Math.abs(toNumber(digits, language)) : toNumber(digits, language)));
}

function toNumber(digits: string, language: string | undefined): number {
  const marks: string[] = digits.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  // "1.299" has a thousands mark, unless the language says that this one is decimal.
  const mayGroup =
    /^\D*[1-9]\d{0,2}[.,]\d{3}$/.test(digits) &&
    !(language && (1.5).toLocaleString(`${language}-u-nu-latn`)[1] === last);
  const isDecimal = last && !mayGroup && marks.indexOf(last) === marks.length - 1;
  const [whole = "", fraction = "0"] = isDecimal ? digits.split(last) : [digits];
  return (/^[-−]/.test(digits) ? -1 : 1) * Number(`${whole.replace(/\D/g, "")}.${fraction}`);
}
