import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { listOf } from "../support/web.ts";

const MISSING = ["Cannot find module", "was installed without its compiled part"];

test.each([
  ...["start", "status", "reset f", "edit", "preview f", "add page.html"].map((command) => [command, ...MISSING]),
  [
    "run",
    "compiled against a different Node.js version using NODE_MODULE_VERSION 1",
    "was compiled for another Node.js",
  ],
  ["run", "invalid ELF header", "cannot load its compiled part (invalid ELF header)"],
])('%s says what to do when loading SQLite fails with "%s"', async (command, failure, fault) => {
  const home = makeHome('<feed id="f"><file path="../page.html"/></feed>', {
    "page.html": listOf("A", "B", "C"),
    "fail.cjs": `process.dlopen = () => { throw new Error("${failure}"); };`,
  });
  const { status, stderr } = await home.program(command, { env: { NODE_OPTIONS: "--require ./fail.cjs" } });
  expect(status).toBe(1);
  expect(stderr).toContain(`better-sqlite3 ${fault}`);
  expect(stderr).toMatch(/^[^\n]* npm run install --prefix ".*better-sqlite3"\n$/);
  expect(stderr).not.toContain("infoscraper.db");
  expect(home.has("data")).toBe(false);
});
