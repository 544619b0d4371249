/** `npm run fit -- FOLDER [TASK…]`. Each file in tasks/ exports `reads(folder)`, whether its labels are there, and `run(folder)`. */
import { mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const [given, ...named] = process.argv.slice(2);
const folder = resolve(process.env.INIT_CWD ?? ".", given ?? "");
const tasks = readdirSync("fit/tasks").map((file) => file.replace(/\.js$/, ""));
let count = 0;
for (const task of given ? tasks.filter((name) => named.length === 0 || named.includes(name)) : []) {
  // Node.js 20 reads no TypeScript, so a task is bundled with the source that it measures.
  mkdirSync("dist/fit", { recursive: true });
  const outfile = join("dist/fit", `${task}.js`);
  await build({
    entryPoints: [`fit/tasks/${task}.js`],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  const { reads, run } = await import(pathToFileURL(outfile));
  if (!reads(folder)) continue;
  console.log(`${task}:`);
  await run(folder);
  count++;
}
if (count === 0) {
  console.error(
    `Name a folder of labelled inputs, as docs/contributing/fitting.md describes: npm run fit -- FOLDER [${tasks.join(" | ")}]`,
  );
  process.exitCode = 2;
}
