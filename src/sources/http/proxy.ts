import { once } from "node:events";
import type { Agent } from "node:http";
import { TLSSocket } from "node:tls";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { SocksProxyAgent } from "socks-proxy-agent";
import { LIMITS } from "../../model/limits.ts";
import { noteCertificates } from "./issuers.ts";
import { ProxyRefusal } from "./proxy-setting.ts";

/** Node 22 and 24 often take a tunnel for closed while its handshake is under way, so it is handed over after that. */
class TunnelAgent extends HttpsProxyAgent<string> {
  override async connect(...[request, options]: Parameters<HttpsProxyAgent<string>["connect"]>) {
    let status = 0;
    request.once("proxyConnect", ({ statusCode }: { statusCode: number }) => {
      status = statusCode;
    });
    const socket = await super.connect(request, options);
    // The agent would pass the proxy's refusal off as the site's own answer.
    if (!(socket instanceof TLSSocket)) throw new ProxyRefusal(status);
    noteCertificates(socket, String(request.getHeader("host")));
    const signal = AbortSignal.timeout(LIMITS.requestSeconds * 1000);
    await once(socket, "secureConnect", { signal }).catch((error) => {
      socket.destroy();
      throw error;
    });
    return socket;
  }
}

export function proxyAgent(proxy: string, isSecure: boolean): Agent {
  // Names are left to the proxy, which may be the only one to know them.
  if (proxy.startsWith("socks")) return new SocksProxyAgent(proxy.replace(/^socks5:/, "socks5h:"));
  return isSecure ? new TunnelAgent(proxy) : new HttpProxyAgent(proxy);
}
