/**
 * Some servers leave out the certificate between their own and a trusted root. As a browser does, we fetch it from the
 * address in theirs. It only lengthens the chain, which must still end at a root that this machine trusts.
 */
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Duplex } from "node:stream";
import type { DetailedPeerCertificate, SecureContext, TLSSocket } from "node:tls";
import { codeOf } from "../../base/errors.ts";
import { lazy } from "../../base/lazy.ts";

const tls = lazy<typeof import("node:tls")>("node:tls");

const LACKS_ISSUER = /^UNABLE_TO_(?:VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;
export const LONGEST_CHAIN = 3;

/** By host: the last certificate of the chain that it sent, and those that were fetched to follow it. */
const chains = new Map<string, { last: X509Certificate; fetched: X509Certificate[]; context?: SecureContext }>();

export const trustFor = (host: string) => chains.get(host)?.context;

/** A socket that fails its check is closed at once, so its certificates are noted before that. */
export function noteCertificates(socket: Duplex, host: string): void {
  socket.prependOnceListener("secure", () => {
    const secure = socket as TLSSocket & { ssl?: { verifyError(): unknown } };
    if (!secure.ssl?.verifyError()) return;
    let top: DetailedPeerCertificate = secure.getPeerCertificate(true);
    while (top.issuerCertificate && top.issuerCertificate !== top) top = top.issuerCertificate;
    const last = top.raw && new X509Certificate(top.raw);
    const known = chains.get(host);
    const isKnown = last && [known?.last, ...(known?.fetched ?? [])].some((each) => each?.raw.equals(last.raw));
    if (last && !isKnown) chains.set(host, { last, fetched: [] });
  });
}

/** Fetches the certificate that the error says is missing, and says whether that is worth another try. */
export async function fetchIssuer(
  host: string,
  error: unknown,
  get: (url: string) => Promise<Buffer>,
): Promise<boolean> {
  const chain = LACKS_ISSUER.test(codeOf(error) ?? "") ? chains.get(host) : undefined;
  const last = chain?.fetched.at(-1) ?? chain?.last;
  const url = /^CA Issuers - URI:(http:\S+)$/m.exec(last?.infoAccess ?? "")?.[1];
  if (!chain || !last || !url || chain.fetched.length >= LONGEST_CHAIN) return false;
  const issuer = await get(url)
    .then((bytes) => new X509Certificate(bytes))
    .catch(() => undefined);
  // One that signs itself would become a root.
  if (!issuer?.ca || issuer.issuer === issuer.subject || issuer.verify(issuer.publicKey) || !last.checkIssued(issuer))
    return false;
  if (!chain.fetched.some(({ raw }) => raw.equals(issuer.raw))) chain.fetched.push(issuer);
  const own = process.env.NODE_EXTRA_CA_CERTS ? [readFileSync(process.env.NODE_EXTRA_CA_CERTS, "utf8")] : [];
  chain.context = tls().createSecureContext({ ca: [...tls().rootCertificates, ...own, ...chain.fetched.map(String)] });
  return true;
}
