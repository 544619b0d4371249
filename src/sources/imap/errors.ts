/** What imapflow's errors mean, in words for the user. */

import { codeOf } from "../../base/errors.ts";
import type { Mailbox } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import { failureOnWay, ProxyRefusal, tunnelProxyFor } from "../http/proxy-setting.ts";
import { quotable } from "../quote.ts";
import { restAfter } from "./rests.ts";
import { NEEDS_TLS, type Trouble, troubleBehind, troubleIn } from "./troubles.ts";

/** The token that each mailbox's server was last sent, and so could echo. */
export const sentTokens = new Map<string, string>();

export interface ImapError {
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

export function troubleOf(mailbox: Mailbox, error: ImapError): Trouble | undefined {
  const { authenticationFailed, responseStatus, serverResponseCode = "" } = error;
  // imapflow also blames the login when the server hung up during it.
  const isTurnedDown = authenticationFailed && responseStatus !== undefined;
  return isTurnedDown ? troubleBehind(mailbox, serverResponseCode, wordsOf(error)) : troubleIn(wordsOf(error));
}

const quote = ({ id, password }: Mailbox, error: ImapError) => quotable(wordsOf(error), [password, sentTokens.get(id)]);

export function explain(mailbox: Mailbox, { what, cure }: Trouble, error: ImapError): string {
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

  const proxy = tunnelProxyFor(mailbox);
  const [, status] = /response from proxy: (\d+)/.exec(cause?.message ?? "") ?? [];
  return failureOnWay(host, proxy, status ? new ProxyRefusal(Number(status)) : (proxy && cause) || error);
}
