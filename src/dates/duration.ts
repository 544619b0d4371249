/** How long a recording lasts, as pages and feeds write it. */

const unit = (names: string) => String.raw`(?:(\d+(?:[.,]\d+)?) ?(?:${names})(?!\p{L})\.?,? ?(?:and |und |et )?)?`;
const IN_UNITS = new RegExp(
  `^${[
    unit("h|hrs?|hours?|std|stunden?|heures?|horas?|or[ae]|uur|ч|時間|小时"),
    unit("m|mn|mins?|minut[aeio][ns]?|мин|分钟?"),
    unit("s|secs?|seconds?|sek|sekunden?|secondes?|seg|segundos?|сек|秒"),
  ].join("")}$`,
  "iu",
);
const ISO = /^P(?:0[YMD])*T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?$/i;
const CLOCK = /^(?:(\d+):)?(\d+):([0-5]\d)(?:\.\d+)?$/;
const SECONDS = /^()()(\d+(?:\.\d+)?)$/;

/** The seconds of "31:02", "1 h 5 min", "PT31M2S" or "1862", after any label or in brackets. */
export function readDuration(written: string): number | undefined {
  const text = written.trim().replace(/^(?:[^\d]{1,30}[\s:(]|\()(?=\d)|\)$/g, "");
  const [, ...parts] = CLOCK.exec(text) ?? ISO.exec(text) ?? SECONDS.exec(text) ?? IN_UNITS.exec(text) ?? [];
  const seconds = parts.reduce((sum, part) => sum * 60 + Number(part?.replace(",", ".") ?? 0), 0);
  return Math.round(seconds) || undefined;
}
