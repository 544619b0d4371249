import { messageOf } from "../base/errors.ts";
import type { Task } from "../extract/index.ts";
import { senderOf } from "../model/fields.ts";
import type { Document, Extracted, MailDocument, SenderHistory, Source } from "../model/index.ts";
import { type Refresh, secretsOf } from "./state.ts";

/** What any pattern of the feed needs to know besides its document. */
export function instructionsOf(refresh: Refresh, source: Source | undefined) {
  const { feed, now } = refresh;
  const { channel, timezone } = feed;
  return { language: channel.language, timezone, secrets: secretsOf(refresh), now, values: source?.values };
}

/** Runs the source's patterns on a document, in a worker. */
export function extractFrom(refresh: Refresh, source: Source, document: Document, more: Partial<Task>) {
  const { feed, explain } = refresh;
  const { key, patterns } = source;
  const task = { ...instructionsOf(refresh, source), patterns, source: key, emptyOk: feed.emptyOk, explain, ...more };
  return refresh.patterns.run("extract", { document, task }, feed);
}

/**
 * Extracts a mail's items, and updates its sender's entry in `histories`. It falls back to the whole mail, since one
 * that failed for good would block all later ones.
 */
export async function extractMail(
  refresh: Refresh,
  source: Source,
  original: MailDocument,
  histories: Map<string, SenderHistory>,
): Promise<Extracted> {
  const { mail } = original;
  // The worker needs the attachments' names, not their bytes.
  const attachments = mail.attachments.map((file) => ({ ...file, content: new Uint8Array() }));
  const document = { ...original, mail: { ...mail, attachments } };
  const whole = (text: Document) => extractFrom(refresh, source, text, { patterns: [] });
  const extracted = { key: mail.key, hash: mail.key, addresses: [], mail };
  try {
    if (document.isPlaceholder) return { ...extracted, extraction: await whole(document) };
    const extraction = await extractFrom(refresh, source, document, { history: histories.get(senderOf(mail)) });
    if (extraction.history) histories.set(senderOf(mail), extraction.history);
    return { ...extracted, extraction };
  } catch (error) {
    refresh.reads.signal?.throwIfAborted();
    const text = "This mail was too large or too tangled to read. Open it in your mail program.";
    const fallback = await whole(document).catch(() => whole({ ...document, kind: "text", text }));
    const problem = `The mail "${fallback.issue?.title}" is published whole: ${messageOf(error)}`;
    return { ...extracted, extraction: { ...fallback, problem }, isProvisional: true };
  }
}
