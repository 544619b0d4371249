import type { Mail } from "../../model/index.ts";
import { personNames } from "../privacy/names.ts";

export type Mailbox = Mail["sender"];

/** Someone whom To or Cc names, who may be the reader or anyone else. */
export interface Addressee extends Mailbox {
  isReader: boolean;
}

const domainOf = ({ address }: Mailbox) => address.toLowerCase().split("@")[1];

/** A mail to one mailbox is to its reader, unless that is at the sender's own domain, as a list of blind copies is. */
export function addresseesOf(to: Mailbox[], sender: Mailbox, isDiscussion = false): Addressee[] {
  const isAlone = to.length === 1 && !isDiscussion;
  return to.map((mailbox) => ({
    ...mailbox,
    isReader: isAlone && (domainOf(mailbox) !== domainOf(sender) || isNamedAfter(mailbox)),
  }));
}

/** As in "Ann Smithers <asmithers@…>". */
function isNamedAfter({ name, address }: Mailbox): boolean {
  const [local = ""] = address.toLowerCase().split("@");
  return (name.toLowerCase().match(/\p{L}{3,}/gu) ?? []).slice(0, 5).some((word) => local.includes(word));
}

/** Marks those with one of the addresses as the reader too. */
export function withReaders(addressees: Addressee[], addresses: string[]): Addressee[] {
  const untagged = (address: string) => address.toLowerCase().replace(/\+[^@+]*@/, "@");
  const own = new Set(addresses.map(untagged));
  return addressees.map((one) => ({ ...one, isReader: one.isReader || own.has(untagged(one.address)) }));
}

export function readersNames(addressees: Addressee[], { sender, list = "" }: Pick<Mail, "sender" | "list">): string[] {
  const written = addressees.filter(({ isReader }) => isReader).map(({ name }) => name);
  return personNames(written, [sender.name, list]);
}
