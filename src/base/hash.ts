import { hash, timingSafeEqual } from "node:crypto";

/** A 96-bit hash of the values, in hex. Stored keys and GUIDs are made with it, so never change it. */
export function hashOf(...values: unknown[]): string {
  return hashBytes(JSON.stringify(values));
}

export function hashBytes(bytes: Uint8Array | string): string {
  return hash("sha256", bytes).slice(0, 24);
}

/** A hash of a part of a definition. Its place in the file does not count, but the order of its keys does. */
export function versionOf(...parts: unknown[]): string {
  return hashOf(JSON.stringify(parts, (key, value) => (key === "place" ? undefined : value)));
}

/** Compares in constant time. */
export const isSame = (given: string, secret: string) =>
  timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", secret, "buffer"));
