let mask = (text: string) => text;
let isDated = false;
let progressLine = "";

/** Sets the function that hides secrets in every line of the log. */
export function maskLogs(masker: (text: string) => string): void {
  mask = masker;
}

export function dateLogs(): void {
  isDated = true;
}

/** A page's text may hold escape sequences, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

export function log(line: string): void {
  const date = isDated ? `${new Date().toISOString().slice(0, 19)}Z ` : "";
  process.stderr.write(`${progressLine && CLEAR_LINE}${date}${printable(mask(line))}\n${progressLine}`);
}

const CLEAR_LINE = "\r\x1b[K";

/** On a terminal, keeps a line below the log that the next one replaces. An empty one removes it. */
export function showProgress(line: string): void {
  if (!process.stderr.isTTY) return;
  progressLine = line.slice(0, (process.stderr.columns || 80) - 1);
  process.stderr.write(CLEAR_LINE + progressLine);
}

export function count(number: number, noun: string): string {
  return `${number < 1000 ? number : number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function fileSize(bytes: number): string {
  if (bytes < 999_000) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 999e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
