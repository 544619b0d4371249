import type { MailDocument, Part, Route } from "../../model/index.ts";
import { attachmentsOf } from "../privacy/attachments.ts";
import { readersNames, withReaders } from "./addressees.ts";
import { isBlank } from "./blank.ts";
import { isMailPart, MOST_HOPS, unwrapForward } from "./forward.ts";
import { addressesIn, type Letter, toLetter } from "./letter.ts";
import { parseMail } from "./parse.ts";

export interface Message {
  document: MailDocument;
  /** Header text to route by. A forward has the forwarded mail's first, then its own. */
  routes: Required<Route>[];
}

export interface ReadOptions {
  part?: Part;
  /** Stands in for a Date that is missing or unreadable. */
  received?: Date;
  /** The mailbox's user, who is a recipient whatever the headers say. */
  reader?: string;
}

/** A mail, or its headers alone. A forward gives each mail that is attached to it, so there is one at least. */
export async function readMessages(raw: Buffer, options: ReadOptions = {}): Promise<[Message, ...Message[]]> {
  return (await readLetters(raw, 0)).map((letter) => toMessage(letter, options)) as [Message, ...Message[]];
}

function toMessage(letter: Letter, { part, received, reader = "" }: ReadOptions): Message {
  const { key, subject, sender, list, isListMail, unsubscribe, html, text, routes } = letter;
  const recipients = [...new Set([...addressesIn(reader), ...letter.recipients])].filter(Boolean);
  // Of an invalid date, `toJSON` gives null.
  const date = letter.date ?? received?.toJSON() ?? undefined;
  const recipientNames = readersNames(withReaders(letter.addressees, addressesIn(reader)), letter);
  const head = { key, subject, sender, date, list, isListMail, recipients, recipientNames, unsubscribe };
  const mail = { ...head, attachments: attachmentsOf(letter.parts, head) };
  const asHtml = html !== undefined && (text === undefined || (part !== "text" && !isBlank(html)));
  return { document: asHtml ? { kind: "html", text: html, mail } : { kind: "text", text: text ?? "", mail }, routes };
}

async function readLetters(raw: Buffer, depth: number): Promise<Letter[]> {
  const letter = toLetter(await parseMail(raw));
  const parts: Letter["parts"] = [];
  const enclosed: Letter[] = [];
  for (const part of letter.parts) {
    if (!isMailPart(part.contentType, part.filename)) parts.push(part);
    else if (depth < MOST_HOPS) enclosed.push(...(await readLetters(part.content, depth + 1)));
  }
  return unwrapForward({ ...letter, parts }, enclosed);
}
