import type { Home } from "../base/home.ts";
import { tagsOf } from "../extract/inspect/tags.ts";
import { readSource } from "./source.ts";

export default async function tags(
  _home: Home,
  options: { url?: string },
  name: string,
  argument: string,
): Promise<number> {
  process.stdout.write(tagsOf(await readSource(argument, options), name));
  return 0;
}
