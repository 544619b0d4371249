/** Which parts of a private address are secret. The other parts are not masked, since the items' links need them. */
import { unescape as decode } from "node:querystring";
import { isTokenLike } from "./token-like.ts";

export interface Secret {
  text: string;
  /** The text before it in the address. A short secret is masked only after that. */
  after?: string;
  /** It may be an everyday word however long it is, so it is masked only in that place. */
  isDoubtful?: boolean;
}

interface Address {
  /** All that follows the host and its slash. */
  rest: string;
  secrets: Secret[];
}

const NAMES_A_SECRET =
  /key(?!word)|token|secret|pass|pwd|auth(?!or(?:s|_?id)?$)|access|credential|session|signature|hash|invite|mail$|(?:^|[^a-z])(?:k|pw|pin|sig|sid|code|otp)$/i;
const NAMES_A_VIEW =
  /^(?:cat(?:egory|egories)?|tags?|topic|section|board|forum|channel|type|kind|status|filter|q|query|search|keywords?|sort|order|orderby|dir|page|limit|offset|year|month|lang|language|locale|view|tab|mode|format|feed|action)$/i;
const LEADS_TO_A_SECRET = /^(?:(?:api|access)[-_]?)?(?:key|token|secret)$/i;

/** Nothing if the value is no address. A password may begin with a slash, so a bare path must begin with a folder. */
export function readAddress(value: string): Address | undefined {
  const isAddress = /^https?:\/\//i.test(value) ? URL.canParse(value) : /^\/[a-z][a-z\d-]*[/?]/.test(value);
  if (!isAddress) return undefined;
  const [, login = "", rest = ""] = /^(?:https?:\/\/(?:([^/?#]*)@)?[^/?#]*)?\/?(.*)$/is.exec(value) ?? [];
  const [path = ""] = rest.split(/[?#]/);
  const parameters = rest.slice(path.length).split(/[?&;#]/);
  const all = [...inLogin(login), ...inPath(path), ...parameters.flatMap(inParameter)].filter(({ text }) => text);
  // Something made the address private. If nothing in it is plainly secret, it may be any word that is unaccounted for.
  const plain = all.filter(({ isDoubtful }) => !isDoubtful);
  const secrets = plain.length > 0 ? plain : all;
  return { rest, secrets: secrets.flatMap((secret) => [secret, { ...secret, text: decode(secret.text) }]) };
}

function inLogin(login: string): Secret[] {
  if (!login) return [];
  const [user = "", ...others] = login.split(":");
  const password = others.join(":");
  const basic = Buffer.from(`${decode(user)}:${decode(password)}`).toString("base64");
  return [
    password ? { text: login, after: "//" } : { text: user },
    { text: password },
    { text: basic },
    ...tokensIn(user),
  ];
}

function inPath(path: string): Secret[] {
  return path.split(/[/;]/).flatMap((text, index, segments) => {
    if (/^\w+=[^=]/.test(text)) return inParameter(text);
    const isSecret = isTokenLike(decode(text)) || LEADS_TO_A_SECRET.test(segments[index - 1] ?? "");
    return isSecret ? [{ text, after: "/" }, ...tokensIn(text)] : [];
  });
}

function inParameter(parameter: string): Secret[] {
  const [, name = "", text = parameter] = /^([^=]*)=(?!=*$)(.*)$/s.exec(parameter) ?? [];
  if (text.endsWith("=") && !isTokenLike(text)) return [];
  const secret = { text, after: name ? `${name}=` : "?" };
  if (NAMES_A_SECRET.test(name) || isTokenLike(decode(text))) return [secret, ...tokensIn(parameter)];
  const isOrdinary = NAMES_A_VIEW.test(name) || /^\d{1,3}$/.test(text);
  return [...(isOrdinary ? [] : [{ ...secret, isDoubtful: true }]), ...tokensIn(name)];
}

/** A page may echo a token without what is joined to it, as in "feed-TOKEN.xml". */
function tokensIn(part: string): Secret[] {
  const text = decode(part);
  const pieces = [/[^\w+-]+/, /[^a-z\d]+/i].flatMap((separator) => text.split(separator));
  return pieces.filter((piece) => piece.length >= 8 && isTokenLike(piece)).map((piece) => ({ text: piece }));
}
