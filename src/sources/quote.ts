import { MASK, messageMasker } from "../secrets/mask.ts";

const LONGEST = 300;
/** A server may echo a secret cut short, so this many of its first characters are looked for. */
const START = 12;

/** A server's words, fit for a log: one short line, without the secrets that it was sent and may echo. */
export function quotable(words: string, secrets: (string | undefined)[]): string {
  // IMAP escapes quotes and backslashes as JSON does.
  const spellings = secrets.flatMap((secret) => (secret ? [secret, JSON.stringify(secret).slice(1, -1)] : []));
  const starts = spellings.map((secret) => secret.slice(0, START));
  const isSaslLogin = (base64: string) =>
    Buffer.from(base64, "base64")
      .toString()
      .split(/\0|Bearer /)
      .some((field) => starts.some((start) => field.startsWith(start)));
  const isCutShort = (word: string) => starts.some((start) => start.length === START && word.includes(start));

  const mask = messageMasker(Object.fromEntries(spellings.entries()));
  const line = mask(words.replace(/[a-z\d+/]{4,}=*/gi, (run) => (isSaslLogin(run) ? MASK : run)))
    .replace(/\S+/g, (word) => (isCutShort(word) ? MASK : word))
    .replace(/[\p{C}\s]+/gu, " ")
    .trim();
  return line.length > LONGEST ? `${line.slice(0, LONGEST).toWellFormed()}…` : line;
}
