import { type Message, type ReadOptions, readMessages } from "../mail/message/index.ts";
import { LIMITS, megabytes } from "../model/limits.ts";

/** Reads a mail of the given size or, if that is over the limit, its headers with a text that says so. */
export async function readWithinLimit(
  raw: Buffer,
  size: number,
  options: ReadOptions,
): Promise<[Message, ...Message[]]> {
  if (size <= LIMITS.mailBytes) return readMessages(raw, options);
  const [{ document, routes }] = await readMessages(headersIn(raw), options);
  const text = `This mail was too large to read: ${megabytes(size)}, where the limit is ${megabytes(LIMITS.mailBytes)}. Open it in your mail program.`;
  return [{ document: { ...document, kind: "text", text, isPlaceholder: true }, routes }];
}

export function headersIn(raw: Buffer): Buffer {
  const end = raw.toString("latin1", 0, 1_000_000).search(/\r?\n\r?\n|$/);
  return Buffer.concat([raw.subarray(0, end), Buffer.from("\r\n\r\n")]);
}
