import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/**
 * Renames the content into place, so that nobody sees half of it, and leaves alone a file that holds it already.
 * Writers of one path must take turns. Says whether it wrote.
 */
export function writeWhole(
  path: string,
  content: string | Uint8Array,
  options: { mode?: number; flush?: boolean } = {},
): boolean {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  if (sizeOf(path) === bytes.length && readFileSync(path).equals(bytes)) return false;
  // One name per file, so that what a kill leaves behind is overwritten next time. The dot keeps it from being served.
  const draft = join(dirname(path), `.${basename(path)}.tmp`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, bytes, options);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  return true;
}

export function sizeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.size;
}
