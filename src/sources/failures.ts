import { codeOf, messageOf } from "../base/errors.ts";
import { LIMITS } from "../model/limits.ts";

/** A source could not be read. `retryAt` is when it is worth asking again, if that is known. */
export class SourceError extends Error {
  constructor(
    message: string,
    readonly retryAt?: number,
    readonly status?: number,
  ) {
    super(message);
  }
}

export const retryTimeOf = (error: unknown) => (error instanceof SourceError ? error.retryAt : undefined);

/** A site turned down the user or the password. Asking again soon could get the account locked. */
export class LoginRefused extends SourceError {}

const UNTRUSTED =
  "has a certificate that this machine does not trust. For a server of your own, name its CA in NODE_EXTRA_CA_CERTS.";

const CAUSES: [code: RegExp, cause: string][] = [
  [/^ECONNREFUSED/, "refused the connection. Check the address and port, and that the server is up."],
  [
    /^(?:ECONNRESET|EPIPE|NoConnection|EConnectionClosed|ClosedAfterConnect)/,
    "closed the connection before its answer was complete. It is tried again; if this lasts, it may be turning programs away.",
  ],
  [/^ENOTFOUND/, "is not a known host. Check its spelling."],
  [/^EAI_/, "could not be looked up. Check this machine's network."],
  [/^E(?:HOST|NET)UNREACH/, "cannot be reached. Check this machine's network."],
  [
    /^REQUEST_TOO_SLOW/,
    `took longer than the limit of ${LIMITS.requestSeconds} s for a request. It is tried again; if this lasts, see whether a browser on this machine gets the page.`,
  ],
  [
    /TIME(?:D)?OUT/,
    "did not answer in time. It is tried again; if this lasts, check the address and this machine's network.",
  ],
  [/^CERT_HAS_EXPIRED/, "has an expired certificate, which its owner must renew. Check this machine's clock too."],
  [/ALTNAME/, "has a certificate for another name. Check the host."],
  [
    /^UNABLE_TO_(?:VERIFY_LEAF|GET_ISSUER)/,
    "has a certificate that this machine does not trust: the intermediate certificate of its issuer is missing, and could not be fetched. Its owner must send the whole chain. Until then, or for a CA of your own, name that certificate in NODE_EXTRA_CA_CERTS.",
  ],
  [/CERT|UNABLE_TO_VERIFY/, UNTRUSTED],
  [
    /^(?:EPROTO|ERR_SSL)/,
    "does not speak TLS on this port. Check the port and, for a page, try http:// in place of https://; for a mailbox, check its security.",
  ],
  [/^(?:Z_|ERR__ERROR|ERR_BROTLI)/, "sent compressed data that is damaged or cut short. It is tried again."],
  [
    /^HPE_(?:UNEXPECTED_CONTENT|INVALID_CONTENT|INVALID_CHUNK)/,
    "sent an answer whose length cannot be told. Its owner must mend that.",
  ],
  [/^HPE_/, "did not answer in HTTP. Check the address and port."],
];

/** A network error as a sentence about the host. */
export function networkFailure(host: string, error: unknown): SourceError {
  if (error instanceof SourceError) return error;
  const cause = CAUSES.find(([code]) => code.test(codeOf(error) ?? ""))?.[1];
  return new SourceError(`${host} ${cause ?? `could not be read: ${messageOf(error)}`}`);
}
