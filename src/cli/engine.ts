import { setFlagsFromString } from "node:v8";

/** Fits V8 to a program that reads one page after another on a small machine. The library leaves its host alone. */
export function tuneEngine(): void {
  // A page's tree outlives one collection, from which V8 would conclude that all trees live long.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // So little survives that more threads only wait for each other.
  setFlagsFromString("--no-parallel-scavenge");
  // The time is spread over hundreds of functions, and compiling them into one another costs more than it saves.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");
}

/** A daemon meets a changed page now and then, for which most functions are not worth optimising. */
export function tuneEngineForDaemon(): void {
  tuneEngine();
  // V8 would let the heap of a large table grow to four times what is live before it collects.
  setFlagsFromString("--heap-growing-percent=50");
  // Later engines lack this flag.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=1000000");
}

/** On one document, compiling the long regexes of wordings costs more than running them. */
export function tuneEngineForOneDocument(): void {
  setFlagsFromString("--no-regexp-optimization");
}
