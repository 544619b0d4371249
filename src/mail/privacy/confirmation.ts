import { type Line, textIn } from "../../layout/line.ts";
import { VAGUE_LABEL } from "../../layout/link-labels.ts";
import type { Mail } from "../../model/index.ts";
import { ACCOUNT_PHRASE, CONFIRM, CONFIRM_LABEL, STAY, SUBSCRIPTION } from "../wording.ts";
import type { WordedLink } from "./link-roles.ts";
import { destinationOf } from "./redirects.ts";

/** A mail that asks for a confirmation has little else to say. */
const LONGEST_REQUEST = 2500;
/** Unless its subject says so, it comes to the point within this many characters. */
const LONGEST_GREETING = 400;

/** The links that confirm a new subscription. An issue that asks its reader to stay is published like any other. */
export function confirmingLinks(
  links: WordedLink[],
  lines: readonly Line[],
  { subject, unsubscribe }: Mail,
): WordedLink[] {
  const body = lines.map(({ runs }) => textIn(runs)).join(" ");
  const asksAtOnce = CONFIRM.test(body.slice(0, LONGEST_GREETING)) && body.length <= LONGEST_REQUEST;
  if (STAY.test(subject) || !(CONFIRM.test(subject) || (asksAtOnce && !STAY.test(body)))) return [];
  const isRequest =
    body.length <= LONGEST_REQUEST && SUBSCRIPTION.test(`${subject} ${body}`.replace(/un-?subscri/gi, ""));
  return links.filter(({ href, label, context, role }) => {
    const words = VAGUE_LABEL.test(label) ? context : label;
    const target = destinationOf(href);
    if (role || unsubscribe.includes(href) || ACCOUNT_PHRASE.test(words) || ACCOUNT_PHRASE.test(target)) return false;
    if (/\b(?:log|sign)[ -]?in\b|password|device|\border\b|payment/i.test(words)) return false;
    if (CONFIRM_LABEL.test(label) && SUBSCRIPTION.test(subject)) return true;
    return isRequest && (CONFIRM.test(words) || (/confirm|opt-?in/i.test(target) && CONFIRM.test(subject)));
  });
}
