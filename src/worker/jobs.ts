/** All that runs users' patterns and scripts, or parses a stranger's HTML. Deadlines start once the code is loaded. */

import { messageOf } from "../base/errors.ts";
import { extractArticle } from "../extract/article.ts";
import type { FurtherPage } from "../extract/further-pages.ts";
import { extract, type Task } from "../extract/index.ts";
import { withText } from "../extract/pdf.ts";
import { cleanAgain, type StoredMail } from "../mail/clean-again.ts";
import type { Document, FeedInfo, Fields, Follow, Rules, Script, Stored, Verdict } from "../model/index.ts";
import { LIMITS, secondsFor } from "../model/limits.ts";
import { formatPlace } from "../model/place.ts";
import { isWatch } from "../model/sources.ts";
import type { Instructions } from "../patterns/context.ts";
import { cleanPage, type Refinement, refine } from "../rules/index.ts";
import { runFilter, runOnChange, useVariables, type Variables } from "./scripts.ts";
import type { Watch } from "./watch.ts";

interface Judged {
  item: Stored;
  rules: Rules;
}

export const jobs = {
  async extract({ document: given, task }: { document: Document; task: Task }, watch: Watch) {
    const document = isWatch(task.patterns) ? await opened(given, watch) : given;
    watch.start(secondsFor(document.text.length + (task.secondReading?.text.length ?? 0)));
    const { issue, ...extraction } = extract(document, { ...task, onPattern: watch.at });
    watch.start(secondsFor(issue?.html.length ?? 0));
    return { ...extraction, issue: issue && { ...issue, html: cleanPage(issue.html) } };
  },

  cleanAgain(stored: StoredMail, watch: Watch) {
    watch.start(secondsFor(2 * stored.page.html.length));
    const { page, items } = cleanAgain(stored);
    return { page: { ...page, html: cleanPage(page.html) }, items };
  },

  async article(
    task: {
      document: Document;
      follow: Follow;
      item: Fields;
      instructions: Omit<Instructions, "patterns">;
      further?: FurtherPage;
    },
    watch: Watch,
  ) {
    const document = await opened(task.document, watch);
    watch.start(secondsFor(document.text.length));
    return extractArticle(
      document,
      task.follow,
      task.item,
      { ...task.instructions, onPattern: watch.at },
      task.further,
    );
  },

  /** A verdict on each item, or why there is none. */
  async refine(
    { items, refinement, variables }: { items: Judged[]; refinement: Omit<Refinement, "rules">; variables: Variables },
    watch: Watch,
  ) {
    useVariables(variables);
    const verdicts: (Verdict | { error: string })[] = [];
    for (const { item, rules } of items)
      verdicts.push(await judge(item, { rules, ...refinement }, watch).catch((error) => ({ error: messageOf(error) })));
    return verdicts;
  },

  announce(task: { script: Script; items: Fields[]; feed: FeedInfo; variables: Variables }, watch: Watch) {
    useVariables(task.variables);
    return runOnChange(task.script, task.items, task.feed, watch);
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

function opened(document: Document, watch: Watch): Promise<Document> {
  watch.start(LIMITS.pdfSeconds);
  return withText(document);
}

type Inspections = typeof import("../extract/inspect/for-editor.ts");

/** A job of the editor's, whose code no other command loads. */
function inspection<Name extends keyof Inspections>(name: Name) {
  return async (task: Parameters<Inspections[Name]>[0], watch: Watch) => {
    const inspect = (await import("../extract/inspect/for-editor.ts"))[name];
    watch.start(secondsFor(task.document.text.length));
    return inspect(task as never) as ReturnType<Inspections[Name]>;
  };
}

async function judge(item: Stored, refinement: Refinement, watch: Watch): Promise<Verdict> {
  let { fields } = item;
  for (const script of refinement.rules.scripts) {
    const filtered = await runFilter(script, fields, watch);
    if (!filtered) return { dropped: { reason: `the script at ${formatPlace(script.place)}`, places: [script.place] } };
    fields = filtered;
  }
  watch.start(secondsFor([fields, item.earlier?.fields ?? {}].flatMap(Object.values).join("").length));
  return refine(item, { onRule: watch.at, ...refinement }, fields);
}
