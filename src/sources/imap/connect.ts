/** An IMAP connection: the login, the server's rate limits, and our time limits. */

import type { ImapFlow, ImapFlowOptions } from "imapflow";
import { hashOf } from "../../base/hash.ts";
import { lazy } from "../../base/lazy.ts";
import { VERSION } from "../../base/package.ts";
import type { Mailbox } from "../../model/index.ts";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { tunnelProxyFor } from "../http/proxy-setting.ts";
import { explain, type ImapError, imapFailure, sentTokens, troubleOf } from "./errors.ts";
import { accessToken } from "./oauth.ts";
import { isResting, Limited, lastLimit, noteLimit, type Rest, restAfter } from "./rests.ts";
import { troubleBehind } from "./troubles.ts";

const imapflow = lazy<typeof import("imapflow")>("imapflow");

/** A login that the server refused is not tried again, by any feed, until its rest is over or it is edited. */
const rests = new Map<string, Rest>();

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
    proxy: tunnelProxyFor(mailbox),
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
