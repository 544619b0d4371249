import type { Document } from "../../model/index.ts";
import { wholeOf } from "../../patterns/fragment.ts";
import { matchLike } from "../../patterns/matchers/like.ts";
import { openPage } from "../../patterns/page.ts";
import { plainText } from "../../patterns/values.ts";

/** For each match of an example, the text in its holes. */
export function holesOf(document: Document, example: string): Record<string, string>[] {
  return matchLike(wholeOf(openPage(document)), { example }).map(({ captures = {} }) =>
    Object.fromEntries(Object.entries(captures).map(([name, held]) => [name, plainText(held)])),
  );
}
