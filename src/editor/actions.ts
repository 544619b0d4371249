/** All that the page can ask for. */
import { messageOf } from "../base/errors.ts";
import { changesFor } from "./clicks.ts";
import { fileActions } from "./files/actions.ts";
import type { Api } from "./protocol.ts";
import type { Actions } from "./samples.ts";
import { tryDraft } from "./trial.ts";

export const actions: Actions<Api> = {
  ...fileActions,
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
