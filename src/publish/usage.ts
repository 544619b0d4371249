import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { sizeOf } from "../base/write-file.ts";

/** By feed, the bytes of its files in the folder, with those of its mails and parts. */
export function publishedBytes(folder: string): Map<string, number> {
  const bytes = new Map<string, number>();
  for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
    const [id = ""] = entry.name.split(".");
    bytes.set(id, (bytes.get(id) ?? 0) + bytesAt(join(folder, entry.name), entry.isDirectory()));
  }
  return bytes;
}

function bytesAt(path: string, isFolder: boolean): number {
  if (!isFolder) return sizeOf(path) ?? 0;
  const entries = readdirSync(path, { withFileTypes: true });
  return entries.reduce((sum, entry) => sum + bytesAt(join(path, entry.name), entry.isDirectory()), 0);
}
