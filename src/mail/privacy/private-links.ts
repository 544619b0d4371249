import { names } from "../../html/tree.ts";
import { isTrackingParameter, isWebUrl } from "../../html/url.ts";

/** Words that end a subscription wherever they stand in a URL, short of an article's slug. */
const LEAVING =
  /unsub(?:scri|$|[^a-z])|(?:^|[^a-z])opt[-_]?out|abmeld|abbestell|austragen|d[eé]sabonn|d[eé]sinscri|afmeld|uitschrijv|darse[-_]?de[-_]?baja|disiscri|descadastr|(?:disable|cancel|stop)[-_]?(?:e?mail|alert|subscription)/i;

/** Actions on an account. Articles use these words too, so they count beside a token, or with nothing else around. */
const ACTIONS = names(`preferences preference prefs subscription subscriptions subscriber login logon signin magic
  autologin confirm confirmation verify activate optin leave signoff manage remove cancel baja bestaetigen forward
  forwardtofriend ftaf sendtofriend webversion viewonline webview vcard abuse reset snooze`);

/** The same, but so common that they count only as a URL's last word, with a token in its query. */
const PAGES = names(`profile account settings options alerts members member auth authenticate feedback vote poll rate
  like react referral referrals refer invite update mirror`);

/** Words that may stand beside an action without making the URL an article's. */
const FILLER = names(`email emails mail mailing newsletter newsletters list lists my your me user users account accounts
  center centre page edit update change all link one click to a friend from form action api www index wp en de fr es nl
  global direct auth member members password php html htm aspx asp cgi jsp do view op this us now`);

const KEY_NAME =
  /^(?:\w*token|key|code|hash|sig|signature|e?mail|uid|uuid|u|(?:subscriber|contact|member|user)_?(?:id)?)$/i;
const COMMAND_NAME = /^(?:a|act|action|do|op|\w+_op|cmd|command|mode|task|p|page|type|func|method|na)$/i;
/** Folders of articles, in which a page may be about unsubscribing or logging in. */
const LIBRARY =
  /^(?:wiki|blog|docs?|documentation|articles?|posts?|tags?|topics?|questions|guides?|glossary|package|blob|tree|(?:19|20)\d\d)$/i;

/** Whether the text holds something like a key: a run of letters mixed with digits, or an e-mail address. */
export function holdsToken(text: string): boolean {
  if (/[\w-](?:@|%40)[\w-]+\./.test(text)) return true;
  return text
    .split(/[^a-z\d]+/i)
    .some((run) => run.length >= 8 && /\d[a-zA-Z]|[a-z][A-Z]{2,}[a-z]|[a-zA-Z]\d{5}/.test(run));
}

/** Whether requesting the URL could act on the reader's subscription or account. */
export function mustNotRequest(href: string): boolean {
  const url = URL.parse(href);
  if (!url) return LEAVING.test(href);
  if (url.protocol === "mailto:") return LEAVING.test(href) || /[-+=:](?:leave|remove|signoff|off)\b/i.test(href);

  // Of redirects within redirects, the innermost target counts.
  const targets = [...url.searchParams.values()].filter(isWebUrl).map((value) => value.replace(/^.*=(?=https?:)/, ""));
  if (targets.some(mustNotRequest)) return true;

  const segments = url.pathname.split("/").filter(Boolean);
  const parameters = [...url.searchParams].filter(([name]) => !isTrackingParameter(name));
  const keyed = parameters.some(([name, value]) => holdsToken(value || name) || KEY_NAME.test(name));
  const last = segments.findLastIndex((segment) => !holdsToken(segment) || urlWords(segment).some(isAction));
  const personal = keyed || last < segments.length - 1;
  const commands = parameters.flatMap(([name, value]) => {
    if (COMMAND_NAME.test(name)) return value;
    return /^(?:1|true|yes|)$/.test(value) || (holdsToken(value) && !/^subscri/i.test(name)) ? name : [];
  });
  const [subdomain = ""] = url.hostname.split(".").slice(0, -2);

  const inLibrary = !personal && segments.slice(0, -1).some((segment) => LIBRARY.test(segment));
  if (inLibrary) return false;
  if ([subdomain, ...segments, ...commands].some(saysLeave)) return true;
  const page = segments[last] ?? "";
  if (personal && [subdomain, page, ...commands].some((part) => isNamed(part, ACTIONS))) return true;
  if (keyed && (isNamed(page, PAGES) || segments.some((segment) => isNamed(segment, ACTIONS)))) return true;
  if (personal && /^refer(?:rals?)?$/.test(subdomain)) return true;
  return isNamed(segments.join("/"), ACTIONS);
}

const isAction = (word: string) => ACTIONS.has(word);

function urlWords(part: string): string[] {
  return part
    .replace(/(?:sign|log|opt)[-_]in\b|web[-_]version|view[-_]online/gi, (word) => word.replace(/[-_]/, ""))
    .split(/[^A-Za-z\d]+/)
    .filter((word) => word && !holdsToken(word) && !/\d/.test(word))
    .flatMap((word) => (isAction(word.toLowerCase()) ? word : word.split(/(?<=[a-z])(?=[A-Z])/)))
    .map((word) => word.toLowerCase());
}

/** Whether the part is one of the words, with nothing but filler beside it. */
function isNamed(part: string, wanted: ReadonlySet<string>): boolean {
  const words = urlWords(part);
  return (
    words.some((word) => wanted.has(word)) &&
    words.every((word) => FILLER.has(word) || ACTIONS.has(word) || PAGES.has(word))
  );
}

function saysLeave(part: string): boolean {
  if (!LEAVING.test(part)) return false;
  const others = urlWords(part).filter((word) => !FILLER.has(word) && !ACTIONS.has(word) && !PAGES.has(word));
  // Two words are allowed since "opt-out" and "disable_email" are themselves made of ordinary ones.
  return others.length <= 2 && !/^(?:how|why|what|when|the)[-_]/i.test(part);
}
