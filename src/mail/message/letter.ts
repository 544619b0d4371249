import type { AddressObject, Attachment as MimePart, ParsedMail } from "mailparser";
import { hashOf } from "../../base/hash.ts";
import { lazy } from "../../base/lazy.ts";
import { parsePage } from "../../html/parse.ts";
import { foldSpaces, textOf } from "../../html/text.ts";
import type { Mail, Route } from "../../model/index.ts";
import { ADDRESS } from "../privacy/addresses.ts";
import { type Addressee, addresseesOf, type Mailbox, withReaders } from "./addressees.ts";

const libmime = lazy<{ decodeWords(text: string): string }>("libmime");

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
  const [sender = { name: "", address: "" }] = mailboxes(parsed.from);
  const to = [...mailboxes(parsed.to), ...mailboxes(parsed.cc)];
  const delivered = headersOf(parsed, DELIVERY_HEADER).flatMap(addressesIn);
  const relayed = headersOf(parsed, /^received$/).flatMap((hop) => addressesIn(/ for (\S+)/.exec(hop)?.[1] ?? ""));
  const [list] = headersOf(parsed, /^list-id$/).map(decodeWords);
  const [post] = headersOf(parsed, /^list-post$/);
  const [leave] = headersOf(parsed, /^list-unsubscribe$/);
  const [sent] = headersOf(parsed, /^date$/);
  const subject = foldSpaces(parsed.subject ?? "");
  const content: Content = {
    sender,
    subject,
    date: isoDate(sent),
    html: bodyOf(parsed.html || undefined),
    text: bodyOf(parsed.text),
    parts: parsed.attachments,
  };
  const readers = [...delivered, ...relayed];
  const addressees = withReaders(addresseesOf(to, sender, post?.includes("@")), readers);
  const addressed = [...to, ...delivered.map((address) => ({ name: "", address }))];
  const isPerson = (address: string) => !isListAddress(address, list, post);
  return {
    ...content,
    addressees: addressees.filter(({ address }) => isPerson(address)),
    key: keyOf(parsed.messageId, content),
    list,
    recipients: [...readers, ...to.flatMap(({ address }) => address || [])].filter(isPerson),
    unsubscribe: unsubscribeTargets(leave),
    routes: [{ from: bracketed(sender), to: addressed.map(bracketed).join(", "), subject, list: list ?? "" }],
    isListMail: list !== undefined || leave !== undefined,
    offset: offsetIn(sent),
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

const bodyOf = (body: string | undefined) => (body?.trim() ? body.replace(/\r\n?/g, "\n") : undefined);

/** A discussion list stands in To, where the reader would. Its List-Id is usually its address with a dot for the @. */
function isListAddress(address: string, id = "", post = ""): boolean {
  const plain = address.toLowerCase();
  return addressesIn(post.toLowerCase()).includes(plain) || id.toLowerCase().includes(`<${plain.replace("@", ".")}>`);
}

/** Its text, or else that of its HTML. */
export const plainTextOf = ({ text, html = "" }: Letter) => text ?? textOf([parsePage(html)]);

/** Only an address stands in brackets, so that a display name cannot pass for one. */
export function bracketed({ name, address }: Mailbox): string {
  return `${name.replace(/[<>]/g, "")} ${address ? `<${address}>` : ""}`.trim();
}

function mailboxes(header: AddressObject | AddressObject[] | undefined): Mailbox[] {
  const entries = [header ?? []].flat().flatMap(({ value }) => value.flatMap((entry) => entry.group ?? entry));
  return entries.map(({ name = "", address = "" }) => ({ name, address }));
}

/** By their names in lower case, and as they were sent: mailparser merges those of a list, and makes up a date that it cannot read. */
function headersOf({ headerLines = [] }: ParsedMail, name: RegExp): string[] {
  return headerLines
    .filter(({ key }) => name.test(key))
    .map(({ line }) => foldSpaces(Buffer.from(line.slice(line.indexOf(":") + 1), "latin1").toString()));
}

/** JavaScript finds a date in almost anything, so the header must at least have a day, a year and a time or month. */
function isoDate(header = ""): string | undefined {
  if (!/\d{1,2}[ -]\p{L}{3,9}[ -]\d\d|\p{L}{3} +\d\d?\b.*\d{4}|\d{4}-\d\d-\d\d/u.test(header)) return undefined;
  const zoned = /[+-]\d\d:?\d\d\b|\b(?:UTC?|GMT|[ECMP][SD]T)\b|\dZ/.test(header)
    ? header
    : `${header.replace(/(?<=\d)T(?=\d)/, " ")} UTC`;
  const time = Date.parse(zoned);
  return time > 0 ? new Date(time).toISOString() : undefined;
}

function offsetIn(dateHeader = ""): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d)(\d\d)\b/.exec(dateHeader) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/** Some mailers write even a list's headers in encoded words. */
const decodeWords = (header: string) => (header.includes("=?") ? libmime().decodeWords(header) : header);

function unsubscribeTargets(header = ""): string[] {
  const decoded = decodeWords(header);
  const enclosed = decoded.match(/(?<=<)[^<>]+(?=>)/g);
  return (enclosed ?? decoded.split(",")).map((target) => target.replaceAll(" ", "")).filter(Boolean);
}
