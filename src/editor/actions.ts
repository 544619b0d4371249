/** All that the page can ask for. Each takes the request's JSON, and gives the answer's. */
import { messageOf } from "../base/errors.ts";
import { changesFor, firstPattern } from "./clicks.ts";
import { deleteFeed } from "./files/delete.ts";
import { removeEarlier } from "./files/earlier.ts";
import { createFile, openFile } from "./files/open.ts";
import { newslettersIn, overviewOf } from "./files/overview.ts";
import { saveFile } from "./files/save.ts";
import type { View } from "./protocol.ts";
import type { Tools } from "./samples.ts";
import { tryDraft } from "./trial.ts";

export const actions = {
  overview: overviewOf,
  newsletters: newslettersIn,
  open: openFile,
  create: createFile,
  save: saveFile,
  removeEarlier,
  delete: deleteFeed,
  trial: tryDraft,
  begin: firstPattern,
  edit: changesFor,
  view: viewOf,
} satisfies Record<string, (question: never, tools: Tools) => unknown>;

async function viewOf({ sample: id }: { sample: string }, { samples, patterns }: Tools): Promise<View> {
  const sample = samples.named(id);
  const { masked: document, feed, secrets } = sample;
  const view: View = { text: document.text };
  if (document.kind !== "html") return view;
  try {
    const isMail = sample.document.mail !== undefined;
    sample.frame ??= await patterns.run("frame", { document, isMail }, feed);
    view.frame = `sample/${id}/`;
    if (!isMail) view.lists = await patterns.run("lists", { document, secrets }, feed);
  } catch (error) {
    view.problem = `The page cannot be shown in full: ${messageOf(error)}`;
  }
  return view;
}
