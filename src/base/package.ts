import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { hashBytes } from "./hash.ts";

const MANIFEST = createRequire(import.meta.url).resolve("infoscraper/package.json");

export const VERSION: string = JSON.parse(readFileSync(MANIFEST, "utf8")).version;

let release: string | undefined;

/** Changes with the code that reads and cleans items, also where a clone was pulled between two versions. */
export function releaseOf(): string {
  release ??= `${VERSION} ${hashBytes(readFileSync(packageFile("dist/worker/thread.js")))}`;
  return release;
}

/** Where one of this package's files is, whether the code runs from its source or from a bundle. */
export function packageFile(path: string): string {
  return join(dirname(MANIFEST), path);
}
