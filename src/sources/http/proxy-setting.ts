/** Which proxy the environment names for a host, and what to say when the way through it fails. */
import { isIPv6 } from "node:net";
import { getProxyForUrl } from "proxy-from-env";
import { networkFailure, SourceError } from "../failures.ts";

/** The proxy's address, which may hold a password, or "" for a direct connection. */
export function proxyFor(address: string): string {
  const proxy = getProxyForUrl(address);
  const url = URL.parse(proxy);
  // A password with a bare "/", "?" or "#" ends the host early, so that part of it would be taken for the host.
  if (proxy && (!url || `${url.pathname}${url.search}${url.hash}`.includes("@")))
    throw new SourceError(
      `the proxy ${withoutLogin(proxy)} has no valid address. Write it as http://user:password@host:port with the password percent-encoded, or add ${new URL(address).hostname} to no_proxy.`,
    );
  return proxy;
}

/** IMAP needs a tunnel, as HTTPS does, so it takes the same proxy. */
export function tunnelProxyFor({ host, port }: { host: string; port: number }): string {
  // imapflow leaves names to a SOCKS5 proxy anyway, but does not know the scheme that asks for it.
  return proxyFor(`https://${isIPv6(host) ? `[${host}]` : host}:${port}`).replace(/^socks5h:/, "socks5:");
}

const withoutLogin = (proxy: string) => proxy.replace(/^.*@|^\w+:\/\//s, "").replace(/\/$/, "");

/** The proxy itself answered, with this HTTP status. */
export class ProxyRefusal extends Error {
  constructor(readonly status: number) {
    super();
  }
}

/** A network error on the way to the host, where either it or its proxy may be at fault. `isOwn` is for `<web proxy>`. */
export function failureOnWay(host: string, proxy: string, error: unknown, isOwn = false): SourceError {
  if (!proxy || error instanceof SourceError) return networkFailure(host, error);
  const cause =
    error instanceof ProxyRefusal
      ? `the proxy ${withoutLogin(proxy)} answered ${error.status} for ${host}. ${error.status === 407 ? "Check the user and password in its address" : "It may not allow that host or port"}`
      : networkFailure(`${host}, or the proxy ${withoutLogin(proxy)},`, error).message.replace(/\.$/, "");
  const cure = isOwn ? 'remove "proxy" from the <web>' : `add ${host} to no_proxy`;
  return new SourceError(`${cause}. To go without the proxy, ${cure}.`);
}
