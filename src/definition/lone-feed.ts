import { UsageError } from "../base/errors.ts";
import type { Feed } from "../model/index.ts";
import { buildTable } from "./table.ts";
import { elementOf } from "./write.ts";

/** A feed of the elements, outside any config file. */
export function feedOf(id: string, elements: string[]): Feed {
  const text = `<feeds>${elementOf("feed", { id }, elements)}</feeds>`;
  const { feeds, mistakes } = buildTable([{ name: "the command line", folder: ".", text }], {});
  if (!feeds[0]) throw new UsageError(mistakes.map(({ message }) => message).join("\n"));
  return feeds[0];
}
