/** Fills in and sends a login form, as a browser without scripts would. */
import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { percentEncodeAfterEncoding } from "@exodus/bytes/whatwg.js";
import { parsePage } from "../../html/parse.ts";
import { isHidden } from "../../html/styles.ts";
import { shorten, textOf } from "../../html/text.ts";
import { closest, type Element, elementsIn, firstElement, type ParentNode } from "../../html/tree.ts";
import { isWebUrl } from "../../html/url.ts";
import { isPasswordField } from "../../layout/cues.ts";
import type { Login } from "../../model/index.ts";
import { charsetOf, toDocument } from "../decode.ts";
import { LoginRefused, SourceError } from "../failures.ts";
import { expectPage, isSameOrigin, load, type Response, type Session } from "../http/client.ts";
import { withoutPassword } from "./password.ts";

/** This is parsed outside the workers, so it must be quick. */
const LONGEST_PAGE = 2_000_000;
/** The printable ASCII characters that a form escapes. */
const ESCAPED = " !\"#$%&'()+,/:;<=>?@[\\]^`{|}~";
const NEEDS_SCRIPTS = 'If scripts build or send the form, add render="true" to the <web>.';
const SAYS_WRONG =
  /(?:invalid|incorrect|wrong|unknown|bad) (?:\w+ ){0,3}(?:password|credentials|login|user)|password (?:\w+ ){0,2}(?:incorrect|invalid|wrong)|(?:log|sign)[ -]?in failed/i;

export async function logInByForm(login: Login, session: Session): Promise<void> {
  const home = new URL(login.url);
  const page = await load(session, login.url);
  expectPage(page);
  const root = rootOf(page);
  const password = passwordFieldIn(root);
  if (!password?.attribs.name)
    throw new SourceError(`the page of its <login> has no form with a password field. ${NEEDS_SCRIPTS}`);
  const form = formOf(password, root);
  const controls = elementsIn(
    [root],
    (each) => /^(?:input|select|textarea|button)$/.test(each.name) && formOf(each, root) === form,
  );
  const button =
    controls.find((each) => isSubmit(each) && controls.indexOf(each) > controls.indexOf(password)) ??
    controls.find(isSubmit);

  const baseTag = firstElement([root], ({ name, attribs }) => name === "base" && !!attribs.href);
  const base = URL.parse(baseTag?.attribs.href ?? "", page.url);
  const written = button?.attribs.formaction ?? form?.attribs.action;
  const action = written ? URL.parse(written, base?.href) : new URL(page.url);
  // A GET would put the password into the server's logs.
  const isPosted = /^post$/i.test(button?.attribs.formmethod ?? form?.attribs.method ?? "");
  if (!action || !isWebUrl(action.href) || !isPosted)
    throw new SourceError(`the form of its <login> is not posted by itself. ${NEEDS_SCRIPTS}`);
  const stranger = [new URL(page.url), action].find((url) => !isSameOrigin(home, url));
  if (stranger)
    throw new SourceError(
      `its login leads to ${stranger.origin}, but the password goes only to ${home.origin}. If you trust that site, write its form's address in the <login>.`,
    );

  const user = userFieldAmong(controls.slice(0, controls.indexOf(password)));
  const typed = (each: Element) =>
    each === password ? login.password : each === user ? login.user : valueSent(each, button);
  const pairs = controls.flatMap((each): [string, string][] => {
    const value = each.attribs.name && !("disabled" in each.attribs) ? typed(each) : undefined;
    return value === undefined ? [] : [[each.attribs.name ?? "", value]];
  });
  const headers = { "content-type": "application/x-www-form-urlencoded", origin: action.origin, referer: page.url };
  const body = formBody(pairs, [...(form?.attribs["accept-charset"]?.split(/[\s,]+/) ?? []), charsetOfPage(page)]);
  const answer = await load(session, action.href, { method: "POST", headers, body, bodyStaysAt: home });
  expectAccepted(answer, password, login);
}

const charsetOfPage = ({ body, headers }: Response) => charsetOf(body, { type: headers["content-type"] }).charset;

function rootOf(page: Response): ParentNode {
  return parsePage(toDocument(page.body.subarray(0, LONGEST_PAGE), { encoding: charsetOfPage(page) }).text);
}

