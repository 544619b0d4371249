import { unescape as percentDecoded } from "node:querystring";
import { hashBytes, hashOf } from "../base/hash.ts";
import { lazy } from "../base/lazy.ts";
import { mustNotRequest } from "../mail/privacy/private-links.ts";
import { PDF } from "../model/documents.ts";
import { escapeInBody, TODAY } from "../model/holes.ts";
import type { Document, Source, Validators, WebSource } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { isWatch } from "../model/sources.ts";
import type { RenderOptions } from "./browser/render.ts";
import { documentOf, isReadable } from "./decode.ts";
import { SourceError } from "./failures.ts";
import { expectPage, load, type Response, type Session } from "./http/client.ts";
import { isOfAccount, joinAccount, whileLoggedIn } from "./login/account.ts";

/** A page that has been fetched. It is decoded only if its hash shows that it has changed. */
export interface Fetched extends Validators {
  hash: string;
  document(): Document;
}

/** The session in which a source's pages, and the links in them, are requested. */
export function sessionFor(source: Source | undefined, signal?: AbortSignal, data?: string): Session {
  if (source?.kind !== "web")
    return { home: source?.kind === "file" && source.url ? new URL(source.url) : undefined, headers: {}, signal, data };
  const { url, headers, proxy, pause, login, isUntrusted } = source;
  const session = { home: new URL(url), isUntrusted, headers, proxy, pause, signal, data };
  if (login) joinAccount(session, login);
  return session;
}

/** Sources with the same key can share the request for their first page. */
export function requestKeyOf(source: WebSource): string {
  const { url, method, body, headers, encoding, render, wait, status, proxy, login } = source;
  const scrolling = render && [source.pages, source.next, isWatch(source.patterns)];
  const request = [url, method, body, headers, encoding, render, wait, status, proxy, login];
  return hashOf(...request, scrolling, source.datedIn, source.isUntrusted);
}

/** One of a source's pages, or nothing if the server answers 304 to the `known` validators. */
export function fetchPage(
  source: WebSource,
  url: string,
  session: Session,
  known: Validators = {},
): Promise<Fetched | undefined> {
  const { login } = source;
  const read = (own: Session) => fetchAsIs(source, url, own, known);
  // Only the first page shows whether we are logged in: a page past the last may answer anything.
  return login && url === source.url ? whileLoggedIn({ ...source, login }, url, session, read) : read(session);
}

async function rendered(document: Document, session: Session, options: RenderOptions): Promise<Document> {
  const { render } = await import("./browser/render.ts");
  return (await render(document, { ...session, purpose: "part" }, options)).document;
}

async function fetchAsIs(source: WebSource, address: string, session: Session, known: Validators) {
  const { url, body } = source.datedIn
    ? asOfToday({ url: address, body: source.body }, source.datedIn)
    : { ...source, url: address };
  const headers: Record<string, string> = {};
  const isConditional = source.method === "GET" && !source.render && !source.datedIn;
  if (isConditional && known.etag) headers["if-none-match"] = known.etag;
  if (isConditional && known.lastModified) headers["if-modified-since"] = known.lastModified;
  // The body may hold a secret, so a next page on another site is asked for without it.
  const asked = new URL(url).origin === session.home?.origin ? { method: source.method, body } : {};
  const response = await load(session, url, { ...asked, headers });
  if (response.status === 304 && Object.keys(headers).length > 0) return undefined;
  expectPage(response, source.status);

  const plain = source.render && documentOf(response, source.encoding);
  if (plain && !plain.file) {
    const { wait, pages, next } = source;
    const document = await rendered(plain, session, { wait, pages, next, isWatched: isWatch(source.patterns) });
    return { hash: hashBytes(document.text), document: () => document };
  }
  const { etag, "last-modified": lastModified } = response.headers;
  const document = () => documentOf(response, source.encoding);
  return { etag, lastModified, hash: hashBytes(response.body), document };
}

/** The page that an item links to, or nothing if the link is to a sound, a picture or the like. */
export async function fetchLinked(
  url: string,
  session: Session,
  source: Source | undefined,
  isFromMail: boolean,
): Promise<Document | undefined> {
  const read = async (own: Session) => {
    const document = await fetchLinkedAsIs(url, isFromMail ? { ...own, avoids: mustNotRequest } : own, source);
    return document && { document: () => document };
  };
  const page =
    source?.kind === "web" && source.login && isOfAccount(url, source.login, session)
      ? whileLoggedIn({ ...source, login: source.login }, url, session, read)
      : read(session);
  return (await page)?.document();
}

async function fetchLinkedAsIs(url: string, session: Session, source: Source | undefined) {
  const response = await load(session, url, { wants: isWanted, purpose: "link" });
  if (response.status === 404 || response.status === 410)
    throw new SourceError(
      `${new URL(response.url).host} answered ${response.status}, so the link is dead.`,
      undefined,
      response.status,
    );
  expectPage(response);
  if (!isWanted(response.headers)) return undefined;
  const isSameSite = source?.kind === "web" && new URL(response.url).origin === session.home?.origin;
  const document = documentOf(response, isSameSite ? source.encoding : undefined);
  if (document.file) return document.file.type === PDF ? document : undefined;
  return isSameSite && source.render ? rendered(document, session, {}) : document;
}

function isWanted({ "content-type": type, "content-length": length }: Response["headers"]): boolean {
  return isReadable(type) || (!!type?.startsWith(PDF) && !(Number(length) > LIMITS.responseBytes));
}

const luxon = lazy<typeof import("luxon")>("luxon");

/** A request with a day in place of each `$today$`. */
function asOfToday({ url, body }: { url: string; body?: string }, zone: string) {
  const today = luxon().DateTime.fromMillis(Date.now(), { zone, locale: "en" });
  const fill = (text: string, write: (day: string) => string) =>
    text.replace(TODAY, (_, days = 0, format = "yyyy-MM-dd") =>
      write(today.plus({ days: Number(days) }).toFormat(percentDecoded(format))),
    );
  return {
    url: fill(url, (day) => encodeURIComponent(day).replaceAll("%2F", "/")),
    body: body && fill(body, (day) => escapeInBody(day, body)),
  };
}
