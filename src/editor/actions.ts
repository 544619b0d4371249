/** All that the page can ask for. */
import { messageOf } from "../base/errors.ts";
import { changesFor } from "./clicks.ts";
import { createFile, openFile, overviewOf } from "./files.ts";
import type { Api } from "./protocol.ts";
import type { Tools } from "./samples.ts";
import { saveFile } from "./save.ts";
import { tryDraft } from "./trial.ts";

type Actions = {
  [Name in keyof Api]: (
    question: Parameters<Api[Name]>[0],
    tools: Tools,
  ) => ReturnType<Api[Name]> | Promise<ReturnType<Api[Name]>>;
};

export const actions: Actions = {
  overview: (_, { workers }) => overviewOf(workers.home),
  open: ({ name, feed }, { workers }) => openFile(workers.home, name, feed),
  create: ({ url }, { workers }) => createFile(workers.home, url),
  save: (file, { workers }) => saveFile(workers.home, file),
  trial: tryDraft,
  edit: changesFor,

  async view({ sample: id }, { samples, workers }) {
    const sample = samples.named(id);
    const { kind, text } = sample.masked;
    if (kind !== "html") return { kind, text };
    try {
      const isMail = sample.document.mail !== undefined;
      sample.frame ??= await workers.patterns.run("frame", { document: sample.masked, isMail }, sample.feed);
      return { kind, text, frame: `sample/${id}/` };
    } catch (error) {
      return { kind, text, problem: `It cannot be shown as a page: ${messageOf(error)}` };
    }
  },

  lists({ sample: id }, { samples, workers }) {
    const { masked, feed, secrets } = samples.named(id);
    return workers.patterns.run("lists", { document: masked, secrets }, feed);
  },
};
