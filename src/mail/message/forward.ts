import { readDates } from "../../dates/index.ts";
import { isEml } from "../../model/sources.ts";
import { ADDRESS } from "../privacy/addresses.ts";
import { addresseesOf, withReaders } from "./addressees.ts";
import { type Forwarded, splitHtml, splitText } from "./forward-body.ts";
import { FORWARD_MARKER } from "./forward-end.ts";
import { addressesIn, bracketed, type Letter, plainTextOf } from "./letter.ts";
import { withEnclosed } from "./list-digest.ts";

export const FORWARD_PREFIX = /^(?:\[[^\]]{1,30}\] ?)?\[?(?:fwd?|wg|tr|rv|enc|doorst|i|vs|vb|pd|转发|転送) ?[:：] ?/i;
/** More than this many characters above a quoted message, under a subject of its own, are an essay and not a note. */
const LONGEST_NOTE = 400;
/** How often a mail may have been passed on. */
export const MOST_HOPS = 5;

export const isMailPart = (type: string, filename = "") => type === "message/rfc822" || isEml(filename);

/** The mails that this one stands for: itself, or those that it passes on, each by itself. */
export function unwrapForward(letter: Letter, enclosed: Letter[]): Letter[] {
  if (!enclosed.length) return [letter.isListMail ? letter : unwrapInline(letter)];
  const announced = FORWARD_PREFIX.test(letter.subject);
  if (letter.isListMail && !announced) return [withEnclosed(letter, enclosed)];
  const isNote = announced || plainTextOf(letter).length <= LONGEST_NOTE;
  const mails = enclosed.map((mail) => {
    // A forward of several is named after one of them, which must not draw the others into its feed.
    const routes = enclosed.length > 1 ? letter.routes.map((route) => ({ ...route, subject: "" })) : letter.routes;
    return passedOn(mail, { ...letter, routes });
  });
  return isNote ? mails : [letter, ...mails];
}

function passedOn(inner: Letter, wrapper: Letter): Letter {
  return {
    ...inner,
    date: inner.date ?? wrapper.date,
    recipients: [wrapper.sender.address, ...wrapper.recipients, ...inner.recipients],
    addressees: [
      ...withReaders(inner.addressees, [wrapper.sender.address]),
      ...wrapper.addressees,
      { ...wrapper.sender, isReader: true },
    ],
    routes: [...inner.routes, ...wrapper.routes],
  };
}

function unwrapInline(letter: Letter, hops = 1): Letter {
  const { sender, subject } = letter;
  const announced = FORWARD_PREFIX.test(subject);
  if (!announced && !FORWARD_MARKER.test(letter.text ?? letter.html ?? "")) return letter;
  const html = letter.html === undefined ? undefined : splitHtml(letter.html, sender);
  const text = letter.text === undefined ? undefined : splitText(letter.text, sender);
  const forwarded = html ?? text;
  if (!forwarded || !(announced || isSilentForward(forwarded, letter))) return letter;

  const { from, to, date } = forwarded.header;
  const inner: Letter = {
    ...letter,
    subject: forwarded.header.subject?.replace(/^\*(.*)\*$/, "$1") ?? subject.replace(FORWARD_PREFIX, ""),
    sender: mailboxIn(from),
    date: readDate(date ?? "", letter.offset),
    isListMail: undefined,
    recipients: addressesIn(to),
    addressees: addresseesOf(to.split(/;|(?<=[>\]]),/).map(mailboxIn), mailboxIn(from)),
    html: html?.body,
    text: text?.body,
    parts: forwardedParts(letter.parts, forwarded),
  };
  const addressed = to.replace(/[<>]/g, "").replace(ADDRESS, "<$&>");
  inner.routes = [{ from: bracketed(inner.sender), to: addressed, subject: inner.subject, list: "" }];
  const again = FORWARD_PREFIX.test(inner.subject) && hops < MOST_HOPS;
  return passedOn(again ? unwrapInline(inner, hops + 1) : inner, letter);
}

/** Nothing marks the files that a forwarder adds, so only those stay that the forwarded mail shows or names. */
function forwardedParts(parts: Letter["parts"], { header, body }: Forwarded): Letter["parts"] {
  const tokensOf = (text: string) => text.split(/[\s<>"'()[\],;]+/).map((word) => word.replace(/[.!?]$/, ""));
  const words = new Set(tokensOf(`${header.files} ${body}`.replaceAll("%40", "@")));
  const isNamed = (name = "") => name.includes(".") && tokensOf(name).every((word) => !word || words.has(word));
  return parts.filter(
    ({ cid, filename }) => words.has(`cid:${cid}`) || words.has(`src=cid:${cid}`) || isNamed(filename),
  );
}

/** From a line such as `*Ann* <ann@example.org>` or `"Ann" [mailto:ann@example.org]`. */
function mailboxIn(from: string): Letter["sender"] {
  const [address = ""] = addressesIn(from);
  const name = from.replace(/[<[].*/, "").replace(address, "");
  return { name: name.replace(/["*]/g, "").trim(), address };
}

/** Without "Fwd:" in the subject, the rest must leave no doubt. */
function isSilentForward({ header, note }: Forwarded, { subject, sender }: Letter): boolean {
  if (note.length > LONGEST_NOTE) return false;
  const sameSubject = header.subject ? subject.includes(header.subject) : false;
  return !note || sameSubject || addressesIn(header.to).includes(sender.address);
}

/** A date as the forwarder's mail program words it, in the forwarder's zone unless it names one. */
function readDate(text: string, offset: number): string | undefined {
  const readIn = (timezone: string) => readDates([{ text }], { timezone, now: Date.now() })[0];
  const date = /\d{4}|[./-]\d\d\b/.test(text) ? readIn("UTC") : undefined;
  if (!date?.absolute) return undefined;
  // One that names its zone reads the same in any other.
  return date.iso === readIn("Etc/GMT-1")?.iso
    ? date.iso
    : new Date(Date.parse(date.iso) - offset * 60_000).toISOString();
}
