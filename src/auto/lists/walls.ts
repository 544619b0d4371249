/** Pages that stand in for the real one: bot checks, login forms, cookie walls, and maintenance and error pages. */
import { isHidden } from "../../html/styles.ts";
import { shorten, textOf } from "../../html/text.ts";
import { closest, type Element, elementsIn, firstElement } from "../../html/tree.ts";
import { isMarginByName, isMarginByRole, isPasswordField } from "../../layout/cues.ts";
import type { Layout } from "../../layout/layout.ts";

/** Lengths of a page's text, in characters and without its menus. */
const LONGEST_WALL = 3000;
const LONGEST_GATE = 1500;
export const EMPTY_PAGE = 400;

const BOT_CHECK =
  /just a moment|checking (?:your browser|if the site)|(?:verify|confirm|prove)\w* (?:that )?you(?: a|')re (?:a )?(?:human|not a)|are you a (?:robot|human)|(?:solve|complete|enter) (?:the|this) captcha|^captcha$|access denied|attention required|unusual traffic|(?:been|request) blocked|security check|pardon our interruption|making sure you(?: a|')re not a bot|verif(?:y|ying) (?:that )?(?:your (?:browser|connection)|you are human)|(?:human|bot|browser) verification|robot (?:check|or human)|enable javascript and cookies|enable js and disable any ad|press (?:&|and) hold|ddos[- ](?:guard|protection)|request unsuccessful|requested url was rejected|(?:ein mensch|kein roboter) (?:sind|bist)|pas un robot|(?:êtes|eres) (?:un )?humai?no?/i;
/** The addresses from which checks load, on a page that shows next to nothing else. */
const CHALLENGE = /captcha|\/chl_page\/|challenge\.js|\/turnstile\/|_Incapsula_Resource\?(?!SWJIYLWA)/i;

