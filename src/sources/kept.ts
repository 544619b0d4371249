import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import { writeWhole } from "../base/write-file.ts";

/** What all requests to one host or account share. With a data folder, it outlasts the process, in a file for its owner alone. */
export class Kept<State extends object> {
  static readonly #all = new Map<string, Kept<object>>();
  #state: State;
  #modified: number | undefined;

  static of<State extends object>(data: string | undefined, kind: string, key: string, first: State): Kept<State> {
    const name = join(data ?? "", kind, `${hashOf(key)}.json`);
    const kept = Kept.#all.get(name) ?? new Kept(data && name, first);
    Kept.#all.set(name, kept);
    return kept as Kept<State>;
  }

  private constructor(
    readonly path: string | undefined,
    first: State,
  ) {
    this.#state = first;
  }

  /** Another process may have written it since. */
  get state(): State {
    const modified = this.path ? statSync(this.path, { throwIfNoEntry: false })?.mtimeMs : undefined;
    if (this.path && modified && modified !== this.#modified) {
      this.#modified = modified;
      try {
        this.#state = { ...this.#state, ...JSON.parse(readFileSync(this.path, "utf8")) };
      } catch {
        // What it held is learnt again.
      }
    }
    return this.#state;
  }

  update(changes: Partial<State>, isWorthKeeping = true): void {
    this.#state = { ...this.state, ...changes };
    if (!this.path || !(isWorthKeeping || this.#modified)) return;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      writeWhole(this.path, JSON.stringify(this.#state), { mode: 0o600 });
      this.#modified = statSync(this.path).mtimeMs;
    } catch (error) {
      // Another process has just put the same draft in place.
      if (codeOf(error) !== "ENOENT") throw error;
    }
  }
}
