import { connect, type Socket } from "node:net";
import { startSite } from "./web.ts";

/** Loaded into the program, this leaves it no name but localhost, as on a network with only a proxy for a way out. */
const NO_NAMES = `import dns from "node:dns";
const { lookup } = dns;
dns.lookup = (name, ...rest) =>
  /^(localhost|127.0.0.1)$/.test(name) ? lookup(name, ...rest) : rest.at(-1)(Object.assign(new Error(name), { code: "ENOTFOUND" }));`;

/** An environment in which these are the only proxy variables. */
export function proxyEnv(variables: Record<string, string>) {
  const names = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(NO_NAMES)}`;
  return { ...Object.fromEntries(names.map((name) => [name, ""])), NODE_OPTIONS, ...variables };
}

export function tunnelTo(port: number, socket: Socket) {
  const server = connect(port, "127.0.0.1").on("error", () => socket.destroy());
  socket.on("close", () => server.destroy());
  socket.pipe(server).pipe(socket);
}

/** An HTTP proxy that wants a password. `routes` maps each "host:port" that it allows to a port on loopback. */
export async function startProxy(routes: Record<string, number>) {
  const { url, server, close } = await startSite();
  const asked: string[] = [];
  server.on("connect", (request, socket: Socket) => {
    asked.push(request.url);
    socket.on("error", () => {});
    const isKnown = request.headers["proxy-authorization"] === `Basic ${btoa("pat:s3cret/word")}`;
    if (!isKnown || !routes[request.url]) return void socket.end(`HTTP/1.1 ${isKnown ? 403 : 407} No\r\n\r\n`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    tunnelTo(routes[request.url], socket);
  });
  const { host } = new URL(url);
  return { url: `http://pat:s3cret%2Fword@${host}`, host, asked, close };
}
