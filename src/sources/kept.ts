import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../base/errors.ts";
import { writeWhole } from "../base/write-file.ts";

/** State that all requests to one host or account share. Its file in data/ shares it with other processes too. */
export class Kept<State extends object> {
  static readonly #all = new Map<string, Kept<object>>();
  #state: State;
  #modified: number | undefined;

  /** Without a data folder, it is kept in memory only. */
  static of<State extends object>(data: string | undefined, name: string, initial: State): Kept<State> {
    const path = join(data ?? "", `${name}.json`);
    const kept = Kept.#all.get(path) ?? new Kept(data && path, initial);
    Kept.#all.set(path, kept);
    return kept as Kept<State>;
  }

  private constructor(
    readonly path: string | undefined,
    readonly initial: State,
  ) {
    this.#state = initial;
  }

  /** Another process may have written the file since, or the user deleted it. */
  get state(): State {
    const modified = this.path ? statSync(this.path, { throwIfNoEntry: false })?.mtimeMs : undefined;
    if (!this.path || modified === this.#modified) return this.#state;
    this.#modified = modified;
    try {
      this.#state = { ...this.initial, ...JSON.parse(readFileSync(this.path, "utf8")) };
    } catch {
      this.#state = this.initial;
    }
    return this.#state;
  }

  /** A file that exists is always kept up to date. */
  update(changes: Partial<State>, needsFile = true): void {
    this.#state = { ...this.state, ...changes };
    if (!this.path || !(needsFile || this.#modified)) return;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      writeWhole(this.path, JSON.stringify(this.#state), { mode: 0o600 });
      this.#modified = statSync(this.path).mtimeMs;
    } catch (error) {
      // Another process has just renamed the same temporary file into place.
      if (codeOf(error) !== "ENOENT") throw error;
    }
  }
}
