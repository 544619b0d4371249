/** An IMAP connection: the login, time limits, and what its errors mean. */
import { isIPv6 } from "node:net";
import type { ImapFlow, ImapFlowOptions } from "imapflow";
import { codeOf } from "../../base/errors.ts";
import { hashOf } from "../../base/hash.ts";
import { lazy } from "../../base/lazy.ts";
import { VERSION } from "../../base/package.ts";
import type { Mailbox } from "../../model/index.ts";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { failureOnWay, ProxyRefusal, proxyFor } from "../http/proxy-setting.ts";
import { quotable } from "../quote.ts";
import { accessToken } from "./oauth.ts";
import { isResting, Limited, lastLimit, noteLimit, type Rest, restAfter } from "./rests.ts";
import { NEEDS_TLS, type Trouble, troubleBehind, troubleIn } from "./troubles.ts";

const imapflow = lazy<typeof import("imapflow")>("imapflow");

/** A login that the server refused is not tried again, by any feed, until its rest is over or it is edited. */
const rests = new Map<string, Rest>();

/** The token that each mailbox's server was last sent, and so could echo. */
const sentTokens = new Map<string, string>();

/** A command's NO or BAD, or a BYE, with its code and words. An untagged NO is only a warning, as of a full mailbox. */
const REFUSAL = /^(?:\w+ (?:NO|BAD)|\S+ BYE) (?:\[([^\]\s]*)[^\]]*\] ?)?(.*)/i;

export async function connect(mailbox: Mailbox, data: string, signal?: AbortSignal): Promise<ImapFlow> {
  const { id, host, port, security, user, password, oauth } = mailbox;
  const limit = lastLimit(mailbox, data).state;
  if (isResting(limit)) throw new Limited(limit);
  const auth = oauth ? { user, accessToken: await accessToken(mailbox, data) } : { user, pass: password };
  if (auth.accessToken) sentTokens.set(id, auth.accessToken);
  const login = hashOf(host, port, security, auth);
  const rest = rests.get(login);
  if (rest && isResting(rest)) throw new SourceError(rest.message, rest.until);

  const client = clientFor(mailbox, auth, signal, (line) => {
    const [, code = "", words] = REFUSAL.exec(line) ?? [];
    const trouble = words === undefined ? undefined : troubleBehind(mailbox, code.toUpperCase(), words);
    if (!trouble?.isLimit) return;
    causes.set(client, noteLimit(mailbox, data, trouble, explain(mailbox, trouble, { responseText: words })));
    client.close();
  });
  try {
    await inTime(client, client.connect());
    rests.delete(login);
    return client;
  } catch (error) {
    client.close();
    const trouble = troubleOf(mailbox, error as ImapError);
    if (!trouble) throw imapFailure(mailbox, error);
    const next = restAfter(trouble, explain(mailbox, trouble, error as ImapError), rest);
    rests.set(login, next);
    throw new SourceError(next.message, isResting(next) ? next.until : undefined);
  }
}

/** IMAP needs a tunnel, as HTTPS does, so it takes the same proxy. */
function proxyOf({ host, port }: Mailbox): string {
  // imapflow leaves names to a SOCKS5 proxy anyway, but does not know the scheme that asks for it.
  return proxyFor(`https://${isIPv6(host) ? `[${host}]` : host}:${port}`).replace(/^socks5h:/, "socks5:");
}

/**
 * `hear` gets the server's lines, except for mail, from imapflow's log. Its errors do not show every limit: it swallows
 * some refusals, drops the code of a BYE, and waits and asks again when it is throttled.
 */
function clientFor(
  mailbox: Mailbox,
  auth: ImapFlowOptions["auth"],
  signal: AbortSignal | undefined,
  hear: (line: string) => void,
): ImapFlow {
  const { host, port, security } = mailbox;
  // The connection that a stop has closed must not be made anew.
  signal?.throwIfAborted();
  const timeout = LIMITS.requestSeconds * 1000;
  const client = new (imapflow().ImapFlow)({
    host,
    port,
    auth,
    proxy: proxyOf(mailbox),
    secure: security === "tls",
    doSTARTTLS: security === "tls" ? undefined : security === "starttls",
    clientInfo: { name: "InfoScraper", version: VERSION },
    logger: { debug: ({ src, msg }) => src === "s" && hear(msg), info() {}, warn() {}, error() {} },
    disableAutoIdle: true,
    connectionTimeout: timeout,
    greetingTimeout: timeout,
    socketTimeout: timeout,
  });
  // The command that is under way fails too, and reports it. Without a listener, the event would end the process.
  client.on("error", () => {});
  const stop = () => client.close();
  signal?.addEventListener("abort", stop);
  client.on("close", () => signal?.removeEventListener("abort", stop));
  return client;
}

