import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { realpathSync, statSync } from "node:fs";
import { createServer, type Server as HttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { join, sep } from "node:path";
import compression from "compression";
import send from "send";
import { hashOf } from "../base/hash.ts";
import type { Server } from "../model/index.ts";

/** Serves the folder, and nothing else. */
export async function serve(folder: string, settings: Server): Promise<HttpServer> {
  const compress = compression() as (request: IncomingMessage, response: ServerResponse, next: () => void) => void;
  const server = createServer((request, response) => {
    compress(request, response, () =>
      answer(folder, settings, request, response).catch(() => refuse(response, 404, "Not found.")),
    );
  });
  await once(server.listen(settings.port, settings.host), "listening");
  return server;
}

async function answer(
  folder: string,
  settings: Server,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method !== "GET" && request.method !== "HEAD")
    return refuse(response.setHeader("allow", "GET, HEAD"), 405, "Only GET and HEAD.");
  if (!settings.token && !isAddressedToUs(request.headers.host, settings)) {
    return refuse(
      response,
      403,
      'This server does not answer to that name. Set <server url="…"/> to the address that you use.',
    );
  }
  const parts = new URL(request.url ?? "", "http://server").pathname.split("/").slice(1).map(decodeURIComponent);
  if (settings.token) {
    if (!timingSafeEqual(Buffer.from(hashOf(parts.shift())), Buffer.from(hashOf(settings.token))))
      return refuse(response, 404, "Not found.");
    if (parts.length === 0) return void response.writeHead(301, { location: `${settings.token}/` }).end();
  }

  // Each awaited step would queue behind a refresh.
  const root = realpathSync.native(folder);
  const path = realpathSync.native(join(root, parts.join("/") || "index.html"));
  const file = statSync(path);
  if (!path.startsWith(root + sep) || !file.isFile()) return refuse(response, 404, "Not found.");

  response
    .setHeader("cache-control", "no-cache")
    .setHeader("x-content-type-options", "nosniff")
    .setHeader("referrer-policy", "no-referrer");
  if (!path.endsWith(".pdf"))
    response.setHeader("content-security-policy", "script-src 'none'; object-src 'none'; frame-ancestors 'none'");
  if (/\.(?:xml|opml)$/.test(path)) response.setHeader("content-type", "application/xml; charset=utf-8");
  // Last-Modified counts whole seconds, so it is only given once the file can no longer change within the same one.
  const lastModified = Math.floor(file.mtimeMs / 1000) < Math.floor(Date.now() / 1000);
  send(request, encodeURI(path.slice(root.length)), { root, lastModified, cacheControl: false }).pipe(response);
}

/** A web page can point a name of its own at this machine, and then read whatever answers to that name. */
function isAddressedToUs(header: string | undefined, { host, address }: Server): boolean {
  const name = URL.parse(`http://${header ?? "localhost"}`)?.hostname.replace(/^\[|\]$/g, "") ?? "";
  const ours = ["localhost", hostname(), `${hostname()}.local`, host, new URL(address).hostname];
  return isIP(name) !== 0 || ours.some((each) => each.toLowerCase() === name);
}

function refuse(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}
