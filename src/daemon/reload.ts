import { existsSync, type FSWatcher, readdirSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/home.ts";

/** Changes when a file in config/ does, or is added: a script may come after the feed that names it. */
export function stampOf(home: Home): string {
  const stamp = (name: string) => {
    const { ino, size, ctimeMs } = statSync(join(home.config, name), { throwIfNoEntry: false }) ?? {};
    return `${name} ${ino} ${size} ${ctimeMs}`;
  };
  const names = existsSync(home.config)
    ? readdirSync(home.config).filter((name) => /^[^.].*\.(?:xml|[cm]?js)$/i.test(name))
    : [];
  return [...names, ".env"].map(stamp).join();
}

/** Calls back once a burst of changes in config/ is over. Not every file system tells, so the daemon also looks for itself. */
export function watchConfig(home: Home, onChange: () => void): FSWatcher | undefined {
  let timer: NodeJS.Timeout | undefined;
  try {
    return watch(home.config, () => {
      clearTimeout(timer);
      timer = setTimeout(onChange, 200).unref();
    }).on("error", () => {});
  } catch {
    return undefined;
  }
}
