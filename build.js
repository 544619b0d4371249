/** Fills dist/. Node loads a few large files in half the time and memory of many small ones, so the source is bundled. */
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, format: "esm", logLevel: "warning" };

/** Each gets its own chunks, so that none is cut into pieces for the sake of another. */
const PROGRAMS = ["cli/main", "index", "worker/thread", "daemon/server-thread"];

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  ...PROGRAMS.map((name) =>
    build({
      ...common,
      entryPoints: { [name]: `src/${name}.ts` },
      outdir: "dist",
      chunkNames: `${name}/[name]-[hash]`,
      platform: "node",
      packages: "external",
      splitting: true,
    }),
  ),
  build({
    ...common,
    entryPoints: {
      main: "src/editor/page/main.ts",
      style: "src/editor/page/style.css",
      index: "src/editor/page/index.html",
      "CODEMIRROR-LICENSE": "node_modules/codemirror/LICENSE",
    },
    outdir: "dist/editor/bundle",
    loader: { ".html": "copy", "": "copy" },
    target: "es2022",
    minify: true,
  }),
]);
chmodSync("dist/cli/main.js", 0o755);
