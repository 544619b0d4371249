import type { Actions } from "../samples.ts";
import { createFile, openFile, overviewOf } from "./open.ts";
import type { FileApi } from "./protocol.ts";
import { saveFile } from "./save.ts";

export const fileActions: Actions<FileApi> = {
  overview: (_, { workers }) => overviewOf(workers.home),
  open: ({ name, feed }, { workers }) => openFile(workers.home, name, feed),
  create: ({ url }, { workers }) => createFile(workers.home, url),
  save: (file, { workers }) => saveFile(workers.home, file),
};
