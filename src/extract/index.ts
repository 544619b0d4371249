import type { Document, Extraction } from "../model.ts";
import { contentMasker, maskFields, messageMasker } from "../secrets.ts";
import { channelOf } from "./channel.ts";
import { openIssue } from "./newsletter/index.ts";
import { nextPage } from "./next.ts";
import { openPage, rootOf } from "./page.ts";
import { mixesTextAndTree, planFor, usesTree } from "./plan.ts";
import { readMail } from "./read-mail.ts";
import { readPage } from "./read-page.ts";
import type { Order, Reading } from "./reading.ts";
import { tracePatterns } from "./trace.ts";

export type { Order };

/** A document's items. */
export function extract(document: Document, order: Order): Extraction {
  const { mail } = document;
  const plan = planFor(order.patterns, document);
  const mayRepair = order.memory?.repaired !== undefined || order.examples !== undefined;
  const allPatterns = typeof order.next === "object" ? [...plan, order.next] : plan;
  const page = openPage(document, order.explain || mayRepair || mixesTextAndTree(allPatterns));
  if (document.kind === "html" && !mail && usesTree(plan)) rootOf(page);
  const channel = channelOf(page, document);
  const mask = contentMasker(order.secrets);
  const reading: Reading = {
    ...order,
    document,
    language: order.language ?? channel.language,
    issue: mail && openIssue({ ...document, mail }),
    tracer: order.explain ? tracePatterns(allPatterns, page, mask) : undefined,
    detected: [],
  };

  const found = reading.issue ? readMail(plan, page, reading, reading.issue) : readPage(plan, page, reading);
  // The address of a source may hold a secret in any of its parts.
  const isPrivate = channel.link && messageMasker(order.secrets)(channel.link) !== channel.link;
  const link = isPrivate ? URL.parse(channel.link ?? "")?.origin : channel.link;
  return {
    ...found,
    channel: maskFields(
      { ...channel, link, title: channel.title && (reading.issue?.tidy({ title: channel.title }) ?? channel).title },
      mask,
    ),
    next: order.next && nextPage(page, order.next === true ? undefined : order.next, reading),
    traces: reading.tracer?.traces,
  };
}
