/** A source's `<login>`: its cookies, when they must be renewed, and the rest after a refusal. */
import type { CookieJar, SerializedCookieJar } from "tough-cookie";
import { hashOf } from "../../base/hash.ts";
import { HOUR } from "../../base/time.ts";
import type { Document, Login, WebSource } from "../../model/index.ts";
import { LoginRefused, SourceError } from "../failures.ts";
import { isSameOrigin, newJar, type Session } from "../http/client.ts";
import { Kept } from "../kept.ts";

interface Account {
  jar?: SerializedCookieJar;
  storage?: Session["storage"];
  /** Counts the logins. */
  logins: number;
  /** The cookies that the last login set, and that lasted through a page. */
  needed?: string[];
  /** By page, the signs of being logged out that it shows even when we are not. */
  usual: Record<string, string[]>;
  /** `of` stands for the password, so that another one is tried at once. */
  refusal?: { of: string; until: number; count: number; message: string };
}

/** Sites lock accounts that keep failing to log in. */
const [FIRST_REST, LONGEST_REST] = [HOUR, 24 * HOUR];

const underWay = new Map<Kept<Account>, Promise<string[]>>();

const accountOf = ({ url, user }: Login, { data }: Session) =>
  Kept.of<Account>(data, "logins", `${url} ${user}`, { logins: 0, usual: {} });

/** Gives a session the account's cookies, and has those that it gains kept. */
export function joinAccount(session: Session, login: Login): void {
  const account = accountOf(login, session);
  const jar = newJar(account.state.jar);
  const { logins } = account.state;
  session.cookies = jar;
  session.storage = account.state.storage;
  // What a session from before the last login hears must not replace that login's cookies.
  session.onCookies = () => logins === account.state.logins && account.update({ jar: jar.serializeSync() });
}

/** Reads a page, and logs in first or in between if it must. It does so once at most. */
export async function whileLoggedIn<Page extends { document(): Document } | undefined>(
  source: WebSource & { login: Login },
  url: string,
  session: Session,
  read: () => Promise<Page>,
): Promise<Page> {
  const { login } = source;
  const account = accountOf(login, session);
  const page = hashOf(url);
  const { logins, needed, usual } = account.state;
  const hasCookies = () => logins > 0 && (needed ?? []).every((name) => cookiesIn(session.cookies).has(name));
  joinAccount(session, login);
  if (hasCookies()) {
    const result = await read().catch((error) => {
      // A page that is drawn for a stranger lacks what `wait` waits for.
      if (error instanceof SourceError && (isDenial(error) || (source.wait && error.message.includes("wait="))))
        return null;
      throw error;
    });
    if (result === undefined) return result as Page;
    if (result && hasCookies() && signsIn(result.document(), login, url).every((sign) => usual[page]?.includes(sign)))
      return result;
  }

  // Another feed may have logged in meanwhile.
  const work =
    account.state.logins === logins || underWay.has(account)
      ? (underWay.get(account) ?? logIn(source, account, session))
      : undefined;
  if (work) underWay.set(account, work);
  const set = await work?.finally(() => underWay.delete(account));
  joinAccount(session, login);
  const result = await read();
  const signs = result ? signsIn(result.document(), login, url) : [];
  if (signs.includes("login page"))
    throw new SourceError(
      "it still leads to the login page after a login that seemed to work. Check that the account may read it, and that it needs no second step such as a code.",
    );
  const lasting = set?.filter((name) => cookiesIn(session.cookies).has(name));
  account.update({ usual: { ...account.state.usual, [page]: signs }, ...(lasting && { needed: lasting }) });
  return result;
}

const isDenial = ({ status }: SourceError) => status === 401 || status === 403 || status === 404;

/** Gives the names of the cookies that it set. */
async function logIn(
  { login, render }: WebSource & { login: Login },
  account: Kept<Account>,
  session: Session,
): Promise<string[]> {
  const of = hashOf(login);
  const refusal = account.state.refusal?.of === of ? account.state.refusal : undefined;
  const resting = ({ message, until }: NonNullable<typeof refusal>) =>
    new SourceError(
      `${message} Check the <login>'s user and password. So that the account is not locked, it rests until ${new Date(until).toISOString()}, or until you edit them.`,
      until,
    );
  if (refusal && refusal.until > Date.now() && refusal.until <= Date.now() + LONGEST_REST) throw resting(refusal);

  // The user wrote its address too, so it may be private. Their headers are for the source's origin alone.
  const home = new URL(login.url);
  const headers = session.home && isSameOrigin(session.home, home) ? session.headers : {};
  const jar = newJar();
  const own: Session = {
    ...session,
    home,
    headers,
    cookies: jar,
    storage: undefined,
    onCookies: undefined,
    purpose: render ? "part" : "link",
  };
  try {
    if (render) await (await import("../browser/login.ts")).logInRendered(login, own);
    else await (await import("./form.ts")).logInByForm(login, own);
  } catch (error) {
    if (!(error instanceof LoginRefused)) throw error;
    const count = (refusal?.count ?? 0) + 1;
    const rest = {
      of,
      count,
      until: Date.now() + Math.min(FIRST_REST * 4 ** (count - 1), LONGEST_REST),
      message: error.message,
    };
    account.update({ refusal: rest });
    throw resting(rest);
  }
  account.update({
    jar: jar.serializeSync(),
    storage: own.storage,
    logins: account.state.logins + 1,
    needed: undefined,
    refusal: undefined,
  });
  return [...cookiesIn(jar)];
}

/** Those that have not expired. */
function cookiesIn(jar: CookieJar | undefined): Set<string> {
  const cookies = newJar(jar?.serializeSync()).serializeSync()?.cookies ?? [];
  const isLive = ({ expires, maxAge, creation, value }: (typeof cookies)[number]) =>
    value &&
    !(
      (maxAge === undefined ? Date.parse(`${expires}`) : Date.parse(`${creation}`) + Number(maxAge) * 1000) <=
      Date.now()
    );
  return new Set(cookies.filter(isLive).map(({ domain, key }) => `${domain} ${key}`));
}

/** What suggests that a page was served to a stranger. */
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
  };
  return Object.entries(signs).flatMap(([name, isShown]) => (isShown ? name : []));
}
