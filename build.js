/** Fills dist/. Node loads a few large files in half the time and memory of many small ones, so the source is bundled. */
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { build } from "esbuild";

const common = { bundle: true, format: "esm", logLevel: "warning", write: false };

/** Each gets its own chunks, so that none is cut into pieces for the sake of another. */
const program = (name, more = { packages: "external" }) =>
  build({
    ...common,
    entryPoints: { [name]: `src/${name}.ts` },
    outdir: "dist",
    chunkNames: `${name}/[name]-[hash]`,
    platform: "node",
    splitting: true,
    ...more,
  });

/** The licences of the packages that a bundle holds. */
function licencesOf({ metafile }) {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const texts = [...new Set(folders)].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
  });
  return texts.join("\n\n");
}

/** Leaves unchanged files alone: `npx` builds a clone again, perhaps while its daemon is running. */
function fillDist(files) {
  for (const [path, text] of files) {
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
  }
  for (const entry of readdirSync("dist", { recursive: true, withFileTypes: true })) {
    const path = resolve(entry.parentPath, entry.name);
    if (entry.isFile() && !files.has(path)) rmSync(path);
  }
}

const bundles = await Promise.all([
  // Every command waits for a worker to start, so its packages are bundled too.
  program("worker/thread", { metafile: true, external: ["unpdf"] }),
  build({
    ...common,
    entryPoints: {
      main: "src/editor/page/main.ts",
      style: "src/editor/page/style.css",
      index: "src/editor/page/index.html",
    },
    outdir: "dist/editor/bundle",
    loader: { ".html": "copy" },
    target: "es2022",
    minify: true,
    metafile: true,
  }),
  ...["cli/main", "index", "daemon/server-thread"].map((name) => program(name)),
]);
const [worker, page] = bundles;
fillDist(
  new Map([
    ...bundles.flatMap(({ outputFiles }) => outputFiles.map(({ path, text }) => [path, text])),
    [resolve("dist/worker/LICENSES"), licencesOf(worker)],
    [resolve("dist/editor/bundle/LICENSES"), licencesOf(page)],
  ]),
);
chmodSync("dist/cli/main.js", 0o755);
