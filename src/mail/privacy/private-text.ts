import { replaceUrls, withScheme } from "../../html/text-links.ts";
import { ACCOUNT_PHRASE } from "../wording.ts";
import { ADDRESS, REDACTED } from "./addresses.ts";
import { type Findings, normal, pageOf } from "./findings.ts";
import { LONGEST_NOTICE } from "./notices.ts";
import { holdsToken, mustNotRequest } from "./private-links.ts";
import { publicLink } from "./public-url.ts";

/** Text without the reader's addresses, and with each link that is written out in its public form. */
export function privateText(text: string, findings: Findings, isCode = false): string {
  // A link that confirms a subscription stays whole, so a number stands in for it while addresses are removed.
  const confirming: string[] = [];
  const relinked = replaceUrls(text.replaceAll("\0", ""), (url) => {
    const href = withScheme(url);
    if (findings.confirming.has(normal(href))) return `\0${confirming.push(url) - 1}\0`;
    if (isCode)
      return findings.personal.has(pageOf(href)) || (holdsToken(href) && mustNotRequest(href)) ? REDACTED : url;
    const cleaned = publicLink(href, findings);
    return cleaned === href || !URL.canParse(href) ? url : (cleaned ?? "");
  });
  const unlisted = text.includes("@")
    ? relinked.replace(ADDRESS, (found) => (isLeavingAddress(found, text, findings) ? REDACTED : found))
    : relinked;
  return findings.addresses.redact(unlisted).replace(/\0(\d+)\0/g, (_, at: string) => confirming[Number(at)] ?? "");
}

/** Some lists give each reader an address of their own to write to, in order to leave. */
function isLeavingAddress(address: string, text: string, { mail }: Findings): boolean {
  const [name = ""] = address.split("@");
  const isTagged = /\d{4}|\d[a-z]+\d|[+=](?!unsub|leave|help|subscribe)|(?:leave|unsubscribe)-./i.test(name);
  if (!isTagged && !holdsToken(name)) return false;
  const isNamed = mail.unsubscribe.some((target) => target.startsWith(`mailto:${address}`));
  return isNamed || mustNotRequest(`mailto:${address}`) || (text.length <= LONGEST_NOTICE && ACCOUNT_PHRASE.test(text));
}
