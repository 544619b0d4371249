import { countWords, hasWords, isSpeck, type Line, linksIn, textIn } from "../../layout/line.ts";
import { VAGUE_LABEL } from "../../layout/link-labels.ts";
import type { Mail } from "../../model/index.ts";
import { ACCOUNT_PHRASE, ACCOUNT_WORD, CONFIRM_LABEL } from "../wording.ts";
import { absolute } from "./absolute.ts";
import { type Addresses, findAddresses } from "./addresses.ts";
import { confirmingLinks } from "./confirmation.ts";
import { footerStart } from "./footer.ts";
import { type WordedLink, wordedSentences } from "./link-roles.ts";
import { findNames, type Names } from "./names.ts";
import { personalLinks } from "./personal-links.ts";
import { pollLines } from "./polls.ts";
import { holdsToken, mustNotRequest } from "./private-links.ts";
import { destinationOf, hasKey, hopsOf, withoutCampaign } from "./redirects.ts";

/** What the whole mail tells of its reader. A slice of it may hold a link without the words that give it away. */
export interface Findings {
  mail: Mail;
  /** The address that relative links resolve against. */
  base?: string;
  addresses: Addresses;
  names: Names;
  /** Links and images that only their wording or their place shows to be the reader's own, as `pageOf` spells them. */
  personal: Set<string>;
  /** Those among them whose short label says nothing without its link, by `buttonKey`. */
  buttons: Set<string>;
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

const LONGEST_SENTENCE = 300;
const MOST_BUTTON_WORDS = 5;

export const buttonKey = ({ href, label }: WordedLink) => `${href} ${label}`;
export const normal = (address: string) => URL.parse(address)?.href ?? address;
/** The address without its campaign tags. */
export const pageOf = (address: string) => withoutCampaign(normal(address));
export const tokensIn = (text: string) => text.split(/[^\w-]+/).filter(holdsToken);

export function findingsIn(lines: readonly Line[], mail: Mail, base?: string): Findings {
  const footer = footerStart(lines);
  const sentences = lines.map((line, at) => wordedSentences(line, lines[at - 1]));
  const links = sentences.flatMap((ofLine, at) =>
    ofLine.flatMap(({ worded, text }) => {
      const sentence = text.slice(0, LONGEST_SENTENCE).replaceAll("’", "'");
      return worded.map((link) => ({ ...link, sentence, inFooter: at >= footer }));
    }),
  );
  const headlined = new Set(links.flatMap((link) => (link.inFooter ? [] : (headlinedPage(link) ?? []))));
  const acts = (hop: string) => mustNotRequest(hop) && !headlined.has(pageOf(hop));
  const own = links.filter(
    ({ role, href, label, context, inFooter }) =>
      role === "account" ||
      CONFIRM_LABEL.test(label) ||
      (inFooter && ACCOUNT_PHRASE.test(context) && (hasKey(href) || VAGUE_LABEL.test(label))) ||
      hopsOf(href).some(acts),
  );
  const accounts = [
    ...mail.unsubscribe,
    ...[...own, ...personalLinks(sentences.flat())].map(({ href }) => href),
  ].flatMap(hopsOf);
  const urls = accounts.flatMap((address) => URL.parse(address) ?? []);
  const ownPieces = new Set(urls.flatMap(piecesOf));

  const editorial = new Set(links.filter(({ role, inFooter }) => !role && !inFooter).map(({ href }) => href));
  const doubted = links.filter(
    (link) =>
      (link.role === "online" && hasKey(link.href)) ||
      (!editorial.has(link.href) && (link.inFooter ? isDoubtful(link, ownPieces) : hasKey(link.href))),
  );
  const answers = pollLines(lines)
    .flatMap(linksIn)
    .map(({ link }) => link)
    .filter(({ href }) => hasKey(href));

  return {
    mail,
    base,
    addresses: findAddresses(mail.recipients),
    names: findNames(mail.recipientNames),
    personal: new Set(
      [...accounts, ...[...doubted, ...answers].map(({ href }) => href), ...pixelsIn(lines, footer)].map((written) =>
        pageOf(absolute(written, mail, base) ?? written),
      ),
    ),
    buttons: new Set(doubted.filter(({ label }) => countWords(label) <= MOST_BUTTON_WORDS).map(buttonKey)),
    confirming: new Set(confirmingLinks(links, lines, mail).map(({ href }) => normal(href))),
    headlined,
    published: new Map(),
    tokens: new Set(urls.flatMap(({ pathname, search }) => tokensIn(withoutCampaign(pathname + search)))),
    hosts: new Set(urls.map(({ hostname }) => hostname)),
  };
}

/** In the small print, only a plain address under words that say nothing of the subscription is surely not the reader's. */
function isDoubtful({ href, label, sentence }: WordedLink & { sentence: string }, ownPieces: Set<string>): boolean {
  const url = URL.parse(pageOf(destinationOf(href)));
  if (!url?.protocol.startsWith("http")) return false;
  return (
    hasKey(href) ||
    url.search !== "" ||
    piecesOf(url).some((piece) => ownPieces.has(piece)) ||
    ACCOUNT_PHRASE.test(sentence) ||
    ACCOUNT_WORD.test(`${label} ${url.pathname}`)
  );
}

/** A key of letters alone looks like a word, and shows only by standing in the reader's own links too. */
function piecesOf({ hostname, pathname }: URL): string[] {
  return (pathname.match(/[a-z\d]{6,}/gi) ?? []).map((piece) => `${hostname} ${piece}`);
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
