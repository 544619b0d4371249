/** Tells a page that has no list from one that has, and says what it is instead. */

import { isHidden } from "../../html/styles.ts";
import { textOf } from "../../html/text.ts";
import { closest, type Element, elementsIn, firstElement, isRefreshTag, names } from "../../html/tree.ts";
import { isFoldedEntry, isLinkedData, isMarginByName, isMarginByRole, isPasswordField } from "../../layout/cues.ts";
import type { Layout } from "../../layout/layout.ts";
import { belongsToArticle, holdsArticle } from "./article.ts";
import { type ListRow, mean } from "./rows.ts";
import { LEAST_MERIT, type Ranked } from "./signals.ts";

const BOT_CHECK =
  /just a moment|checking (?:your browser|if the site)|(?:verify|confirm|prove)\w* (?:that )?you(?: a|')re (?:a )?(?:human|not a)|are you a (?:robot|human)|(?:solve|complete|enter) (?:the|this) captcha|^captcha$|access denied|attention required|unusual traffic|(?:been|request) blocked|security check|pardon our interruption|making sure you(?: a|')re not a bot|verif(?:y|ying) (?:that )?(?:your (?:browser|connection)|you are human)|(?:human|bot|browser) verification|robot (?:check|or human)|enable javascript and cookies|enable js and disable any ad|press (?:&|and) hold|ddos[- ](?:guard|protection)|request unsuccessful|requested url was rejected|(?:ein mensch|kein roboter) (?:sind|bist)|pas un robot|(?:êtes|eres) (?:un )?humai?no?/i;
/** The addresses from which checks load, on a page that shows next to nothing else. */
const CHALLENGE = /captcha|\/chl_page\/|challenge\.js|\/turnstile\/|_Incapsula_Resource\?(?!SWJIYLWA)/i;
const BARE_PAGE = 100;
/** "Issue 12" or "v2.1", but neither a page number nor "Red (12)". */
const NUMBERED = /^\p{L}[^()\d]{0,30}\d[^()]{0,30}$/u;
const ASIDES = names("aside nav footer");
const NOTICES = names("h1 h2 p");
const SHORT_PAGE = 1500;
const EMPTY_PAGE = 400;

const REASONS = {
  bot: "The site answered with a bot check instead of the page. Look for a feed or a newsletter that it offers, or ask it to let you in.",
  login:
    'The page is a login form. Put <login url="…" user="…" password="…"/> in its <web>, or send the cookie of your session with <header name="Cookie" value="…"/>.',
  article:
    'The page looks like one article, not a list. Use the address of the page that lists such articles, name the items with <item css="…"/>, or follow its changes with <watch/>.',
  shell: 'The page is empty until its scripts run. Add render="true" to its <web>.',
  drawnShell: 'The page was still empty after its scripts ran. Add wait="…" with a selector of the list to its <web>.',
  refresh:
    'The page only waits, and then loads another or itself again. Use the address at which a browser ends up, or add render="true" and wait="…" to its <web>.',
  other:
    'The page has no list, apart from its menus. If scripts load it, add render="true"; else run `infoscraper detect` with its address, and name the items with <item css="…"/>.',
};

/** Whether a subscriber could have meant this list. */
export function isSubscribable(list: Ranked, page: Layout): boolean {
  const { rows, merit } = list;
  const text = mean(rows, (row) => row.text) * rows.length;
  if (mean(rows, ({ run }) => !!run[0].parent?.margin) > 0.5) {
    // Some sites do put their list in a header, or call its column a sidebar.
    const isAside = rows.some(({ run }) => closest(run[0].element, ({ name }) => ASIDES.has(name)));
    return (
      merit >= (isAside ? 4 : 1.5) &&
      rows.length > 5 &&
      text > contentLength(page) * (isAside ? 10 : 2) &&
      !isGate(page)
    );
  }
  if (!holdsItems(list, page) || belongsToArticle(list, page)) return false;
  const isSubject = list.paged || (rows.length > 5 && text > contentLength(page) / 2);
  return (isSubject && merit >= 1) || !isGate(page);
}