interface ImapError {
  message?: string;
  authenticationFailed?: boolean;
  response?: unknown;
  responseStatus?: string;
  responseText?: string;
  serverResponseCode?: string;
  reason?: string;
  /** Why a proxy gave no tunnel. */
  _err?: Error;
}

/** The words of a BYE. Node's TLS errors have a `reason` too, which is not the server's. */
function farewellOf(error: ImapError): string | undefined {
  return /^(?:NoConnection|ClosedAfterConnect)/.test(codeOf(error) ?? "") ? error.reason : undefined;
}

function wordsOf(error: ImapError): string {
  const { responseText, response, responseStatus } = error;
  return responseText ?? farewellOf(error) ?? (typeof response === "string" && !responseStatus ? response : "");
}

function troubleOf(mailbox: Mailbox, error: ImapError): Trouble | undefined {
  const { authenticationFailed, responseStatus, serverResponseCode = "" } = error;
  // imapflow also blames the login when the server hung up during it.
  const isTurnedDown = authenticationFailed && responseStatus !== undefined;
  return isTurnedDown ? troubleBehind(mailbox, serverResponseCode, wordsOf(error)) : troubleIn(wordsOf(error));
}

const quote = ({ id, password }: Mailbox, error: ImapError) => quotable(wordsOf(error), [password, sentTokens.get(id)]);

function explain(mailbox: Mailbox, { what, cure }: Trouble, error: ImapError): string {
  const words = quote(mailbox, error);
  return `${mailbox.host} ${what}${words && ` ("${words}")`}. ${cure}`;
}

export function imapFailure(mailbox: Mailbox, thrown: unknown): SourceError {
  if (thrown instanceof SourceError) return thrown;
  const { host, port, security } = mailbox;
  const error = thrown as ImapError;
  const { responseText, message = "", _err: cause } = error;
  const trouble = troubleOf(mailbox, error);
  if (trouble) {
    const { message, until } = restAfter(trouble, explain(mailbox, trouble, error));
    return new SourceError(message, until);
  }
  if (responseText) return new SourceError(`${host} answered: ${quote(mailbox, error)}`);
  if (farewellOf(error)) return new SourceError(`${host} closed the connection ("${quote(mailbox, error)}").`);
  if (/support STARTTLS/i.test(message))
    return new SourceError(`${host} does not offer STARTTLS, so the password was not sent. Try security="tls".`);
  if (message === "Login is disabled") {
    const cure = security === "none" ? NEEDS_TLS.cure : 'It wants OAuth: for Microsoft, write oauth="microsoft".';
    return new SourceError(`${host} takes no password here (LOGINDISABLED), so none was sent. ${cure}`);
  }
  if (message === "Unsupported authentication mechanism") {
    const cure = security === "none" ? NEEDS_TLS.cure : "Check the host, or give the mailbox a password.";
    return new SourceError(`${host} does not offer OAuth here, so the token was not sent. ${cure}`);
  }
  if (codeOf(error) === "GREETING_TIMEOUT" && security !== "tls")
    return new SourceError(`${host} did not greet on port ${port}. It may expect security="tls".`);

  const proxy = proxyOf(mailbox);
  const [, status] = /response from proxy: (\d+)/.exec(cause?.message ?? "") ?? [];
  return failureOnWay(host, proxy, status ? new ProxyRefusal(Number(status)) : (proxy && cause) || error);
}

export class Overdue extends SourceError {}

/** Why we have closed a connection. Its commands fail with this, whatever imapflow makes of them. */
const causes = new WeakMap<ImapFlow, Limited>();

/**
 * The command's result, unless it is late: then the connection is closed. imapflow times only silence, and a server
 * that drips is never silent. `bytes` is the size of the mail that the command fetches, which earns it more time.
 */
export function inTime<Result>(client: ImapFlow, command: Promise<Result>, bytes = 0): Promise<Result> {
  const seconds = LIMITS.imapSeconds + Math.floor(bytes / LIMITS.imapBytesPerSecond);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Overdue(`${client.host} took longer than the limit of ${seconds} s for a command.`));
      client.close();
    }, seconds * 1000);
    command
      .finally(() => {
        clearTimeout(timer);
        if (causes.has(client)) reject(causes.get(client));
      })
      .then(resolve, reject);
  });
}
