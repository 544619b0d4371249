import type { Pattern } from "./patterns.ts";
import type { Source } from "./table.ts";

export const isEml = (path: string) => /\.eml$/i.test(path);

/** Whether a source is a mailbox's folder or a saved mail. */
export function readsMail(source: { kind: Source["kind"]; path?: string }): boolean {
  return source.kind === "mail" || isEml(source.path ?? "");
}

export const isWatch = (patterns: readonly Pattern[]) => patterns.some(({ kind }) => kind === "watch");

/** In a merge's `feeds`, the notices of status.xml. */
export const STATUS = "status";

export const takesStatus = ({ sources }: { sources: Source[] }) =>
  sources.some((source) => source.kind === "merge" && source.names.includes(STATUS));
