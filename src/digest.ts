import { hash } from "node:crypto";

/** 96 bits, as hex, that stand for the given values. Stored keys and GUIDs are made of these: never change it. */
export function digest(...values: unknown[]): string {
  return digestBytes(JSON.stringify(values));
}

export function digestBytes(bytes: Uint8Array | string): string {
  return hash("sha256", bytes).slice(0, 24);
}

/** A digest of a part of the table, which moving it in its file does not change. The order of its keys does. */
export function versionOf(...parts: unknown[]): string {
  return digest(JSON.stringify(parts, (key, value) => (key === "place" ? undefined : value)));
}
