import { hash } from "node:crypto";

/** 96 bits, as hex, that stand for the given values. Stored keys and GUIDs are made of these: never change it. */
export function hashOf(...values: unknown[]): string {
  return hashBytes(JSON.stringify(values));
}

export function hashBytes(bytes: Uint8Array | string): string {
  return hash("sha256", bytes).slice(0, 24);
}

/** A hash of a part of the table, which moving it in its file does not change. The order of its keys does. */
export function versionOf(...parts: unknown[]): string {
  return hashOf(JSON.stringify(parts, (key, value) => (key === "place" ? undefined : value)));
}
