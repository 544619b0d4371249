import type { ImapFlow, ImapFlowOptions } from "imapflow";
import { digest } from "../../digest.ts";
import { codeOf } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import { LIMITS } from "../../limits.ts";
import type { Mailbox } from "../../model.ts";
import { VERSION } from "../../package.ts";
import { MINUTE } from "../../time.ts";
import { networkFailure, SourceError } from "../failures.ts";
import { inTime } from "./deadline.ts";
import { accessToken } from "./oauth.ts";

const imapflow = lazy<typeof import("imapflow")>("imapflow");

const LONGEST_REST = 360 * MINUTE;

/** Providers lock accounts that keep failing to log in, so a refused login rests, for all feeds, until it is edited. */
const refusals = new Map<string, { count: number; at: number; error: SourceError }>();

export async function connect(mailbox: Mailbox, data: string, signal?: AbortSignal): Promise<ImapFlow> {
  const { host, port, user, password, oauth } = mailbox;
  const auth = oauth ? { user, accessToken: await accessToken(mailbox, data) } : { user, pass: password };
  const login = digest(host, port, auth);
  const refusal = refusals.get(login);
  if (refusal && Date.now() >= refusal.at && Date.now() < (refusal.error.retryAt ?? 0)) throw refusal.error;

  const client = clientFor(mailbox, auth, signal);
  try {
    await inTime(client, client.connect());
    refusals.delete(login);
    return client;
  } catch (error) {
    client.close();
    if (!isRefusal(error as ImapError)) throw imapFailure(mailbox, error);
    const count = (refusal?.count ?? 0) + 1;
    const rest = Math.min(5 * MINUTE * 3 ** (count - 1), LONGEST_REST);
    const refused = new SourceError(whyRefused(mailbox), Date.now() + rest);
    refusals.set(login, { count, at: Date.now(), error: refused });
    throw refused;
  }
}

function clientFor({ host, port, security }: Mailbox, auth: ImapFlowOptions["auth"], signal?: AbortSignal): ImapFlow {
  // The connection that a stop has closed must not be made anew.
  signal?.throwIfAborted();
  const timeout = LIMITS.requestSeconds * 1000;
  const client = new (imapflow().ImapFlow)({
    host,
    port,
    auth,
    secure: security === "tls",
    doSTARTTLS: security === "tls" ? undefined : security === "starttls",
    clientInfo: { name: "InfoScraper", version: VERSION },
    logger: false,
    disableAutoIdle: true,
    connectionTimeout: timeout,
    greetingTimeout: timeout,
    socketTimeout: timeout,
  });
  // The command that is under way fails too, and tells of it. Without a listener, the event would end the process.
  client.on("error", () => {});
  const stop = () => client.close();
  signal?.addEventListener("abort", stop);
  client.on("close", () => signal?.removeEventListener("abort", stop));
  return client;
}

interface ImapError {
  message?: string;
  authenticationFailed?: boolean;
  responseStatus?: string;
  responseText?: string;
  serverResponseCode?: string;
}

/** imapflow also blames the login when the server hung up during it, or could not check it. */
function isRefusal({ authenticationFailed = false, responseStatus, serverResponseCode }: ImapError): boolean {
  return authenticationFailed && responseStatus !== undefined && serverResponseCode !== "UNAVAILABLE";
}

function whyRefused({ id, host, oauth }: Mailbox): string {
  if (oauth) return `${host} refused the OAuth token. Check the mailbox's user, and run \`infoscraper login ${id}\`.`;
  return `${host} refused the password. Gmail, Fastmail and iCloud need an app password, and Microsoft needs oauth="microsoft".`;
}

export function imapFailure({ host, port, security }: Mailbox, error: unknown): SourceError {
  const { responseText, message = "" } = error as ImapError;
  if (responseText) return new SourceError(`${host} answered: ${responseText}`);
  if (/support STARTTLS/i.test(message))
    return new SourceError(`${host} does not offer STARTTLS, so the password was not sent. Try security="tls".`);
  if (codeOf(error) === "GREETING_TIMEOUT" && security !== "tls")
    return new SourceError(`${host} did not greet on port ${port}. It may expect security="tls".`);
  return networkFailure(host, error);
}
