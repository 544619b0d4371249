/** Logs in through a form as Chromium shows it. */
import type { ElementHandle, Frame } from "playwright-core";
import type { Login } from "../../model/index.ts";
import { documentOf } from "../decode.ts";
import { LoginRefused, SourceError } from "../failures.ts";
import { expectPage, load, type Session } from "../http/client.ts";
import { isAtOrigin, withoutPassword } from "../login/password.ts";
import { cookieChanges, cookiesIn, putInJar } from "./cookies.ts";
import { findFields, pressSubmit, setValue } from "./in-login.ts";
import type { Call } from "./relay.ts";
import { describeCall, type Tab, until, withTab } from "./tab.ts";

type Field = ElementHandle<HTMLInputElement>;

interface Form {
  frame: Frame;
  user?: Field;
  password?: Field;
  code?: Field;
}

const BY_HAND = 'log in with a browser, and send its cookie in a <header name="Cookie">';

/** Leaves the login in `session.cookies`, and in `session.storage` what the site put in localStorage. */
export async function logInRendered(login: Login, session: Session, patience = 4000): Promise<void> {
  try {
    const response = await load(session, login.url);
    expectPage(response);
    await withTab(session, patience, async (tab) => {
      tab.relay.first = documentOf(response);
      const form = await tab.timed(async () => {
        await tab.page.goto(response.url, { waitUntil: "commit" });
        return firstForm(tab, login);
      });
      const last = form.password ? form : await tab.timed(() => sendUser(tab, form, login));
      await tab.timed(() => sendPassword(tab, last, login));
      await tab.timed(() => keepLogin(tab, session));
    });
  } catch (error) {
    if (error instanceof Error) error.message = withoutPassword(error.message, login.password);
    throw error;
  }
}

async function firstForm(tab: Tab, login: Login): Promise<Form> {
  await tab.page.waitForLoadState("load", { timeout: 10_000 }).catch(() => {});
  const form = await awaitForm(tab, login, 0, true);
  if (form?.password || form?.user) return form;
  const cause = describeCall(tab.relay.calls.findLast((call) => call.failure)) ?? "Check the url of <login>.";
  throw new SourceError(`the login page shows no field for a user or a password. ${cause}`);
}

/** Fills in the form's fields, sends it, and waits for a password field to come or go. */
async function send(tab: Tab, { frame, user, password }: Form, login: Login) {
  const { page, relay } = tab;
  // A field does not outlive its document, so it cannot move to another origin after this check.
  if (!isAtOrigin(login.url, frame.url()))
    throw new SourceError(
      `the login form is at ${URL.parse(frame.url())?.origin}, but ${onlyTo(login)}. If you trust it, write the form's own address as the url of <login>.`,
    );
  const [before, since] = [await linesIn(frame), relay.calls.length];
  if (password) relay.login = login;
  await user?.evaluate(setValue, login.user);
  await password?.evaluate(setValue, login.password);
  // A form may enable its button only once it has seen the values.
  await page.waitForTimeout(200);
  const last = (password ?? user) as Field;
  if (!(await last.evaluate(pressSubmit))) await last.press("Enter");

  const form = await awaitForm(tab, login, since, !password);
  const news = (await linesIn(form?.frame ?? page.mainFrame())).find((line) => !before.includes(line));
  // Masked first, since a password that is cut short would no longer be found.
  const said = news ? `: "${withoutPassword(news, login.password).slice(0, 200)}"` : "";
  const calls = relay.calls.slice(since);
  return { form, said, calls, own: calls.filter(({ url }) => isAtOrigin(login.url, url.href)) };
}

const onlyTo = ({ url }: Login) => `the password may go only to ${new URL(url).origin}`;

async function sendUser(tab: Tab, first: Form, login: Login): Promise<Form> {
  const { form, said, own } = await send(tab, first, login);
  if (form?.password) return form;
  expectAnswers(own);
  throw new SourceError(
    `the login page asked for no password after the user${said}. Check the user and the url of <login>, or ${BY_HAND}.`,
  );
}

