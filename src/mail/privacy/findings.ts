/** What a mail as a whole shows to be its reader's own. A slice of it may hold a link without the words that give it away. */
import { countWords, hasWords, isPixel, type Line, linksIn, textIn } from "../../layout/line.ts";
import { VAGUE_LABEL } from "../../layout/link-labels.ts";
import type { Mail } from "../../model/index.ts";
import { ACCOUNT_PHRASE, ACCOUNT_WORD, CONFIRM_LABEL } from "../wording.ts";
import { findAddresses } from "./addresses.ts";
import { confirmingLinks } from "./confirmation.ts";
import { personalLinks, type WordedLink, wordedSentences } from "./link-roles.ts";
import { findNames } from "./names.ts";
import { pollLines } from "./polls.ts";
import { holdsToken, mustNotRequest } from "./private-links.ts";
import { destinationOf, hasKey, hopsOf, withoutCampaign } from "./redirects.ts";

export type Findings = ReturnType<typeof findingsIn>;

type PlacedLink = WordedLink & { sentence: string; inFooter: boolean };

const MOST_BUTTON_WORDS = 5;

const normalized = (url: string) => URL.parse(url)?.href ?? url;
const comparable = (url: string) => withoutCampaign(normalized(url));
export const tokensIn = (text: string) => text.split(/[^\w-]+/).filter(holdsToken);

/** The footer begins at the line `footer`, and relative links resolve against `base`. */
export function findingsIn(lines: readonly Line[], footer: number, mail: Mail, base?: string) {
  const sentences = lines.map((line, at) => wordedSentences(line, lines[at - 1]));
  const links = sentences.flatMap((ofLine, at) =>
    ofLine.flatMap(({ links, text }) => links.map((link) => ({ sentence: text, inFooter: at >= footer, ...link }))),
  );
  const hrefs = [...links.filter(isReadersOwn), ...personalLinks(sentences.flat())].map(({ href }) => href);
  const accounts = [...mail.unsubscribe, ...hrefs].flatMap(hopsOf);
  const urls = accounts.flatMap((url) => URL.parse(url) ?? []);
  const ownPieces = new Set(urls.flatMap(piecesOf));

  const editorial = new Set(links.filter(({ role, inFooter }) => !role && !inFooter).map(({ href }) => href));
  const doubted = links.filter(
    (link) =>
      (link.role === "online" && hasKey(link.href)) ||
      (!editorial.has(link.href) && (hasKey(link.href) || (link.inFooter && isDoubtful(link, ownPieces)))),
  );
  const votes = pollLines(lines).flatMap((line) => linksIn(line).map(({ link }) => link.href));
  const absolute = (written: string) => absoluteUrl(written, mail, base);
  const all = [...accounts, ...doubted.map(({ href }) => href), ...votes.filter(hasKey), ...pixelsIn(lines, footer)];
  const personal = new Set(all.map((written) => comparable(absolute(written) ?? written)));
  const keyOf = ({ href, label }: WordedLink) => `${href} ${label}`;
  const buttons = new Set(doubted.filter(({ label }) => countWords(label) <= MOST_BUTTON_WORDS).map(keyOf));
  const confirming = new Set(confirmingLinks(links, lines, mail).map(({ href }) => normalized(href)));

  return {
    mail,
    absolute,
    addresses: findAddresses(mail.recipients),
    names: findNames(mail.recipientNames),
    /** Whether its wording or its place shows the link or picture to be the reader's own. */
    isPersonal: (url: string) => personal.has(comparable(url)),
    /** Whether it is such, and has a short label that says nothing without its link. */
    isButton: (link: WordedLink) => buttons.has(keyOf(link)),
    /** The reader needs a link that confirms a new subscription whole. */
    isConfirming: (url: string) => confirming.size > 0 && confirming.has(normalized(url)),
    asksToConfirm: confirming.size > 0,
    /** The keys in the reader's own links, and the hosts that those links lead to. */
    tokens: new Set(urls.flatMap(({ pathname, search }) => tokensIn(withoutCampaign(pathname + search)))),
    hosts: new Set(urls.map(({ hostname }) => hostname)),
    /** A cache of each link's public form, since the page, the story and the item all ask for it. */
    published: new Map<string, string | undefined>(),
  };
}

/** Its words or its URL show that it acts on the reader's subscription. */
function isReadersOwn({ role, href, label, context, inFooter }: PlacedLink): boolean {
  if (role === "account" || CONFIRM_LABEL.test(label) || hopsOf(href).some(mustNotRequest)) return true;
  return inFooter && ACCOUNT_PHRASE.test(context) && (hasKey(href) || VAGUE_LABEL.test(label));
}

/** In the footer, only a plain URL under words that say nothing of the subscription is surely not the reader's. */
function isDoubtful({ href, label, sentence }: PlacedLink, ownPieces: Set<string>): boolean {
  const url = URL.parse(comparable(destinationOf(href)));
  if (!url?.protocol.startsWith("http")) return false;
  return (
    url.search !== "" ||
    piecesOf(url).some((piece) => ownPieces.has(piece)) ||
    ACCOUNT_PHRASE.test(sentence.slice(0, 300)) ||
    ACCOUNT_WORD.test(`${label} ${url.pathname}`)
  );
}

/** A key made only of letters looks like a word, and shows only by standing in the reader's own links too. */
const piecesOf = ({ hostname, pathname }: URL) =>
  (pathname.match(/[a-z\d]{6,}/gi) ?? []).map((piece) => `${hostname} ${piece}`);

/** Senders add their tracking pixel before or after all else, where a picture with no size or name has no other purpose. */
function pixelsIn(lines: readonly Line[], footer: number): string[] {
  const isWritten = ({ runs }: Line) => hasWords(textIn(runs));
  const [first, last] = [lines.findIndex(isWritten), lines.findLastIndex(isWritten)];
  return lines.flatMap(({ runs }, at) =>
    runs.flatMap(({ image, link }) => {
      if (image && isPixel(image)) return image.src;
      if (!image || image.width || !hasKey(image.src)) return [];
      const isNameless = !image.alt && !link && !/\.(?:jpe?g|png|webp)\b/i.test(image.src);
      return at >= footer || (isNameless && first >= 0 && (at < first || at >= last)) ? image.src : [];
    }),
  );
}

/** One of the mail's files, by any of its names, is `cid:<file>`. */
function absoluteUrl(written: string, mail: Mail, base?: string): string | undefined {
  const url = written.replace(/[\t\n]/g, "");
  if (/^(?:https?|mailto|tel|ftp):/i.test(url)) return url;
  if (url.startsWith("//")) return `https:${url}`;
  const name = url.replace(/^cid:/i, "");
  const attachment =
    mail.attachments.find(
      ({ file, contentId }) => name === file || name === contentId || name.replace("%40", "@") === contentId,
    ) ?? mail.attachments.find(({ label }) => name === label);
  if (attachment) return `cid:${attachment.file}`;
  if (/^#|^[\w+-]+:|^$/.test(url)) return undefined;
  if (base) return URL.parse(url, base)?.href;
  return /^www\.|^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\//i.test(url) ? `https://${url}` : undefined;
}
