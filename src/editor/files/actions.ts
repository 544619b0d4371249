import type { Actions } from "../samples.ts";
import { deleteFeed } from "./delete.ts";
import { removeEarlier } from "./earlier.ts";
import { createFile, createMailFile, openFile } from "./open.ts";
import { newslettersIn, overviewOf } from "./overview.ts";
import type { FileApi } from "./protocol.ts";
import { saveFile } from "./save.ts";

export const fileActions: Actions<FileApi> = {
  overview: (_, { workers }) => overviewOf(workers.home),
  newsletters: ({ mailbox }, { workers }) => newslettersIn(workers.home, mailbox),
  open: ({ name, feed }, { workers }) => openFile(workers.home, name, feed),
  create: (from, { workers: { home } }) =>
    "url" in from ? createFile(home, from.url) : createMailFile(home, from.newsletter),
  save: (file, { workers, earlier }) => saveFile(workers.home, file, earlier),
  removeEarlier: ({ feed }, { workers, earlier }) => removeEarlier(workers.home, feed, earlier),
  delete({ name, feed }, { workers }) {
    deleteFeed(workers.home, name, feed);
    return overviewOf(workers.home);
  },
};
