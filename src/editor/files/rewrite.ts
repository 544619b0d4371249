import { chmodSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../base/home.ts";
import { writeWhole } from "../../base/write-file.ts";

/** Replaces a file of config/ in one step with what `edit` makes of its bytes, and keeps its permissions. */
export function rewrite(home: Home, name: string, edit: (before: Buffer) => Buffer): Buffer {
  // Renaming over a link would replace the link.
  const path = realpathSync(join(home.config, name));
  const bytes = edit(readFileSync(path));
  const { mode } = statSync(path);
  if (writeWhole(path, bytes, { mode, flush: true })) chmodSync(path, mode);
  return bytes;
}
