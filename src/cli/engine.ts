import { setFlagsFromString } from "node:v8";

/** Fits V8 to a program that reads one page after another on a small machine. The library leaves its host alone. */
export function tuneEngine(): void {
  // A page's tree outlives one collection, from which V8 would conclude that all trees live long.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // So little survives that more threads only wait for each other.
  setFlagsFromString("--no-parallel-scavenge");
  // The time is spread over hundreds of functions, and compiling them into one another costs more than it saves.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");
  // Most of them are not worth optimising, least of all before they have met several sites. Later engines lack this flag.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=700000");
}

export function tuneEngineForDaemon(): void {
  tuneEngine();
  // V8 would let the heap of a daemon with many feeds grow to four times what is live before it collects.
  setFlagsFromString("--heap-growing-percent=50");
}

/** On one document, compiling the long regexes of word lists costs more than running them. */
export function tuneEngineForOneDocument(): void {
  setFlagsFromString("--no-regexp-optimization");
}
