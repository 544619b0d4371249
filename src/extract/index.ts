import { openIssue } from "../mail/issue.ts";
import { OWN_FIELDS } from "../model/fields.ts";
import type { Document, Extraction, Item } from "../model/index.ts";
import { isWatch } from "../model/sources.ts";
import type { Task } from "../patterns/context.ts";
import { openFor, rootOf } from "../patterns/page.ts";
import { tracePatterns } from "../patterns/trace.ts";
import { maskFields, messageMasker } from "../secrets/mask.ts";
import { channelOf } from "./channel.ts";
import { contextFor } from "./context.ts";
import { readMail } from "./mail.ts";
import { nextPage } from "./next.ts";
import { readPage } from "./page.ts";
import { isOneAutoItem, mixesTextAndTree, planFor, selectorsIn, uses, usesTree } from "./plan.ts";
import { readWatch } from "./watch.ts";

export type { Task };

/** A document's items. */
export function extract(document: Document, task: Task): Extraction {
  const { mail } = document;
  const plan = planFor(task.patterns, document);
  if (document.file && !isWatch(plan))
    return {
      items: [],
      channel: {},
      problem: `It is ${document.file.type}, not a page. Check the url, or write <watch/> to hear when the file changes.`,
    };
  const allPatterns = typeof task.next === "object" ? [...plan, task.next] : plan;
  // A feed whose items are picked by selectors, and not as its entries, is XML like any other.
  const isXml = document.isXml || (document.kind === "feed" && !uses(plan, "auto"));
  const page = openFor({ ...document, isXml }, task.explain || mixesTextAndTree(allPatterns), selectorsIn(allPatterns));
  if (document.kind === "html" && !mail && usesTree(plan)) rootOf(page);
  const channel = channelOf(page, document);
  const context = contextFor(task, document, task.language ?? channel.language);
  context.isOneList = isOneAutoItem(plan);
  context.priceLanguage = task.language;
  if (mail) context.issue = openIssue({ ...document, mail }, page.styleOf, task.history?.frame);
  if (task.explain) context.tracer = tracePatterns(allPatterns, page, context.mask);

  const read = isWatch(plan) ? readWatch : readPage;
  const found = context.issue ? readMail(plan, page, context, context.issue) : read(plan, page, context);
  // The address of a source may hold a secret in any of its parts.
  const isPrivate = channel.link && messageMasker(task.secrets)(channel.link) !== channel.link;
  const link = isPrivate ? URL.parse(channel.link ?? "")?.origin : channel.link;
  const title = channel.title && (context.issue?.tidy({ title: channel.title }) ?? channel).title;
  return {
    ...found,
    items: task.values ? withValues(found.items, task.values) : found.items,
    channel: maskFields({ ...channel, link, title, language: context.language }, context.mask),
    next: task.next && nextPage(page, task.next === true ? undefined : task.next, context),
    traces: context.tracer?.traces,
  };
}

function withValues(items: Item[], { category, ...values }: Record<string, string>): Item[] {
  const shared = Object.fromEntries(Object.entries(values).filter(([name]) => !OWN_FIELDS.includes(name)));
  return items.map(({ fields, ...item }) => {
    const categories = category ? { category: [...new Set([category, ...(fields.category ?? [])])] } : {};
    return { ...item, fields: { ...shared, ...fields, ...categories } };
  });
}
