import { join, resolve } from "node:path";

/** The folders of one installation. */
export interface Home {
  root: string;
  config: string;
  feeds: string;
  data: string;
}

export function homeAt(folder: string | undefined): Home {
  const root = resolve(folder || process.env.INFOSCRAPER_HOME || ".");
  return { root, config: join(root, "config"), feeds: join(root, "feeds"), data: join(root, "data") };
}
