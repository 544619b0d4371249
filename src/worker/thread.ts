/** All that runs users' patterns and scripts, or parses a stranger's HTML. Deadlines start once the code is loaded. */

import { Console } from "node:console";
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../base/errors.ts";
import { extractArticle } from "../extract/article.ts";
import type { FurtherPage } from "../extract/further-pages.ts";
import { extract, type Task } from "../extract/index.ts";
import { withText } from "../extract/pdf.ts";
import { cleanAgain, type StoredMail } from "../mail/clean-again.ts";
import type { Document, FeedInfo, Fields, Follow, Rules, Script, Stored, Verdict } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import { isWatch } from "../model/sources.ts";
import type { Instructions } from "../patterns/context.ts";
import { cleanPage, type Refinement, refine } from "../rules/index.ts";
import { Deadline } from "./deadline.ts";
import { runFilter, runOnChange, useVariables, type Variables } from "./scripts.ts";

// What a script prints must not get into a command's results.
globalThis.console = new Console(process.stderr);

const deadline = new Deadline(workerData.limits, workerData.buffer);

interface ArticleTask {
  document: Document;
  follow: Follow;
  item: Fields;
  instructions: Omit<Instructions, "patterns">;
  further?: FurtherPage;
}

interface RulesTask extends Omit<Refinement, "rules"> {
  items: { item: Stored; rules: Rules }[];
  variables: Variables;
}

const jobs = {
  async extract({ document: given, task }: { document: Document; task: Task }) {
    const document = isWatch(task.patterns) ? await withPdfText(given) : given;
    deadline.startForText(document.text.length + (task.secondReading?.text.length ?? 0));
    const { issue, ...extraction } = extract(document, { ...task, onPattern: deadline.at });
    deadline.startForText(issue?.html.length ?? 0);
    return { ...extraction, issue: issue && { ...issue, html: cleanPage(issue.html) } };
  },

  cleanAgain(stored: StoredMail) {
    deadline.startForText(2 * stored.page.html.length);
    const { page, items } = cleanAgain(stored);
    return { page: { ...page, html: cleanPage(page.html) }, items };
  },

  async article({ document: given, follow, item, instructions, further }: ArticleTask) {
    const document = await withPdfText(given);
    deadline.startForText(document.text.length);
    return extractArticle(document, follow, item, { ...instructions, onPattern: deadline.at }, further);
  },

  /** A verdict on each item, or the error that prevented one. */
  async refine({ items, variables, ...refinement }: RulesTask) {
    useVariables(variables);
    const verdicts: (Verdict | { error: string })[] = [];
    for (const { item, rules } of items)
      verdicts.push(await judge(item, { rules, ...refinement }).catch((error) => ({ error: messageOf(error) })));
    return verdicts;
  },

  announce(task: { script: Script; items: Fields[]; feed: FeedInfo; variables: Variables }) {
    useVariables(task.variables);
    return runOnChange(task.script, task.items, task.feed, deadline);
  },

  frame: inspection("frameOf"),
  lists: inspection("listsOf"),
  correctPage: inspection("correctPage"),
  correctMail: inspection("correctMail"),
  countItems: inspection("countItems"),
  splitMail: inspection("splitMail"),
  watchedPart: inspection("watchedPart"),
  fieldSelector: inspection("fieldSelector"),
};

export type Jobs = typeof jobs;

parentPort?.on("message", async ({ name, task }: { name: keyof Jobs; task: never }) => {
  const run = async () => ({ result: await jobs[name](task) });
  const reply = await run().catch((error) => ({ error: messageOf(error) }));
  deadline.stop();
  parentPort?.postMessage(reply);
});

function withPdfText(document: Document): Promise<Document> {
  deadline.start(deadline.limits.pdfSeconds);
  return withText(document);
}

type Inspections = typeof import("../extract/inspect/for-editor.ts");

/** A job for the editor. Its code is loaded on demand, since most commands never need it. */
function inspection<Name extends keyof Inspections>(name: Name) {
  return async (task: Parameters<Inspections[Name]>[0]) => {
    const inspect = (await import("../extract/inspect/for-editor.ts"))[name];
    deadline.startForText(task.document.text.length);
    return inspect(task as never) as ReturnType<Inspections[Name]>;
  };
}

async function judge(item: Stored, refinement: Refinement): Promise<Verdict> {
  let { fields } = item;
  for (const script of refinement.rules.scripts) {
    const filtered = await runFilter(script, fields, deadline);
    if (!filtered) return { dropped: { reason: `the script at ${formatPlace(script.place)}`, places: [script.place] } };
    fields = filtered;
  }
  deadline.startForText([fields, item.earlier?.fields ?? {}].flatMap(Object.values).join("").length);
  return refine(item, { onRule: deadline.at, ...refinement }, fields);
}
