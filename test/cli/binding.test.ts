import { expect, onTestFinished, test, vi } from "vitest";
import { makeHome } from "../support/home.ts";
import { listOf } from "../support/web.ts";

test.each([
  ["Cannot find module", "was installed without its compiled part"],
  ["compiled against a different Node.js version using NODE_MODULE_VERSION 1", "was compiled for another Node.js"],
  ["invalid ELF header", "cannot load its compiled part (invalid ELF header)"],
])('when loading SQLite fails with "%s", every command that needs it says so', async (failure, fault) => {
  const home = makeHome('<feed id="f"><file path="../page.html"/></feed>', { "page.html": listOf("A", "B", "C") });
  const loading = vi.spyOn(process, "dlopen").mockImplementation(() => {
    throw new Error(failure);
  });
  onTestFinished(() => loading.mockRestore());
  for (const command of ["run", "start", "status", "reset f", "edit", "preview f", "add page.html"]) {
    const { status, stderr } = await home.cli(command);
    expect(status, command).toBe(1);
    expect(stderr).toContain(`better-sqlite3 ${fault}`);
    expect(stderr).toMatch(/^[^\n]* npm run install --prefix ".*better-sqlite3"\n$/);
    expect(stderr).not.toContain("infoscraper.db");
  }
  expect(home.has("data")).toBe(false);
});