const WALLS: [wording: RegExp, what: string][] = [
  [
    /(?:value|respect|care about) your privacy|your privacy (?:matters|choices)|before you continue|cookie (?:consent|wall|notice)|(?:we|this (?:web)?site) uses? cookies|accept (?:our )?cookies|bevor (?:sie|du) (?:fortf|zu )|ihre privatsphäre|wir verwenden cookies|avant de continuer|respect de votre vie privée|antes de continuar|valoramos (?:tu|su) privacidad|cookiemuur|voordat je verdergaat/i,
    'The page is a cookie wall. Accept it in your browser, and send the cookie that it sets with <header name="Cookie" value="…"/>.',
  ],
  [
    /(?:down for|under(?:going)?|closed for|in) (?:\w+ )?maintenance|maintenance (?:mode|in progress)|(?:temporarily|service) unavailable|(?:we'll|we will|will) be (?:right )?back|wartungsmodus|wegen wartung|vorübergehend nicht|en maintenance|temporairement indisponible|en mantenimiento|in onderhoud|in manutenzione|em manutenção|технические работы|メンテナンス中|维护中|維護中|점검 ?중|^(?:maintenance|wartungsarbeiten)$/i,
    "The site shows a maintenance page. It is tried again.",
  ],
];

const ASKS_TO_LOG_IN =
  /(?:please|must|need to) (?:log|sign) ?(?:in|on)|(?:log|sign) ?in to (?:continue|view|see|read)|session (?:has )?expired|melden sie sich|veuillez vous connecter|inicia sesión/i;
const NAMES_A_LOGIN = /\b(?:log|sign)[ -]?(?:in|on)\b|anmeld|connexion|iniciar sesión|inloggen|accedi/i;

/** What the page is, if it is a wall. On a page that `mayBeEmpty`, a login form counts only if the page asks for it. */
export function wallIn(page: Layout, mayBeEmpty: boolean): string | undefined {
  const { title, region } = page;
  const asksToLogIn = () =>
    !title || NAMES_A_LOGIN.test(textOf([title.element])) || ASKS_TO_LOG_IN.test(textOf([region.root]));
  return gateIn(page, !mayBeEmpty || asksToLogIn()) ?? namedWall(page);
}

/** What the page is, if it is a bot check or a login form. */
export function gateIn(page: Layout, countsLogin = true): string | undefined {
  if (contentLength(page) > LONGEST_GATE) return undefined;
  if (isBotCheck(page))
    return "The site answered with a bot check instead of the page. Look for a feed or a newsletter that it offers, or ask it to let you in.";
  // A login box in the header, or in a dialog that is not open, bars nothing.
  const isAside = (element: Element) =>
    element.name !== "body" && (isMarginByRole(element) || isMarginByName(element) || isHidden(element));
  return countsLogin && firstElement([page.region.root], (each) => isPasswordField(each) && !closest(each, isAside))
    ? 'The page is a login form. Put <login url="…" user="…" password="…"/> in its <web>, or send the cookie of your session with <header name="Cookie" value="…"/>.'
    : undefined;
}

function isBotCheck(page: Layout): boolean {
  const { blocks, links, root, region, title } = page;
  const isBare = root.text < EMPTY_PAGE && links.length === 0;
  // What links say does not count: those may be posts about such checks.
  const notices = blocks.filter(({ element, linkText }) => !linkText && /^(?:h1|h2|p)$/.test(element.name));
  const texts = [
    ...titleAndHeading(page),
    ...(isBare && !title ? [root, ...notices] : notices).map(({ element }) => wordingOf(element)),
  ];
  if (texts.some((text) => BOT_CHECK.test(text))) return true;
  // An app's empty shell may load a captcha for its forms, but beside scripts of its own.
  const loads = ({ name, attribs }: Element) => (name === "script" || name === "iframe") && !!attribs.src;
  const loaded = isBare && root.text < EMPTY_PAGE / 4 ? elementsIn([region.root], loads) : [];
  return loaded.length > 0 && loaded.every(({ attribs }) => CHALLENGE.test(attribs.src ?? ""));
}

/** What a short page is, if its title or heading calls it a wall. */
export function namedWall(page: Layout): string | undefined {
  const texts = titleAndHeading(page);
  return WALLS.find(([wording]) => texts.some((text) => wording.test(text)))?.[1];
}

const ERROR =
  /^(?:(?:http|error|fehler|erreur)\W{1,3})*[45][0-2]\d(?:$|\W{1,3}(?:error|not|page|forbidden|bad|internal|service|gateway|too many)\b| ?[-–—|:])|^(?:oops\W*)?(?:error|not found|forbidden)(?:\W*$| ?[-–—|:])|(?:page|file|product) (?:not found|(?:can(?:'t|not)|could not) be found|does(?:n't| not) exist)|server error|^fatal error|bad gateway|gateway time-?out|something went wrong|an? (?:\w+ )?error (?:has )?occurred|database (?:error|connection)|seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada/i;

/** Says so if the page is an error page that came with status 200. Not for lists, whose "Not found" may mean empty. */
export function errorIn(page: Layout): string | undefined {
  const isBare = !page.blocks.some(({ heading }) => heading) && page.root.text < 200;
  const name = [...titleAndHeading(page), ...(isBare ? [textOf([page.root.element])] : [])].find((text) =>
    ERROR.test(text),
  );
  return name && `The site shows an error page: "${shorten(name, 80)}". If that lasts, check the url.`;
}

/** A short page's title and heading. A long page is no wall, whatever it is called. */
function titleAndHeading(page: Layout): string[] {
  if (contentLength(page) > LONGEST_WALL) return [];
  const heading =
    page.title ?? page.blocks.find((block) => block.heading === block && !block.margin && !block.linkText);
  const names = [firstElement([page.region.root], ({ name }) => name === "title"), heading?.element];
  return names.flatMap((element) => (element ? wordingOf(element) : []));
}

const wordingOf = (element: Element) => textOf([element]).replaceAll("’", "'");

/** The length of the text outside the margins. */
export function contentLength({ root, blocks }: Layout): number {
  return blocks.reduce((rest, { margin, parent, text }) => (margin && !parent?.margin ? rest - text : rest), root.text);
}
