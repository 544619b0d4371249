import { promisify } from "node:util";
import zlib from "node:zlib";
import { LIMITS } from "../../model/limits.ts";

export const ACCEPT_ENCODING = "gzip, br";

/** `encodings` is a Content-Encoding header. Those that are not known are ignored. */
export async function decompress(body: Buffer, encodings = ""): Promise<Buffer> {
  let bytes = body;
  for (const name of encodings.toLowerCase().split(",").reverse()) {
    if (bytes.length === 0) break;
    if (/gzip|deflate/.test(name)) bytes = await inflate(bytes);
    if (name.trim() === "br") bytes = await brotli(bytes, { maxOutputLength: LIMITS.responseBytes });
  }
  return bytes;
}

const brotli = promisify(zlib.brotliDecompress);

type Inflated = { buffer: Buffer; engine: zlib.InflateRaw };
const isGzip = (bytes: Buffer) => bytes[0] === 0x1f && bytes[1] === 0x8b;
const GZIP_TRAILER = 8;
const MOST_MEMBERS = 1000;

/** Like a browser, this ignores a missing trailer and bytes after it. A deflate stream that is cut short still fails. */
async function inflate(body: Buffer): Promise<Buffer> {
  const parts: Buffer[] = [];
  let [rest, room] = [body, LIMITS.responseBytes];
  do {
    if (parts.length === MOST_MEMBERS) throw Object.assign(new Error(), { code: "Z_DATA_ERROR" });
    rest = rest.subarray(headerLength(rest));
    const limits = { maxOutputLength: Math.max(1, room), info: true };
    const { buffer, engine } = (await promisify(zlib.inflateRaw)(rest, limits)) as unknown as Inflated;
    parts.push(buffer);
    room -= buffer.length;
    rest = rest.subarray(engine.bytesWritten + GZIP_TRAILER);
  } while (isGzip(rest));
  return Buffer.concat(parts);
}

/** The length of a gzip (RFC 1952) or zlib (RFC 1950) header, or 0 for raw deflate. */
function headerLength(bytes: Buffer): number {
  const [first = 0, second = 0, , flags = 0] = bytes;
  if (!isGzip(bytes)) return (first & 0x8f) === 8 && (first * 256 + second) % 31 === 0 ? 2 : 0;
  let length = flags & 4 ? 12 + (bytes[10] ?? 0) + 256 * (bytes[11] ?? 0) : 10;
  for (const named of [8, 16]) if (flags & named) length = bytes.indexOf(0, length) + 1 || bytes.length;
  return length + (flags & 2);
}
