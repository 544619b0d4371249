import { promisify } from "node:util";
import zlib from "node:zlib";
import { LIMITS } from "../../model/limits.ts";

const options = { maxOutputLength: LIMITS.responseBytes };
const brotli = (body: Buffer): Promise<Buffer> => promisify(zlib.brotliDecompress)(body, options);
const DECODERS: Record<string, typeof brotli> = { gzip: inflate, "x-gzip": inflate, deflate: inflate, br: brotli };

export const ACCEPT_ENCODING = "gzip, br";

export async function decompress(body: Buffer, encodings = ""): Promise<Buffer> {
  let bytes = body;
  for (const name of encodings
    .toLowerCase()
    .split(/\s*,\s*/)
    .reverse()) {
    if (bytes.length > 0 && Object.hasOwn(DECODERS, name)) bytes = (await DECODERS[name]?.(bytes)) ?? bytes;
  }
  return bytes;
}

type Inflated = { buffer: Buffer; engine: zlib.InflateRaw };
const isGzip = (bytes: Buffer) => bytes[0] === 0x1f && bytes[1] === 0x8b;
const GZIP_TRAILER = 8;
const MOST_MEMBERS = 1000;

/** As in a browser, only the deflate stream counts. It says itself where it ends, so one that is cut short still fails. */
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
  return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
}

/** Of gzip (RFC 1952), of zlib (RFC 1950), or none. */
function headerLength(bytes: Buffer): number {
  const [first = 0, second = 0, , flags = 0] = bytes;
  if (!isGzip(bytes)) return (first & 0x8f) === 8 && (first * 256 + second) % 31 === 0 ? 2 : 0;
  let length = flags & 4 ? 12 + (bytes[10] ?? 0) + 256 * (bytes[11] ?? 0) : 10;
  for (const named of [8, 16]) if (flags & named) length = bytes.indexOf(0, length) + 1 || bytes.length;
  return length + (flags & 2);
}
