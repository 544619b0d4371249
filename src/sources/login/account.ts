/** A source's `<login>`: its cookies, when they must be renewed, and the rest after a refusal. */

import type { CookieJar, SerializedCookieJar } from "tough-cookie";
import { hashOf } from "../../base/hash.ts";
import { DAY, HOUR, inUtc } from "../../base/time.ts";
import { percentDecoded } from "../../html/url.ts";
import type { Document, Login, WebSource } from "../../model/index.ts";
import { isTokenLike } from "../../secrets/token-like.ts";
import { cookiesIn } from "../browser/cookies.ts";
import { LoginRefused, SourceError } from "../failures.ts";
import { isSameOrigin, newJar, type Session } from "../http/client.ts";
import { Kept } from "../kept.ts";

type WithLogin = WebSource & { login: Login };

interface Account {
  jar?: SerializedCookieJar;
  storage?: Session["storage"];
  /** Counts the logins. */
  logins: number;
  /** The cookies that the last login set, and that lasted through a page. */
  needed?: string[];
  /** Their earlier values, which a page may still hold. */
  former?: string[];
  /** The signs of being logged out that a source's page, or its articles, show even when we are logged in. */
  usual: Record<string, string[]>;
  /** The signs that a login did not cure in some links, such as an article that the account may not read. */
  excused?: { signs: string[]; until: number };
  /** `of` is a hash of the `<login>`, so that an edited one is tried at once. */
  refusal?: { of: string; until: number; count: number; message: string };
}

/** Sites lock accounts that keep failing to log in. */
const [FIRST_REST, LONGEST_REST] = [HOUR, 24 * HOUR];

const MOST_SECRETS = 50;

const DENIED = "denied";
/** Many sites never show a way to log out, so this sign counts only where one was seen. */
const NO_LOGOUT = "no logout";

const underWay = new Map<Kept<Account>, Promise<string[]>>();
/** A session logs in once at most, however many links it reads, and whether or not that works. */
const attempts = new WeakMap<Session, Promise<unknown>>();
/** Sessions share the jar of what is stored, so that none writes an older cookie over another's newer one. */
const jars = new WeakMap<object, CookieJar>();

const accountOf = ({ url, user }: Login, { data }: Pick<Session, "data">) =>
  Kept.of<Account>(data, `logins/${hashOf(`${url} ${user}`)}`, { logins: 0, usual: {} });

/** Gives a session the account's cookies, and saves those that it receives. */
export function joinAccount(session: Session, login: Login): void {
  const account = accountOf(login, session);
  const { jar: stored, logins, storage } = account.state;
  const jar = (stored && jars.get(stored)) ?? newJar(stored);
  if (stored) jars.set(stored, jar);
  session.cookies = jar;
  session.storage = storage;
  session.onCookies = () => {
    const changed = jar.serializeSync();
    // A session from before the last login must not replace that login's cookies.
    if (!changed || logins !== account.state.logins) return;
    jars.set(changed, jar);
    account.update({ jar: changed, former: secretsIn(account.state) });
  };
}

/** What would let someone else in as a source's user: the values of its cookies and tokens, now and of late. */
export function sessionSecrets({ login, headers }: WebSource, data: string | undefined): string[] {
  const typed = headers.cookie?.split(";").map((pair) => pair.replace(/^[^=]*=/, "").trim()) ?? [];
  return [...typed.filter(isSecret), ...(login ? secretsIn(accountOf(login, { data }).state) : [])];
}

/** A value such as "subscriber" or "1" lets nobody in, and masking it would garble items. */
const isSecret = (value: string) => isTokenLike(value) || (value.length >= 8 && /\d/.test(value));

function secretsIn({ jar, needed, storage = [], former = [] }: Account): string[] {
  const cookies = jar?.cookies.filter(({ domain, key }) => needed?.includes(`${domain} ${key}`) ?? true) ?? [];
  const values = [...cookies, ...storage.flatMap(({ localStorage }) => localStorage)]
    .flatMap(({ value = "" }) => [value.replace(/^"|"$/g, ""), percentDecoded(value) ?? ""])
    .filter(isSecret);
  return [...new Set([...values, ...former])].slice(0, MOST_SECRETS);
}

/** Whether a link is to the source's or the login's host, or gets a cookie of the login. Other sites have logins of their own. */
export function isOfAccount(url: string, login: Login, session: Session): boolean {
  const { host, hostname } = new URL(url);
  const domains = accountOf(login, session).state.needed?.map((name) => name.split(" ")[0]) ?? [];
  return (
    [session.home?.host, new URL(login.url).host].includes(host) ||
    domains.some((domain) => `.${hostname}`.endsWith(`.${domain}`))
  );
}

