import { isTrackingParameter } from "../../html/url.ts";
import type { Findings } from "./findings.ts";
import { holdsToken } from "./private-links.ts";
import { isRedirector } from "./redirects.ts";

/** Parameters by which mail services know the reader on the publisher's own site. */
const READER_PARAMETER =
  /^(?:(?:subscriber|recipient|contact|member|regi|user|lead|send|profile)_?(?:id|key|uuid|hash)|(?:login|auth|jwt|otp|mid|magic|user|subscriber|email)_?token|token|jwt|mid_?sig|trk_?email|lipi|eid|euid|uuid|_kx|_ke|__s|sfmc_\w+|et_rid|elq\w*|ml_subscriber\w*|bsft_\w+|email_?(?:hash|id)|hashed_?(?:email|user)|correlation_id|last_resource_guid|sh_kit|lctg)$/i;
/** These also name a page's content, so they count only when they hold a key. */
const AMBIGUOUS = /_?(?:id|key)$/i;
const REFERRAL = /^(?:\w+_)?ref(?:err?(?:al|er))?(?:_?(?:id|code))?$/i;
const SIGN_UP_PAGE = /\/(?:subscribe|sign-?up|join|invite)\/?$/i;
const CONTENT_PARAMETER = /^(?:post|article|story|comment|episode)_?id$/i;
const NAME_PARAMETER = /name|first|last|^[fl]n?$/i;
const SIGNATURE = /^(?:s|sig|(?:[\w-]+[-_])?signature|hmac|hash|token|jwt|auth|oh)$/i;

interface Parameter {
  name: string;
  value: string;
  written: string;
}

/** The URL without the parameters that identify the reader. */
export function withoutReader(href: string, isUnwrapped: boolean, findings: Findings): string {
  const all = parametersOf(href);
  if (!all.length) return href;
  const url = new URL(href);
  const untracked = all.filter(
    (parameter) => !isTrackingParameter(parameter.name) && !spellsReader(parameter, findings),
  );
  const opaque = isOpaque(url, untracked);
  if (opaque && !all.some((parameter) => spellsReader(parameter, findings))) return href;
  const kept = untracked.filter((parameter) => opaque || !isReadersKey(parameter, url, isUnwrapped, findings));
  return withQuery(href, kept);
}

/** The same for a picture. A signed URL works only as it is, so it stays whole, or goes if it identifies the reader. */
export function pictureWithoutReader(href: string, findings: Findings): string | undefined {
  const all = parametersOf(href);
  if (!all.length) return href;
  const url = new URL(href);
  const signs = ({ name, value }: Parameter) =>
    SIGNATURE.test(name) && value.length >= 8 && !findings.tokens.has(value) && !describesReader(value, false);
  const tells = (parameter: Parameter) =>
    isTrackingParameter(parameter.name) ||
    spellsReader(parameter, findings) ||
    isReadersKey(parameter, url, false, findings);
  const others = all.filter((parameter) => !tells(parameter));
  if (!all.some(signs)) return withQuery(href, others);
  return all.some((one) => tells(one) && !signs(one) && !one.name.startsWith("utm_")) ? undefined : href;
}

function parametersOf(href: string): Parameter[] {
  const [, query] = /^[^?#]*\?([^#]+)/.exec(href) ?? [];
  return (query?.split("&") ?? []).map((written) => {
    const [[name, value] = ["", ""]] = new URLSearchParams(written);
    return { name, value, written };
  });
}

/** The query is edited as text, so the rest keeps its spelling. */
function withQuery(href: string, kept: readonly Parameter[]): string {
  return href.replace(/\?[^#]*/, () => (kept.length ? `?${kept.map(({ written }) => written).join("&")}` : ""));
}

function spellsReader({ name, value, written }: Parameter, { addresses, names }: Findings): boolean {
  return addresses.heldBy(written) || names.heldBy(value) || (NAME_PARAMETER.test(name) && names.isPart(value));
}

function isReadersKey({ name, value }: Parameter, url: URL, isUnwrapped: boolean, findings: Findings): boolean {
  const fromMailer = !isUnwrapped && findings.hosts.has(url.hostname);
  if (findings.tokens.has(value) && (!fromMailer || name === "e")) return true;
  if (READER_PARAMETER.test(name)) return !AMBIGUOUS.test(name) || holdsToken(value) || value.length > 7;
  if (REFERRAL.test(name)) return holdsToken(value) || SIGN_UP_PAGE.test(url.pathname);
  if (name === "r" && (url.searchParams.has("token") || (isUnwrapped && /^[a-z\d]{4,8}$/.test(value)))) return true;
  return (name === "source" && value.startsWith("email-")) || describesReader(value, isUnwrapped);
}

/** A click counter needs all of its keys to know where to go, unless it also names its target in the open. */
function isOpaque(url: URL, parameters: readonly Parameter[]): boolean {
  if (!isRedirector(url) || parameters.some(({ name }) => CONTENT_PARAMETER.test(name))) return false;
  return holdsToken(url.pathname) || parameters.some(({ written }) => holdsToken(written));
}

/** JSON in base64 with a name or an id in it: a signed token's middle, or what a click counter hands on. */
function describesReader(value: string, isUnwrapped: boolean): boolean {
  const [, signed] = /^eyJ[\w-]+\.(eyJ[\w-]+)\./.exec(value) ?? [];
  const json = signed ?? (isUnwrapped && /^eyJ[\w+/=-]+$/.test(value) ? value : "");
  return /"(?:u|id|name|user\w*|subscriber\w*|member\w*)":/.test(Buffer.from(json, "base64").toString());
}