async function sendPassword(tab: Tab, first: Form, login: Login): Promise<void> {
  const { form, said, calls, own } = await send(tab, first, login);
  const [address, { barredOrigin }] = [tab.page.url().split("#")[0], tab.relay];
  const isStuck = form?.password !== undefined || address?.startsWith("chrome-error:");
  const wasRefused = form?.password && own.some(({ status }) => status);
  if (barredOrigin && isStuck && !wasRefused)
    throw new SourceError(
      `the login form sends the password to ${barredOrigin}, but ${onlyTo(login)}. Give <login> a url there if it has a form, or ${BY_HAND}.`,
    );
  if (isStuck) expectAnswers(own);
  if (form?.password) throw new LoginRefused(`${new URL(login.url).host} refused the login${said}.`);
  if (form?.code) throw new SourceError(`the login asks for a one-time code, which cannot be given: ${BY_HAND}.`);
  const landing = calls.findLast(({ url }) => isStuck || url.href === address);
  // The page that a good login leads to may be missing.
  if (landing?.status !== 404 && (isStuck || landing?.failure))
    throw new SourceError(`the login failed: ${landing?.failure ?? "the browser showed an error page"}`);
}

/** A server that is down, or wants fewer requests, has not judged the password. */
function expectAnswers(calls: Call[]): void {
  const failed = calls.find(({ failure, status = 500 }) => failure && (status >= 500 || status === 429));
  if (failed) throw new SourceError(`the login failed: ${failed.failure}`);
}

async function keepLogin({ page }: Tab, session: Session): Promise<void> {
  const { cookies, origins } = await page.context().storageState();
  if (cookies.length === 0 && origins.length === 0)
    throw new SourceError(
      'the login left no cookie and nothing in localStorage, so it cannot be kept. If the site uses a token, send it in a <header name="Authorization">.',
    );
  session.cookies = putInJar(cookieChanges(cookiesIn(session.cookies), cookies), session.cookies);
  session.storage = origins.length > 0 ? origins : undefined;
}

/** The page's form, once it has or lacks a password field as expected, or when patience runs out. */
async function awaitForm(tab: Tab, login: Login, since: number, hasPassword: boolean): Promise<Form | undefined> {
  const isExpected = async () => ((await formIn(tab, login))?.password !== undefined) === hasPassword;
  // A form may vanish a while before its request is sent, or show before its scripts are ready.
  await until(tab, () => tab.relay.calls.slice(since), isExpected, tab.patience / 4);
  return formIn(tab, login);
}

/** A password field comes before a user's alone, and one of the login's origin before any other. */
async function formIn({ page, relay }: Tab, login: Login): Promise<Form | undefined> {
  const forms: Form[] = [];
  for (const frame of page.frames()) {
    // A frame that has not loaded would hold up the call, and one that is leaving fails it.
    if (!frame.url()) continue;
    const fields = await frame
      .evaluateHandle(findFields)
      .then((handle) => handle.getProperties())
      .catch(() => undefined);
    const field = (name: string) => (fields?.get(name)?.asElement() ?? undefined) as Field | undefined;
    forms.push({ frame, user: field("user"), password: field("password"), code: field("code") });
  }
  const own = forms.filter(({ frame }) => isAtOrigin(login.url, frame.url()));
  // Once the password has been typed, a form in another origin's frame says nothing of this login.
  const others = forms.filter(({ frame }) => !relay.login || frame === page.mainFrame());
  const eligible = [...own, ...others];
  return eligible.find(({ password }) => password) ?? eligible.find(({ user, code }) => user ?? code);
}

async function linesIn(frame: Frame): Promise<string[]> {
  // biome-ignore lint/performance/useDomNodeTextContent: only what is shown counts, line by line
  const text = await frame.evaluate(() => document.body.innerText).catch(() => "");
  return text.split("\n").flatMap((line) => line.trim() || []);
}
