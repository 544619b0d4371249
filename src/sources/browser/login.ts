/** Logs in through a form as Chromium shows it. */
import type { ElementHandle, Frame } from "playwright-core";
import type { Login } from "../../model/index.ts";
import { toDocument } from "../decode.ts";
import { LoginRefused, SourceError } from "../failures.ts";
import { expectPage, load, type Session } from "../http/client.ts";
import { isAtOrigin, withoutPassword } from "../login/password.ts";
import { changesBetween, cookiesIn, putInJar } from "./cookies.ts";
import { findFields, pressSubmit, readLines, setValue } from "./in-login.ts";
import { type Tab, troubleOf, until, withTab } from "./tab.ts";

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
    const document = toDocument(response.body, { url: response.url, type: response.headers["content-type"] });
    await withTab(session, patience, async (tab) => {
      tab.relay.first = document;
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
  const cause = troubleOf(tab.relay.calls.findLast((call) => call.failure)) ?? "Check the url of <login>.";
  throw new SourceError(`the login page shows no field for a user or a password. ${cause}`);
}

async function sendUser(tab: Tab, form: Form, login: Login): Promise<Form> {
  const before = await linesIn(form.frame);
  const since = tab.relay.calls.length;
  await fill(form, form.user as Field, login.user, login);
  await submit(tab, form.user as Field);
  const next = await awaitForm(tab, login, since, true);
  if (next?.password) return next;
  expectAnswers(tab, since, login);
  const said = await errorIn(next?.frame ?? tab.page.mainFrame(), before, login);
  throw new SourceError(
    `the login page asked for no password after the user${said}. Check the user and the url of <login>, or ${BY_HAND}.`,
  );
}

async function sendPassword(tab: Tab, form: Form, login: Login): Promise<void> {
  const before = await linesIn(form.frame);
  const since = tab.relay.calls.length;
  if (form.user) await fill(form, form.user, login.user, login);
  tab.relay.login = login;
  await fill(form, form.password as Field, login.password, login);
  await submit(tab, form.password as Field);
  const after = await awaitForm(tab, login, since, false);

  const isStuck = after?.password !== undefined || tab.page.url().startsWith("chrome-error:");
  const wasSent = tab.relay.calls.slice(since).some(({ url, status }) => status && isAtOrigin(login.url, url.href));
  if (tab.relay.barredOrigin && isStuck && (!wasSent || !after?.password))
    throw new SourceError(
      `the login form sends the password to ${tab.relay.barredOrigin}, but it may go only to ${new URL(login.url).origin}. Give <login> a url there if it has a form, or ${BY_HAND}.`,
    );
  if (isStuck) expectAnswers(tab, since, login);
  if (after?.password) {
    const said = await errorIn(after.frame, before, login);
    throw new LoginRefused(`${new URL(login.url).host} refused the login${said}.`);
  }
  if (after?.code) throw new SourceError(`the login asks for a one-time code, which cannot be given: ${BY_HAND}.`);
  const landing = tab.relay.calls
    .slice(since)
    .findLast(({ url }) => isStuck || url.href === tab.page.url().split("#")[0]);
  // The page that a good login leads to may be missing.
  if (landing?.status !== 404 && (isStuck || landing?.failure))
    throw new SourceError(`the login failed: ${landing?.failure ?? "the browser showed an error page"}`);
}

/** A server that is down, or wants fewer requests, has not judged the password. */
function expectAnswers({ relay }: Tab, since: number, login: Login): void {
  const own = relay.calls.slice(since).filter(({ url }) => isAtOrigin(login.url, url.href));
  const failed = own.find(({ failure, status = 500 }) => failure && (status >= 500 || status === 429));
  if (failed) throw new SourceError(`the login failed: ${failed.failure}`);
}

async function keepLogin({ page }: Tab, session: Session): Promise<void> {
  const { cookies, origins } = await page.context().storageState();
  if (cookies.length === 0 && origins.length === 0)
    throw new SourceError(
      'the login left no cookie and nothing in localStorage, so it cannot be kept. If the site uses a token, send it in a <header name="Authorization">.',
    );
  session.cookies = putInJar(changesBetween(cookiesIn(session.cookies), cookies), session.cookies);
  session.storage = origins.length > 0 ? origins : undefined;
}

async function fill({ frame }: Form, field: Field, value: string, login: Login): Promise<void> {
  // A field does not outlive its document, so it cannot move to another origin after this.
  if (!isAtOrigin(login.url, frame.url()))
    throw new SourceError(
      `the login form is at ${URL.parse(frame.url())?.origin}, but the password may go only to ${new URL(login.url).origin}. If you trust it, write the form's own address as the url of <login>.`,
    );
  await field.evaluate(setValue, value);
}

async function submit({ page }: Tab, field: Field): Promise<void> {
  // A form may enable its button only once it has seen the values.
  await page.waitForTimeout(200);
  if (!(await field.evaluate(pressSubmit))) await field.press("Enter");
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

const linesIn = (frame: Frame) => frame.evaluate(readLines).catch(() => ({ all: [], errors: [] }));

/** What the page has marked as an error, or else has newly written, as a clause. */
async function errorIn(frame: Frame, before: { all: string[] }, { password }: Login): Promise<string> {
  const { all, errors } = await linesIn(frame);
  const isNew = (line: string) => !before.all.includes(line);
  const line = errors.find(isNew) ?? all.find(isNew);
  // Masked first, since a password that is cut short would no longer be found.
  return line ? `: "${withoutPassword(line, password).slice(0, 200)}"` : "";
}
