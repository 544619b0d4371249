import { type Image, isSpeck } from "../../layout/line.ts";
import { absolute } from "./absolute.ts";
import { type Findings, normal, pageOf, tokensIn } from "./findings.ts";
import { pictureWithoutReader, withoutReader } from "./parameters.ts";
import { holdsToken, mustNotRequest } from "./private-links.ts";
import { hopsOf } from "./redirects.ts";

const FEED = /\/(?:feeds?|rss|atom|ical)(?:\/|$)|\.(?:rss|atom|xml|ics)$/i;
const PRIVATE_FOLDER = /\/(?:private|premium|personal|members?|subscribers?)(?:[-_]\w+)?\/[^/]/i;
const PIXEL_PATH =
  /\/(?:open|opened|o|oo|wf\/open|pixel|px|beacon|imp|impression|track|tracking|trk|spacer|blank|clear(?:dot)?|transparent|1x1)(?:\.\w{3,4})?(?:\/|$)/i;
const PICTURE = /\.(?:jpe?g|png|webp|avif|svg)$/i;

/** A link as it may be published: unwrapped, and without what identifies the reader. Nothing, if it is the reader's own. */
export function publicLink(written: string, findings: Findings): string | undefined {
  if (!findings.published.has(written)) findings.published.set(written, publicForm(written, findings));
  return findings.published.get(written);
}

function publicForm(written: string, findings: Findings): string | undefined {
  const address = absolute(written, findings.mail, findings.base);
  if (!address || address.startsWith("cid:") || findings.confirming.has(normal(address))) return address;
  const hops = hopsOf(address);
  if (hops.some((hop) => isOwn(hop, findings))) return undefined;
  const target = hops.at(-1) ?? address;
  const url = URL.parse(target);
  if (!url || /^mailto:\?/i.test(target) || isPrivateFeed(url)) return undefined;
  const cleaned = withoutReader(target, hops.length > 1, findings);
  return findings.addresses.heldBy(cleaned) || findings.names.heldBy(cleaned) || isOwn(cleaned, findings)
    ? undefined
    : cleaned;
}

function isOwn(address: string, { personal, headlined }: Findings): boolean {
  return personal.has(pageOf(address)) || (mustNotRequest(address) && !headlined.has(pageOf(address)));
}

/** A podcast, feed or calendar whose address is its subscriber's key. */
function isPrivateFeed({ hostname, pathname, searchParams }: URL): boolean {
  const isKeyed = [...searchParams.keys()].some((name) => /^(?:auth\w*|\w*token|key|secret)$/i.test(name));
  return FEED.test(`/${hostname.split(".")[0]}${pathname}`) && (isKeyed || PRIVATE_FOLDER.test(pathname));
}

/** An image's address as it may be published. Nothing, if fetching it would only tell the sender that someone reads. */
export function publicImage(image: Image, findings: Findings): string | undefined {
  const { src, alt, width, height } = image;
  if (isSpeck(image)) return undefined;
  if (src.startsWith("data:image/")) return src;
  const address = absolute(src, findings.mail, findings.base);
  const url = URL.parse(address ?? "");
  if (!address || !url || url.protocol === "cid:") return address;
  if (findings.personal.has(pageOf(address)) || findings.addresses.heldBy(address)) return undefined;

  const isPicture = PICTURE.test(url.pathname);
  const sized = (width ?? height) !== undefined;
  const keyed =
    findings.hosts.has(url.hostname) && tokensIn(url.pathname + url.search).some((token) => findings.tokens.has(token));
  if (keyed && !(isPicture && (sized || alt))) return undefined;
  const path = isPicture ? url.pathname.slice(url.pathname.lastIndexOf("/")) : url.pathname;
  const counts = PIXEL_PATH.test(path) && (!sized || (!isPicture && holdsToken(url.search)));
  const cleaned = counts ? undefined : pictureWithoutReader(address, findings);
  return cleaned && findings.names.heldBy(cleaned) ? undefined : cleaned;
}
