import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** A heavy package, loaded at its first use, so that commands and feeds that never need it do not pay for it. */
export function lazy<Package>(name: string): () => Package {
  let loaded: Package | undefined;
  return () => {
    loaded ??= require(name) as Package;
    return loaded;
  };
}
