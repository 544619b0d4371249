/** Links, pictures and text as they may be published. */
import { replaceUrls, withScheme } from "../../html/text-links.ts";
import { type Image, isPixel } from "../../layout/line.ts";
import { ACCOUNT_PHRASE } from "../wording.ts";
import { ADDRESS, REDACTED } from "./addresses.ts";
import { type Findings, tokensIn } from "./findings.ts";
import { pictureWithoutReader, withoutReader } from "./parameters.ts";
import { holdsToken, mustNotRequest } from "./private-links.ts";
import { hopsOf } from "./redirects.ts";

const FEED = /\/(?:feeds?|rss|atom|ical)(?:\/|$)|\.(?:rss|atom|xml|ics)$/i;
const PRIVATE_FOLDER = /\/(?:private|premium|personal|members?|subscribers?)(?:[-_]\w+)?\/[^/]/i;
const PIXEL_PATH =
  /\/(?:open|opened|o|oo|wf\/open|pixel|px|beacon|imp|impression|track|tracking|trk|spacer|blank|clear(?:dot)?|transparent|1x1)(?:\.\w{3,4})?(?:\/|$)/i;
/** A longer sentence may say more than where to click or write. */
export const LONGEST_NOTICE = 170;
const PICTURE = /\.(?:jpe?g|png|webp|avif|svg)$/i;

/** A link as it may be published: unwrapped, and without what identifies the reader. Nothing, if it is the reader's own. */
export function publicLink(written: string, findings: Findings): string | undefined {
  if (!findings.published.has(written)) findings.published.set(written, publicForm(written, findings));
  return findings.published.get(written);
}

function publicForm(written: string, findings: Findings): string | undefined {
  const { absolute, isConfirming, isPersonal, addresses, names } = findings;
  const href = absolute(written);
  if (!href || href.startsWith("cid:") || isConfirming(href)) return href;
  const isOwn = (url: string) => isPersonal(url) || mustNotRequest(url);
  const hops = hopsOf(href);
  const target = hops.at(-1) ?? href;
  const url = URL.parse(target);
  if (hops.some(isOwn) || !url || /^mailto:\?/i.test(target) || isPrivateFeed(url)) return undefined;
  const cleaned = withoutReader(target, hops.length > 1, findings);
  return addresses.heldBy(cleaned) || names.heldBy(cleaned) || isOwn(cleaned) ? undefined : cleaned;
}

/** A podcast, feed or calendar whose URL holds its subscriber's key. */
function isPrivateFeed({ hostname, pathname, searchParams }: URL): boolean {
  const isKeyed = [...searchParams.keys()].some((name) => /^(?:auth\w*|\w*token|key|secret)$/i.test(name));
  return FEED.test(`/${hostname.split(".")[0]}${pathname}`) && (isKeyed || PRIVATE_FOLDER.test(pathname));
}

/** An image's URL as it may be published. Nothing, if fetching it would only tell the sender that someone reads. */
export function publicImage(image: Image, findings: Findings): string | undefined {
  const { src, alt, width, height } = image;
  if (isPixel(image)) return undefined;
  if (src.startsWith("data:image/")) return src;
  const href = findings.absolute(src);
  const url = URL.parse(href ?? "");
  if (!href || !url || url.protocol === "cid:") return href;
  if (findings.isPersonal(href) || findings.addresses.heldBy(href)) return undefined;

  const isPicture = PICTURE.test(url.pathname);
  const sized = (width ?? height) !== undefined;
  const keyed =
    findings.hosts.has(url.hostname) && tokensIn(url.pathname + url.search).some((token) => findings.tokens.has(token));
  if (keyed && !(isPicture && (sized || alt))) return undefined;
  const path = isPicture ? url.pathname.slice(url.pathname.lastIndexOf("/")) : url.pathname;
  const counts = PIXEL_PATH.test(path) && (!sized || (!isPicture && holdsToken(url.search)));
  const cleaned = counts ? undefined : pictureWithoutReader(href, findings);
  return cleaned && findings.names.heldBy(cleaned) ? undefined : cleaned;
}

/** Text without the reader's addresses, and with each link that is written out in its public form. */
export function publicText(text: string, findings: Findings, isCode = false): string {
  // A link that confirms a subscription stays whole, so a number stands in for it while addresses are removed.
  const confirming: string[] = [];
  const relinked = replaceUrls(text.replaceAll("\0", ""), (url) => {
    const href = withScheme(url);
    if (findings.isConfirming(href)) return `\0${confirming.push(url) - 1}\0`;
    if (isCode) return findings.isPersonal(href) || (holdsToken(href) && mustNotRequest(href)) ? REDACTED : url;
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
