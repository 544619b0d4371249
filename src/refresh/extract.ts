import { messageOf } from "../base/errors.ts";
import type { Task } from "../extract/index.ts";
import { senderOf } from "../model/fields.ts";
import type { Document, Extraction, Feed, Gathered, Mail, SenderHistory, Source } from "../model/index.ts";
import { type Refresh, secretsOf } from "./state.ts";

export function instructionsOf({ channel, timezone, secrets: own }: Feed, now: number, secrets = own) {
  return { language: channel.language, timezone, secrets, now };
}

/** Runs the source's patterns on a document, in a worker. */
export function extractFrom(
  refresh: Refresh,
  source: Source,
  document: Document,
  more: Partial<Task> = {},
): Promise<Extraction> {
  const { feed, patterns, now, explain } = refresh;
  const task = {
    ...instructionsOf(feed, now, secretsOf(refresh)),
    patterns: source.patterns,
    source: source.key,
    values: source.values,
    emptyOk: feed.emptyOk,
    explain,
    ...more,
  };
  return patterns.run("extract", { document, task }, feed);
}

/**
 * A mail always gives something, since one that failed for good would block all that come after it. Its sender's
 * entry in `histories` is brought up to date.
 */
export async function gatherMail(
  refresh: Refresh,
  source: Source,
  original: Document & { mail: Mail },
  histories: Map<string, SenderHistory>,
): Promise<Gathered> {
  const { mail } = original;
  // The worker needs the attachments' names, not their bytes.
  const document = {
    ...original,
    mail: { ...mail, attachments: mail.attachments.map((file) => ({ ...file, content: new Uint8Array() })) },
  };
  const whole = (text: Document) => extractFrom(refresh, source, text, { patterns: [] });
  const gathered = { key: mail.key, hash: mail.key, addresses: [], mail };
  try {
    if (document.isPlaceholder) return { ...gathered, extraction: await whole(document) };
    const extraction = await extractFrom(refresh, source, document, { history: histories.get(senderOf(mail)) });
    if (extraction.history) histories.set(senderOf(mail), extraction.history);
    return { ...gathered, extraction };
  } catch (error) {
    refresh.reads.signal?.throwIfAborted();
    const text = "This mail was too large or too tangled to read. Open it in your mail program.";
    const fallback = await whole(document).catch(() => whole({ ...document, kind: "text", text }));
    const problem = `The mail "${fallback.issue?.title}" is published whole: ${messageOf(error)}`;
    return { ...gathered, extraction: { ...fallback, problem }, isProvisional: true };
  }
}
