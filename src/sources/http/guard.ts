/** A link or a redirect must not lead a request to this machine or its network. */
import dns from "node:dns";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { SourceError } from "../failures.ts";

const inward = new BlockList();
const V4 =
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15 224.0.0.0/3";
for (const range of V4.split(" ")) {
  const [address = "", bits] = range.split("/");
  const [a = 0, b = 0, c = 0] = address.split(".").map(Number);
  inward.addSubnet(address, Number(bits));
  // NAT64 and 6to4 carry an IPv4 address inside an IPv6 one. BlockList itself sees through ::ffff:.
  inward.addSubnet(`64:ff9b::${address}`, 96 + Number(bits), "ipv6");
  inward.addSubnet(`2002:${(a * 256 + b).toString(16)}:${(c * 256).toString(16)}::`, 16 + Number(bits), "ipv6");
}
for (const range of ["::/96", "64:ff9b:1::/48", "fc00::/7", "fe80::/9", "ff00::/8"]) {
  const [address = "", bits] = range.split("/");
  inward.addSubnet(address, Number(bits), "ipv6");
}

export function isInward(address: string): boolean {
  return inward.check(address, isIP(address) === 6 ? "ipv6" : "ipv4");
}

function refusal(host: string): SourceError {
  return new SourceError(
    `it leads to ${host}, a private address, which is not requested. Only a host that you have written in a source's url yourself may be private.`,
  );
}

/** Checks the very addresses that the socket is about to connect to. */
export const outwardLookup: LookupFunction = (hostname, options, callback) => {
  dns.lookup(hostname, options, (error, result, family) => {
    const addresses = error ? [] : typeof result === "string" ? [result] : result.map(({ address }) => address);
    callback(addresses.some(isInward) ? refusal(hostname) : error, result, family);
  });
};

/** The check for requests that `outwardLookup` never sees: those to a literal address, or through a proxy. */
export async function checkOutward({ hostname }: URL, isProxied: boolean): Promise<void> {
  const host = hostname.replace(/^\[|\]$/g, "");
  if (!isIP(host) && !isProxied) return;
  const addresses = isIP(host) ? [{ address: host }] : await dns.promises.lookup(host, { all: true });
  if (addresses.some(({ address }) => isInward(address))) throw refusal(hostname);
}
