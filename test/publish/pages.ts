import { statSync } from "node:fs";
import { join } from "node:path";
import { parseFragment } from "../../src/html/parse.ts";
import { textOf } from "../../src/html/text.ts";

/** What a reader sees of a published page. */
export const textOn = (home, path) => textOf(parseFragment(home.read(`feeds/${path}`).split("<body>")[1]));

export const linksOn = (home, path) =>
  [...home.read(`feeds/${path}`).matchAll(/<a [^>]*href="([^"]*)"/g)].map(([, href]) => href);

/** Differs once the file has been written again. */
export function stampOf(home, path) {
  const { ino, mtimeNs } = statSync(join(home.feeds, path), { bigint: true });
  return `${ino} ${mtimeNs}`;
}
