import { statSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import type { FeedInfo, Fields, Script, ScriptModule } from "../model/index.ts";
import { messageMasker } from "../secrets/mask.ts";
import type { Deadline, TimeLimits } from "./deadline.ts";

/** The variables of config/.env that the environment lacks. */
export type Variables = Record<string, string>;

/** Shorter values are not masked in errors, since they may be everyday words. */
const DISTINCTIVE = 8;

let current: Variables = {};

/** Puts them into this thread's own `process.env`. */
export function useVariables(variables: Variables): void {
  for (const name in current) delete process.env[name];
  current = variables;
  Object.assign(process.env, variables);
}

/** The item as the script's `filter` leaves it, or `null` if that drops it. */
export function runFilter(script: Script, item: Fields, deadline: Deadline): Promise<Fields | null> {
  return withModule(script, "filterSeconds", deadline, async ({ filter }) => {
    const result = filter ? await filter(structuredClone(item)) : item;
    if (result === null) return null;
    if (typeof result !== "object" || Array.isArray(result))
      throw new Error(`filter returned ${typeof result}. Return the item, or null to drop it.`);
    const text = (value: unknown) => (value instanceof Date ? value.toISOString() : String(value));
    const entries = Object.entries(result).filter(([, value]) => value !== undefined && value !== null);
    return Object.fromEntries(
      entries.map(([name, value]) => [name, name === "category" ? [value].flat().map(text) : text(value)]),
    );
  });
}

export function runOnChange(script: Script, items: Fields[], feed: FeedInfo, deadline: Deadline): Promise<void> {
  return withModule(script, "onChangeSeconds", deadline, async ({ onChange }) => {
    await onChange?.(structuredClone(items), feed);
  });
}

async function withModule<Result>(
  script: Script,
  limit: keyof TimeLimits,
  deadline: Deadline,
  use: (module: ScriptModule) => Promise<Result>,
): Promise<Result> {
  deadline.start(deadline.limits[limit], script.place);
  try {
    // A module is loaded once per address, so it needs a new one when it or a variable is edited.
    const edition = hashOf(statSync(script.path).mtimeMs, current);
    const module: ScriptModule = await import(`${pathToFileURL(script.path)}?${edition}`);
    if (!module.filter && !module.onChange)
      throw new Error("it exports neither filter nor onChange. Write `export function filter(item) {…}`.");
    return await use(module);
  } catch (error) {
    const name = basename(script.path);
    const line = error instanceof Error ? error.stack?.split(`${name}?`)[1]?.split(":")[1] : undefined;
    const mask = messageMasker(
      Object.fromEntries(Object.entries(current).filter(([, value]) => value.length >= DISTINCTIVE)),
    );
    throw new Error(`the script ${name}${line ? `:${line}` : ""} failed: ${mask(messageOf(error))}`);
  }
}