function holdsItems({ rows, merit }: Ranked, page: Layout): boolean {
  const linked = mean(rows, ({ leadWorth }) => leadWorth > 0.3);
  if (rows.length < 3) return linked === 1 && merit >= LEAST_MERIT * 3;
  if (rows.every(({ run }) => isFoldedEntry(run[0].element))) return true;
  if (rows.every(isPlainPost)) return true;
  // Without links, only dates or prices tell a changelog or a table of offers from the sections of a text.
  if (linked < 0.5) return mean(rows, ({ dated, priced }) => dated || priced) > 0.6 && merit >= LEAST_MERIT / 4;
  if (merit >= LEAST_MERIT) return true;
  const first = rows[0]?.run[0];
  const isAnnounced = !!first && (first.main || (!!page.title && page.title.start < first.start));
  const isNumbered = ({ lead }: ListRow) => !!lead && NUMBERED.test(textOf([lead.block.element]));
  return rows.length >= 5 && ((isAnnounced && merit >= LEAST_MERIT * 0.75) || mean(rows, isNumbered) > 0.8);
}

/** The markup says what the row is, although it has neither link nor date. */
function isPlainPost({ run: [{ element, main }], lead, headed, text, title }: ListRow): boolean {
  return element.name === "article" && main && !lead && headed && text > title;
}

export function whyNoList(page: Layout): string {
  if (isBotCheck(page)) return REASONS.bot;
  if (isGate(page)) return REASONS.login;
  if (holdsArticle(page)) return REASONS.article;
  if (contentLength(page) < EMPTY_PAGE && firstElement([page.region.root], isRefreshTag)) return REASONS.refresh;
  if (contentLength(page) < EMPTY_PAGE && firstElement([page.region.root], isScript))
    return page.region.boxes ? REASONS.drawnShell : REASONS.shell;
  return REASONS.other;
}

/** A page that stands in the way of the real one. */
export function isGate(page: Layout): boolean {
  return isBotCheck(page) || (contentLength(page) < SHORT_PAGE && hasPassword(page));
}

function isBotCheck(page: Layout): boolean {
  if (contentLength(page) > SHORT_PAGE) return false;
  const title = firstElement([page.region.root], ({ name }) => name === "title");
  // What links say does not count: those may be posts about such checks.
  const wording = page.blocks.filter(({ element, linkText }) => !linkText && NOTICES.has(element.name));
  const texts = [...(title ? [title] : []), ...wording.map(({ element }) => element)].map((one) => textOf([one]));
  const isBare = page.root.text < EMPTY_PAGE && page.links.length === 0;
  if (isBare && !page.title) texts.push(textOf([page.root.element]));
  if (texts.some((text) => BOT_CHECK.test(text.replaceAll("’", "'")))) return true;
  // An app's empty shell may load a captcha for its forms, but beside scripts of its own.
  const loaded = isBare && page.root.text < BARE_PAGE ? elementsIn([page.region.root], loads) : [];
  return loaded.length > 0 && loaded.every(({ attribs }) => CHALLENGE.test(attribs.src ?? ""));
}

/** A login box in the header, or in a dialog that is not open, bars nothing. */
function hasPassword({ region }: Layout): boolean {
  const isAside = (element: Element) =>
    element.name !== "body" && (isMarginByRole(element) || isMarginByName(element) || isHidden(element));
  return !!firstElement([region.root], (element) => isPasswordField(element) && !closest(element, isAside));
}

const loads = ({ name, attribs }: Element) => (name === "script" || name === "iframe") && !!attribs.src;
const isScript = (element: Element) => element.name === "script" && !isLinkedData(element);

/** The length of the text outside the margins. */
export function contentLength({ root, blocks }: Layout): number {
  return blocks.reduce((rest, { margin, parent, text }) => (margin && !parent?.margin ? rest - text : rest), root.text);
}
