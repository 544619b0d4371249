import type { AddressObject, Attachment as MimePart, ParsedMail } from "mailparser";
import { hashOf } from "../../base/hash.ts";
import { parsePage } from "../../html/parse.ts";
import { foldSpaces, textOf } from "../../html/text.ts";
import type { Mail, Route } from "../../model/index.ts";
import { ADDRESS } from "../privacy/addresses.ts";
import { type Addressee, addresseesOf, knowing } from "./addressees.ts";
import { decodeWords, headersOf, isoDate, unsubscribeTargets, utcOffset } from "./headers.ts";

/** A parsed mail with both of its bodies, before one is chosen. */
export interface Letter extends Omit<Mail, "attachments" | "recipientNames"> {
  addressees: Addressee[];
  html?: string;
  text?: string;
  parts: MimePart[];
  routes: Required<Route>[];
  /** The sender's offset from UTC, in minutes. */
  offset: number;
}

const DELIVERY_HEADER =
  /^(?:bcc|(?:x-)?(?:original|envelope|delivered|forwarded|apparently|rcpt)-(?:to|for)|resent-(?:to|cc|from))$/;

export const addressesIn = (text: string): string[] => text.match(ADDRESS) ?? [];

export function toLetter(parsed: ParsedMail): Letter {
  const [from] = mailboxes(parsed.from);
  const sender = { name: from?.name ?? "", address: from?.address ?? "" };
  const to = [...mailboxes(parsed.to), ...mailboxes(parsed.cc)];
  const delivered = headersOf(parsed, DELIVERY_HEADER).flatMap(addressesIn);
  const relayed = headersOf(parsed, /^received$/).flatMap((hop) => addressesIn(/ for (\S+)/.exec(hop)?.[1] ?? ""));
  const [list] = headersOf(parsed, /^list-id$/).map(decodeWords);
  const [post] = headersOf(parsed, /^list-post$/);
  const [leave] = headersOf(parsed, /^list-unsubscribe$/);
  const [sent] = headersOf(parsed, /^date$/);
  const content: Content = {
    sender,
    subject: foldSpaces(parsed.subject ?? ""),
    date: isoDate(sent),
    html: bodyOf(parsed.html || undefined),
    text: bodyOf(parsed.text),
    parts: parsed.attachments,
  };
  const named = to.map(({ name, address = "" }) => ({ name, address }));
  const addressees = knowing(addresseesOf(named, sender, post?.includes("@")), [...delivered, ...relayed]);
  return {
    ...content,
    addressees: addressees.filter(({ address }) => !isListAddress(address, list, post)),
    key: keyOf(parsed.messageId, content),
    list,
    recipients: [...delivered, ...relayed, ...to.flatMap(({ address }) => address || [])].filter(
      (address) => !isListAddress(address, list, post),
    ),
    unsubscribe: unsubscribeTargets(leave),
    routes: [
      {
        from: bracketed(sender),
        to: [...to.map(bracketed), ...delivered.map((address) => bracketed({ name: "", address }))].join(", "),
        subject: content.subject,
        list: list ?? "",
      },
    ],
    isListMail: list !== undefined || leave !== undefined,
    offset: utcOffset(sent),
  };
}

type Content = Pick<Letter, "sender" | "subject" | "date" | "html" | "text" | "parts">;

/** Keys are stored: how one is made never changes. */
function keyOf(messageId: string | undefined, { sender, subject, date, html, text, parts }: Content): string {
  if (/[^<>\s]/.test(messageId ?? "")) return hashOf(messageId);
  const bodies = [html, text].map((body) => body && foldSpaces(body.normalize()));
  const checksums = parts.map(({ checksum }) => checksum);
  return hashOf(sender.address, subject, date, bodies, checksums);
}

function bodyOf(body: string | undefined): string | undefined {
  return body?.trim() ? body.replace(/\r\n?/g, "\n") : undefined;
}

/** A discussion list stands in To, where the reader would. Its List-Id is usually its address with a dot for the @. */
function isListAddress(address: string, id = "", post = ""): boolean {
  const plain = address.toLowerCase();
  return addressesIn(post.toLowerCase()).includes(plain) || id.toLowerCase().includes(`<${plain.replace("@", ".")}>`);
}

/** Its text, or else that of its HTML. */
export const plainTextOf = ({ text, html = "" }: Letter) => text ?? textOf([parsePage(html)]);

/** Only an address stands in brackets, so that a display name cannot pass for one. */
export function bracketed({ name, address }: { name: string; address?: string }): string {
  return `${name.replace(/[<>]/g, "")} ${address ? `<${address}>` : ""}`.trim();
}

function mailboxes(header: AddressObject | AddressObject[] | undefined) {
  return [header ?? []].flat().flatMap(({ value }) => value.flatMap((entry) => entry.group ?? entry));
}
