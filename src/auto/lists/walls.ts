/** Pages that stand in the way of the real one. */
import { shorten, textOf } from "../../html/text.ts";
import { firstElement } from "../../html/tree.ts";
import { isPasswordField } from "../../layout/cues.ts";
import type { Layout } from "../../layout/layout.ts";
import { contentLength, isGate, whyNoList } from "./refusal.ts";

/** In characters, menus aside. */
const LONGEST_WALL = 3000;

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

function onlyOffersLogin({ title, region }: Layout): boolean {
  const hasForm = firstElement([region.root], isPasswordField);
  return (
    !!hasForm && !!title && !NAMES_A_LOGIN.test(textOf([title.element])) && !ASKS_TO_LOG_IN.test(textOf([region.root]))
  );
}

/**
 * What the page is, if it is a cookie wall, a login form, a bot check or a maintenance page. A banner on a real page is
 * none. Nor is a login box, on a page that `mayBeEmpty` and that does not ask for it.
 */
export function wallIn(page: Layout, mayBeEmpty: boolean): string | undefined {
  return isGate(page) && !(mayBeEmpty && onlyOffersLogin(page)) ? whyNoList(page) : namedWall(page);
}

/** What a short page is, if its title or heading calls it a wall. */
export function namedWall(page: Layout): string | undefined {
  const texts = namesOfShort(page);
  return WALLS.find(([wording]) => texts.some((text) => wording.test(text)))?.[1];
}

const ERROR =
  /^(?:(?:http|error|fehler|erreur)\W{1,3})*[45][0-2]\d(?:$|\W{1,3}(?:error|not|page|forbidden|bad|internal|service|gateway|too many)\b| ?[-–—|:])|^(?:oops\W*)?(?:error|not found|forbidden)(?:\W*$| ?[-–—|:])|(?:page|file|product) (?:not found|(?:can(?:'t|not)|could not) be found|does(?:n't| not) exist)|server error|^fatal error|bad gateway|gateway time-?out|something went wrong|an? (?:\w+ )?error (?:has )?occurred|database (?:error|connection)|seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada/i;

/** Says so if a short page is the site's error page, though it came as a success. A list's "Not found" is only its being empty. */
export function errorIn(page: Layout): string | undefined {
  const isBare = !page.blocks.some(({ heading }) => heading) && page.root.text < 200;
  const name = [...namesOfShort(page), ...(isBare ? [textOf([page.root.element])] : [])].find((text) =>
    ERROR.test(text),
  );
  return name && `The site shows an error page: "${shorten(name, 80)}". If that lasts, check the url.`;
}

function namesOfShort(page: Layout): string[] {
  if (contentLength(page) > LONGEST_WALL) return [];
  const heading =
    page.title ?? page.blocks.find((block) => block.heading === block && !block.margin && !block.linkText);
  const names = [firstElement([page.region.root], ({ name }) => name === "title"), heading?.element];
  return names.flatMap((element) => (element ? textOf([element]).replaceAll("’", "'") : []));
}
