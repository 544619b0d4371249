import { promisify } from "node:util";
import zlib from "node:zlib";
import { LIMITS } from "../../model/limits.ts";

const DECODERS: Record<string, (body: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>> = {
  gzip: promisify(zlib.unzip),
  "x-gzip": promisify(zlib.unzip),
  deflate: promisify(zlib.unzip),
  br: promisify(zlib.brotliDecompress),
};

export const ACCEPT_ENCODING = "gzip, br";

export async function decompress(body: Buffer, encodings = ""): Promise<Buffer> {
  let bytes = body;
  for (const name of encodings
    .toLowerCase()
    .split(/\s*,\s*/)
    .reverse()) {
    if (bytes.length > 0 && Object.hasOwn(DECODERS, name))
      bytes = (await DECODERS[name]?.(bytes, { maxOutputLength: LIMITS.responseBytes })) ?? bytes;
  }
  return bytes;
}