/** In the first of the character sets that is known. No form is sent in UTF-16. */
function formBody(pairs: [string, string][], charsets: string[]): string {
  const known = charsets.map(normalizeEncoding).find(Boolean);
  const charset = !known || /^(?:utf-16|replacement)/.test(known) ? "utf-8" : known;
  const encode = (text: string) => percentEncodeAfterEncoding(charset, text, ESCAPED, true);
  // A browser fills in a field of this name.
  return pairs.map(([name, value]) => `${encode(name)}=${encode(name === "_charset_" ? charset : value)}`).join("&");
}

const isSubmit = ({ name, attribs: { type = name === "button" ? "submit" : "" } }: Element) => /^submit$/i.test(type);
const isUnseen = (element: Element) => closest(element, isHidden) !== undefined;

/** A form that is opened inside a table does not hold its fields in the tree, but still comes before them. */
function formOf(control: Element, root: ParentNode): Element | undefined {
  const { form: id } = control.attribs;
  const isForm = ({ name }: Element) => name === "form";
  if (id) return firstElement([root], (each) => isForm(each) && each.attribs.id === id);
  const table = closest(control, ({ name }) => name === "table");
  return closest(control, isForm) ?? (table && firstElement([table], isForm));
}

/** A page may also have a form to register, which asks for a new password, or for it twice. */
function passwordFieldIn(root: ParentNode): Element | undefined {
  const fields = elementsIn([root], isPasswordField).slice(0, 20);
  const doubt = (field: Element) => {
    const form = formOf(field, root);
    const isNew =
      field.attribs.autocomplete === "new-password" ||
      /regist|sign.?up/i.test(`${form?.attribs.action} ${form?.attribs.id}`);
    const shown = fields.filter((each) => formOf(each, root) === form && !isUnseen(each));
    return 4 * shown.length + 2 * Number(isNew) + 5 * Number(isUnseen(field));
  };
  return fields.toSorted((a, b) => doubt(a) - doubt(b))[0];
}

/** A field that nobody sees is a trap for programs. */
function userFieldAmong(before: Element[]): Element | undefined {
  const texts = before.filter(
    ({ name, attribs: { type = "text" } }) => name === "input" && /^(?:text|email|tel|number)$/i.test(type),
  );
  const seen = texts.some((each) => !isUnseen(each)) ? texts.filter((each) => !isUnseen(each)) : texts;
  const isNamed = ({ attribs: { name, type, autocomplete } }: Element) =>
    /user|mail|log|name|account/i.test(`${name} ${type} ${autocomplete}`);
  return seen.findLast(isNamed) ?? seen.at(-1);
}

/** What a control sends as it stands, but for a box to stay logged in, which is ticked. */
function valueSent(control: Element, button: Element | undefined): string | undefined {
  const { name, attribs } = control;
  if (name === "textarea") return textOf([control]);
  if (name === "select") {
    const options = elementsIn([control], (each) => each.name === "option");
    const option = options.find((each) => "selected" in each.attribs) ?? options[0];
    return option && (option.attribs.value ?? textOf([option]));
  }
  if (name === "button" || /^(?:submit|button|reset|image|file)$/i.test(attribs.type ?? ""))
    return control === button ? (attribs.value ?? "") : undefined;
  if (!/^(?:checkbox|radio)$/i.test(attribs.type ?? "")) return attribs.value ?? "";
  return "checked" in attribs || /remember|stay|persist|autologin/i.test(attribs.name ?? "")
    ? (attribs.value ?? "on")
    : undefined;
}

function expectAccepted(answer: Response, { attribs: { name } }: Element, { password }: Login): void {
  if (answer.status >= 500 || answer.status === 429) expectPage(answer);
  const root = rootOf(answer);
  const asksAgain = elementsIn([root], isPasswordField).some(
    (field) => field.attribs.name === name && !isUnseen(field),
  );
  const text = textOf([root]);
  const isShortRefusal = text.length < 1000 && SAYS_WRONG.test(text);
  // The page to which a good login leads may well be missing.
  if (!asksAgain && !isShortRefusal && (answer.status < 400 || answer.isRedirected)) return;
  const isComplaint = ({ attribs }: Element) =>
    attribs.role === "alert" || /error|alert|invalid|danger/i.test(attribs.class ?? "");
  const complaints = elementsIn([root], isComplaint).map((each) => textOf([each]));
  const complaint = complaints.find(Boolean) ?? (isShortRefusal ? text : "");
  const status = answer.status >= 400 ? ` with ${answer.status}` : "";
  const words = complaint ? `: "${shorten(withoutPassword(complaint, password), 120)}"` : status;
  throw new LoginRefused(`${new URL(answer.url).host} refused the login${words}.`);
}
