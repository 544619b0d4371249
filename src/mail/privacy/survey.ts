import type { Mail } from "../../model.ts";
import { countWords, hasWords, isSpeck, type Line, linksIn, textIn } from "../line.ts";
import { ACCOUNT_PHRASE, CONFIRM_LABEL, POLL, VAGUE_LABEL } from "../wording.ts";
import { type Addresses, findAddresses } from "./addresses.ts";
import { confirmingLinks } from "./confirmation.ts";
import { footerStart } from "./footer.ts";
import { type WordedLink, wordedSentences } from "./link-roles.ts";
import { holdsToken, mustNotRequest } from "./private-links.ts";
import { destinationOf, hopsOf, isRedirector } from "./redirects.ts";

/** What the whole mail tells of its reader. A slice of it may hold a link without the words that give it away. */
export interface Survey {
  mail: Mail;
  /** The address that relative links resolve against. */
  base?: string;
  addresses: Addresses;
  /** Links and images that only their wording or their place shows to be the reader's own, as `normal` spells them. */
  personal: Set<string>;
  /** Links that confirm a new subscription, which the reader needs whole. */
  confirming: Set<string>;
  /** Pages such as `/login` that have no key and stand under a headline, and so are what a story is about. */
  headlined: Set<string>;
  /** The keys in the reader's own links, and the hosts that those links lead to. */
  tokens: Set<string>;
  hosts: Set<string>;
  /** The public form of each link met so far, since the page, its story and its item all ask for it. */
  published: Map<string, string | undefined>;
}

export const normal = (address: string) => URL.parse(address)?.href ?? address;
/** The address without its campaign tags. */
export const pageOf = (address: string) => withoutCampaign(normal(address));
export const tokensIn = (text: string) => text.split(/[^\w-]+/).filter(holdsToken);

export function surveyMail(lines: readonly Line[], mail: Mail, base?: string): Survey {
  const footer = footerStart(lines);
  const links = lines.flatMap((line, at) =>
    wordedSentences(line, lines[at - 1], at >= footer).flatMap(({ worded }) =>
      worded.map((link) => ({ ...link, inFooter: at >= footer })),
    ),
  );
  const headlined = new Set(links.flatMap((link) => (link.inFooter ? [] : (headlinedPage(link) ?? []))));
  const acts = (hop: string) => mustNotRequest(hop) && !headlined.has(pageOf(hop));
  const own = links.filter(
    ({ role, href, label }) =>
      ((role === "account" || CONFIRM_LABEL.test(label)) && !isHomePage(href)) || hopsOf(href).some(acts),
  );
  const accounts = [...mail.unsubscribe, ...own.map(({ href }) => href)];

  // In the small print, and on buttons, a link with a key that hides its target is more likely the reader's than not.
  const editorial = new Set(links.filter(({ role, inFooter }) => !role && !inFooter).map(({ href }) => href));
  const keyed = links.filter(({ href, role }) => (role === "online" || !editorial.has(href)) && hasKey(href));

  const urls = accounts.flatMap(hopsOf).flatMap((address) => URL.parse(address) ?? []);
  return {
    mail,
    base,
    addresses: findAddresses(mail.recipients),
    personal: new Set(
      [...accounts, ...keyed.map(({ href }) => href), ...pixelsIn(lines, footer), ...pollAnswers(lines)].map(normal),
    ),
    confirming: new Set(confirmingLinks(links, lines, mail).map(({ href }) => normal(href))),
    headlined,
    published: new Map(),
    tokens: new Set(urls.flatMap(({ pathname, search }) => tokensIn(withoutCampaign(pathname + search)))),
    hosts: new Set(urls.map(({ hostname }) => hostname)),
  };
}

const withoutCampaign = (address: string) => address.replace(/[?&]utm_\w+=[^&]*/g, "");

function hasKey(href: string): boolean {
  const url = URL.parse(destinationOf(href));
  if (!url?.protocol.startsWith("http")) return false;
  const rest = withoutCampaign(url.pathname + url.search + url.hash);
  // A click counter's key may be too short to be known by its looks.
  return holdsToken(rest) || /\d{12}/.test(rest) || (isRedirector(url) && /\/(?=\w*[A-Z\d])\w{4,}\/?$/.test(rest));
}

function headlinedPage({ href, label, role }: WordedLink): string | undefined {
  if (role || countWords(label) < 4 || VAGUE_LABEL.test(label) || ACCOUNT_PHRASE.test(label)) return undefined;
  const page = pageOf(destinationOf(href));
  return /^https?:\/\/[^/]+[a-z/_-]*$/.test(page) && !ACCOUNT_PHRASE.test(page) ? page : undefined;
}

/** Senders add their counter before or after all else, where a picture with no size or name has no other business. */
function pixelsIn(lines: readonly Line[], footer: number): string[] {
  const isWritten = ({ runs }: Line) => hasWords(textIn(runs));
  const [first, last] = [lines.findIndex(isWritten), lines.findLastIndex(isWritten)];
  return lines.flatMap(({ runs }, at) =>
    runs.flatMap(({ image, link }) => {
      if (image && isSpeck(image)) return image.src;
      if (!image || image.width || !hasKey(image.src)) return [];
      const isNameless = !image.alt && !link && !/\.(?:jpe?g|png|webp)\b/i.test(image.src);
      return at >= footer || (isNameless && first >= 0 && (at < first || at >= last)) ? image.src : [];
    }),
  );
}

/** The short links in a row beside or below a question about the issue itself. */
function pollAnswers(lines: readonly Line[]): string[] {
  const polls: { at: number; answers: string[] }[] = [];
  let open: (typeof polls)[number] | undefined;
  for (const [at, line] of lines.entries()) {
    const unlinked = textIn(line.runs.filter(({ link }) => !link));
    const links = linksIn(line);
    const isShort = unlinked.length <= 160 && links.every(({ text }) => text.length <= 40);
    if (isShort && POLL.test(unlinked.replaceAll("’", "'"))) {
      open = { at, answers: [] };
      polls.push(open);
    } else {
      // One line may stand between the question and its answers, to say why it is asked.
      const explains = open?.at === at - 1 && !open.answers.length && !links.length;
      if (!isShort || (hasWords(unlinked) && !explains)) open = undefined;
    }
    open?.answers.push(...links.map(({ link }) => link.href).filter(hasKey));
  }
  return polls.flatMap(({ answers }) => (answers.length > 1 ? answers : []));
}

function isHomePage(href: string): boolean {
  return /^https?:\/\/[^/?]+\/?$/.test(href);
}
