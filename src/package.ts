import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const MANIFEST = createRequire(import.meta.url).resolve("infoscraper/package.json");

export const VERSION: string = JSON.parse(readFileSync(MANIFEST, "utf8")).version;

/** Where one of this package's files is, whether the code runs from its source or from a bundle. */
export function packageFile(path: string): string {
  return join(dirname(MANIFEST), path);
}
