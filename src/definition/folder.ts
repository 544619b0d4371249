import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { lazy } from "../base/lazy.ts";
import type { Mistake, Table } from "../model/index.ts";
import { LIMITS, megabytes } from "../model/limits.ts";
import { idsIn } from "./ids.ts";
import { withPlainLineEnds } from "./lines.ts";
import type { Scope } from "./scope.ts";
import { buildTable, type TableFile } from "./table.ts";

const sniffer = lazy<typeof import("encoding-sniffer")>("encoding-sniffer");

/** What config/ holds, before it is understood. */
export interface Config {
  files: TableFile[];
  variables: Scope["variables"];
  unreadable: Mistake[];
}

export function readTable(home: Home): Table {
  return tableOf(readConfig(home));
}

export function tableOf({ files, variables, unreadable }: Config, focus?: string): Table {
  const table = buildTable(files, variables, focus);
  return { ...table, mistakes: [...unreadable, ...table.mistakes] };
}

/** `draft` stands in for the file of its name, which need not exist yet. */
export function readConfig(home: Home, draft?: { name: string; text: string }): Config {
  const unreadable: Mistake[] = [];
  const attempt = <Result>(name: string, read: () => Result): Result | undefined => {
    try {
      return read();
    } catch (error) {
      unreadable.push({ place: { file: `config/${name}`, line: 1, column: 1 }, message: messageOf(error) });
    }
  };

  const variables = { ...attempt(".env", () => readEnvFile(home)), ...process.env };
  const names = attempt("", () => namesToRead(home, draft?.name)) ?? [];
  const files = names.flatMap((name) => {
    const text = name === draft?.name ? draft.text : attempt(name, () => readTableFile(join(home.config, name)));
    return text === undefined ? [] : { name: `config/${name}`, folder: home.config, text };
  });
  return { files, variables, unreadable };
}

function namesToRead(home: Home, draft: string | undefined): string[] {
  const names = tableFileNames(home);
  if (draft !== undefined && !names.includes(draft)) names.push(draft);
  if (names.length > 0) return names;
  throw new Error(
    `There is no .xml file in ${home.config}. Run \`infoscraper init\`, or name your home folder with --home.`,
  );
}

/** Editors keep their lock and backup files under names that begin with a dot. */
export function tableFileNames(home: Home): string[] {
  return existsSync(home.config)
    ? readdirSync(home.config)
        .filter((name) => /^[^.].*\.xml$/i.test(name))
        .sort()
    : [];
}

/** The text of a config file with plain line ends, unless it has never been saved. */
export function savedText(home: Home, name: string): string | undefined {
  return tableFileNames(home).includes(name) ? withPlainLineEnds(readTableFile(join(home.config, name))) : undefined;
}

export function readTableFile(path: string): string {
  if (statSync(path).size > LIMITS.tableBytes)
    throw new Error(`This file is over the limit of ${megabytes(LIMITS.tableBytes)}. Split it into several.`);
  return decodeTable(readFileSync(path));
}

export function decodeTable(bytes: Buffer): string {
  return sniffer().decodeBuffer(bytes, { transportLayerEncodingLabel: declaredEncoding(bytes) });
}

export function declaredEncoding(bytes: Buffer): string {
  // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
  const declared = /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?16)([\w-]+)/i.exec(bytes.toString("latin1", 0, 500))?.[1];
  return declared ?? "utf-8";
}

/** Unlike Node's own reader, this keeps a "#" inside a password. */
export function readEnvFile(home: Home): Record<string, string> {
  const path = join(home.config, ".env");
  if (!existsSync(path)) return {};
  const text = sniffer().decodeBuffer(readFileSync(path), { transportLayerEncodingLabel: "utf-8" });
  const lines = text.matchAll(
    /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"(.*)"|'(.*)'|(.*?))(?:[ \t]+#.*|[ \t]*)$/gm,
  );
  return Object.fromEntries(Array.from(lines, ([, name, double, single, bare]) => [name, double ?? single ?? bare]));
}

/** The names that a new feed cannot have: those of the files, and every id in them, even in one with a mistake. */
export function takenIds(home: Home): Set<string> {
  const idsOf = (name: string) => idsIn([{ text: readTableFile(join(home.config, name)) }]);
  return new Set(tableFileNames(home).flatMap((name) => [name.slice(0, -4).toLowerCase(), ...idsOf(name)]));
}
