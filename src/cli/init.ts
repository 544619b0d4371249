import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/home.ts";
import { packageFile } from "../base/package.ts";
import { tableFileNames } from "../definition/folder.ts";
import { writeSchema } from "../definition/write.ts";
import { print } from "./output.ts";

export async function init(home: Home): Promise<number> {
  const hasConfig = tableFileNames(home).length > 0;
  mkdirSync(home.feeds, { recursive: true });
  writeSchema(home);
  if (hasConfig) {
    print(`${home.config} has config files already, which stay as they are.`);
    return 0;
  }
  for (const name of ["examples.xml", "examples"])
    cpSync(packageFile(`config/${name}`), join(home.config, name), { recursive: true, force: false });
  const option = home.root === process.cwd() ? "" : ` --home ${asShellWord(home.root)}`;
  print(`Wrote ${join(home.config, "examples.xml")}. Next: infoscraper start${option}`);
  return 0;
}

function asShellWord(path: string): string {
  return /^[\w/.:\\-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
