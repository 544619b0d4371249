#!/usr/bin/env node
import { runCommand } from "./program.ts";

// A reader such as `head` may close the pipe before all is written.
process.stdout.on("error", () => process.exit());

void runCommand(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