/** Reads a source's first page or one of its links. If that shows a new sign of being logged out, it logs in and reads again. */
export async function whileLoggedIn<Page extends { document(): Document } | undefined>(
  source: WithLogin,
  url: string,
  session: Session,
  read: (session: Session) => Promise<Page>,
): Promise<Page> {
  const { login } = source;
  const account = accountOf(login, session);
  const { logins, needed = [] } = account.state;
  const isLink = url !== source.url;
  const kind = isLink ? hashOf(source.url, "links") : hashOf(url);
  const hasCookie = (name: string) => cookieNames(session.cookies).includes(name);
  const excused = () => {
    const { signs = [], until = 0 } = account.state.excused ?? {};
    return isLink && until > Date.now() ? signs : [];
  };
  const look = async (purpose?: Session["purpose"]) => {
    // A copy, so that a late answer leaves its cookies in the jar that it was asked with.
    const page = read({ purpose, ...session });
    const signs = await page.then(
      (result) => result && signsIn(result.document(), login, url),
      (error) => (isDenial(error, source) ? [DENIED] : Promise.reject(error)),
    );
    return { page, signs };
  };
  /** For articles, a sign is usual only if all of them have shown it. */
  const noteUsual = (signs: string[] | undefined) => {
    if (!signs || signs.includes(DENIED)) return;
    const { usual } = account.state;
    const common = isLink ? (usual[kind] ?? signs).filter((sign) => signs.includes(sign)) : signs;
    if (common.join() !== usual[kind]?.join()) account.update({ usual: { ...usual, [kind]: common } });
  };

  joinAccount(session, login);
  if (logins > 0 && needed.every(hasCookie)) {
    // As with a link, a 403 here need not be about our pace.
    const { page, signs } = await look("link");
    const known = [...(account.state.usual[kind] ?? [NO_LOGOUT]), ...excused()];
    if (!signs || (needed.every(hasCookie) && signs.every((sign) => known.includes(sign)))) {
      if (isLink || !account.state.usual[kind]) noteUsual(signs);
      return page;
    }
  }

  // Another feed may be logging in, or may have done so since this page was asked for.
  if (!attempts.has(session) && !underWay.has(account) && account.state.logins === logins) {
    const started = logIn(source, account, session).finally(() => underWay.delete(account));
    underWay.set(account, started);
  }
  const attempt = attempts.has(session) ? undefined : underWay.get(account);
  if (attempt) attempts.set(session, attempt);
  await attempts.get(session);
  joinAccount(session, login);
  const { page, signs } = await look();
  const uncured = signs?.filter((sign) => !account.state.usual[kind]?.includes(sign)) ?? [];
  if (isLink && uncured.length > 0)
    account.update({ excused: { signs: [...new Set([...excused(), ...uncured])], until: Date.now() + DAY } });
  if (signs?.includes("login page"))
    throw new SourceError(
      "it still leads to the login page after a login that seemed to work. Check that the account may read it, and that it needs no second step such as a code.",
    );
  noteUsual(signs);
  const set = await attempt;
  if (set) account.update({ needed: set.filter(hasCookie) });
  return page;
}

/** A page that is rendered for a logged-out visitor lacks what `wait` waits for. */
function isDenial(error: unknown, { wait }: WebSource): boolean {
  if (!(error instanceof SourceError)) return false;
  return [401, 403, 404].includes(error.status ?? 0) || (!!wait && error.message.includes("wait="));
}

/** Gives the names of the cookies that it set. */
async function logIn({ login, render }: WithLogin, account: Kept<Account>, session: Session): Promise<string[]> {
  const of = hashOf(login);
  const refusal = account.state.refusal?.of === of ? account.state.refusal : undefined;
  const resting = ({ message, until }: NonNullable<typeof refusal>) =>
    new LoginRefused(
      `${message} Check the <login>'s user and password. So that the account is not locked, it rests until ${inUtc(until)}, or until you edit them.`,
      until,
    );
  if (refusal && refusal.until > Date.now() && refusal.until <= Date.now() + LONGEST_REST) throw resting(refusal);

  // The user wrote its address too, so it may be private. Their headers are for the source's origin alone.
  const home = new URL(login.url);
  const headers = session.home && isSameOrigin(session.home, home) ? session.headers : {};
  const jar = newJar();
  const anonymous = { cookies: jar, storage: undefined, onCookies: undefined };
  const own: Session = { ...session, ...anonymous, home, headers, purpose: render ? "part" : "link" };
  try {
    if (render) await (await import("../browser/login.ts")).logInRendered(login, own);
    else await (await import("./form.ts")).logInByForm(login, own);
  } catch (error) {
    if (!(error instanceof LoginRefused)) throw error;
    const count = (refusal?.count ?? 0) + 1;
    const until = Date.now() + Math.min(FIRST_REST * 4 ** (count - 1), LONGEST_REST);
    const rest = { of, count, until, message: error.message };
    account.update({ refusal: rest });
    throw resting(rest);
  }
  account.update({
    jar: jar.serializeSync(),
    former: secretsIn(account.state),
    storage: own.storage,
    logins: account.state.logins + 1,
    needed: undefined,
    refusal: undefined,
  });
  return cookieNames(jar);
}

/** The domain and name of each cookie that has a value and has not expired. */
function cookieNames(jar: CookieJar | undefined): string[] {
  return cookiesIn(jar).flatMap(({ domain, name, value }) =>
    value ? `${domain.replace(/^\.|[[\]]/g, "")} ${name}` : [],
  );
}

/** The signs that a page was served to a logged-out visitor. */
function signsIn({ url = "", text }: Document, login: Login, asked: string): string[] {
  const [form, page] = [new URL(login.url), URL.parse(url)];
  const hasForm = /<input\b[^<>]{0,500}\btype\s*=\s*["']?password/i.test(text);
  const isThere = page?.host === form.host && page.pathname === form.pathname && url !== asked;
  const signs = {
    "login page": isThere && hasForm,
    form: hasForm,
    link: form.pathname.length > 1 && text.includes(form.pathname),
    words: />\s*(?:log|sign)[ -]?in\s*</i.test(text),
    redirect: url !== asked,
    [NO_LOGOUT]: !/\b(?:log|sign)[ _-]?(?:out|off)\b/i.test(text),
  };
  return Object.entries(signs).flatMap(([name, isShown]) => (isShown ? name : []));
}
