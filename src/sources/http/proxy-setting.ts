/** Which proxy the environment names for a host, and what to say when the way through it fails. */
import { getProxyForUrl } from "proxy-from-env";
import { networkFailure, SourceError } from "../failures.ts";

/** The proxy's address, which may hold a password, or "" for a direct connection. */
export function proxyFor(address: string): string {
  const proxy = getProxyForUrl(address);
  const url = URL.parse(proxy);
  // A password with a bare "/", "?" or "#" ends the host early, so that part of it would be taken for the host.
  if (proxy && (!url || `${url.pathname}${url.search}${url.hash}`.includes("@")))
    throw new SourceError(
      `the proxy ${nameOf(proxy)} has no valid address. Write it as http://user:password@host:port with the password percent-encoded, or add ${new URL(address).hostname} to no_proxy.`,
    );
  return proxy;
}

const nameOf = (proxy: string) => proxy.replace(/^.*@|^\w+:\/\//s, "").replace(/\/$/, "");

const WITHOUT = "To go without the proxy,";
const cureFor = (host: string) => `${WITHOUT} add ${host} to no_proxy.`;

/** The environment has no say in a source's own proxy. */
export function withOwnProxy(failure: SourceError): SourceError {
  const [cause, cure] = failure.message.split(WITHOUT);
  return cure ? new SourceError(`${cause}${WITHOUT} remove "proxy" from the <web>.`) : failure;
}

/** A network error on the way to the host, where either it or its proxy may be at fault. */
export function failureOnWay(host: string, proxy: string, error: unknown): SourceError {
  if (!proxy || error instanceof SourceError) return networkFailure(host, error);
  const { message } = networkFailure(`${host}, or the proxy ${nameOf(proxy)},`, error);
  return new SourceError(`${message.replace(/\.$/, "")}. ${cureFor(host)}`);
}

/** The proxy itself answered, with this HTTP status. */
export function proxyRefusal(host: string, proxy: string, status: number): SourceError {
  const cure = status === 407 ? "Check the user and password in its address." : "It may not allow that host or port.";
  return new SourceError(`the proxy ${nameOf(proxy)} answered ${status} for ${host}. ${cure} ${cureFor(host)}`);
}
