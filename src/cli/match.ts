import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { log } from "../base/log.ts";
import { readTableFile } from "../definition/folder.ts";
import { holesOf } from "../extract/inspect/holes.ts";
import { print, printColumns, printJson } from "./output.ts";
import { readSource } from "./source.ts";

export default async function match(
  _home: Home,
  options: { url?: string; json?: boolean },
  argument: string,
  example: string,
): Promise<number> {
  if (!existsSync(example))
    throw new UsageError(`There is no file ${example}. Put the HTML example, with its $holes$, in a file.`);
  const like = readTableFile(example);
  const matches = (await readSource(argument, options)).flatMap((document) => holesOf(document, like));
  if (matches.length === 0) log(`Nothing in ${argument} is like ${example}.`);
  if (options.json) printJson(matches);
  else {
    for (const holes of matches) {
      printColumns(Object.entries(holes));
      print();
    }
  }
  return 0;
}
