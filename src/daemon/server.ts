import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { realpathSync, statSync } from "node:fs";
import { createServer, type Server as HttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { join, sep } from "node:path";
import compression from "compression";
import send from "send";
import { messageOf } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import type { Server } from "../model/index.ts";
import type { Answer } from "./search.ts";

export type Search = (parameters: URLSearchParams) => Answer;

/** Serves the folder and the search page, and nothing else. */
export async function serve(folder: string, settings: Server, search: Search): Promise<HttpServer> {
  const compress = compression() as (request: IncomingMessage, response: ServerResponse, next: () => void) => void;
  const server = createServer((request, response) => {
    compress(request, response, () =>
      answer(folder, settings, search, request, response).catch(() => refuse(response, 404, "Not found.")),
    );
  });
  await once(server.listen(settings.port, settings.host), "listening");
  return server;
}

async function answer(
  folder: string,
  settings: Server,
  search: Search,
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
  const { pathname, searchParams } = new URL(request.url ?? "", "http://server");
  const parts = pathname.split("/").slice(1).map(decodeURIComponent);
  if (settings.token) {
    if (!timingSafeEqual(Buffer.from(hashOf(parts.shift())), Buffer.from(hashOf(settings.token))))
      return refuse(response, 404, "Not found.");
    if (parts.length === 0) return void response.writeHead(301, { location: `${settings.token}/` }).end();
  }

  if (parts.join("/") === "search") return sendSearch(response, () => search(searchParams));

  // Each awaited step would queue behind a refresh.
  const root = realpathSync.native(folder);
  const path = realpathSync.native(join(root, parts.join("/") || "index.html"));
  const file = statSync(path);
  if (!path.startsWith(root + sep) || !file.isFile()) return refuse(response, 404, "Not found.");

  guard(response);
  if (path.endsWith(".pdf")) response.removeHeader("content-security-policy");
  if (/\.(?:xml|opml)$/.test(path)) response.setHeader("content-type", "application/xml; charset=utf-8");
  // Last-Modified counts whole seconds, so it is only given once the file can no longer change within the same one.
  const lastModified = Math.floor(file.mtimeMs / 1000) < Math.floor(Date.now() / 1000);
  send(request, encodeURI(path.slice(root.length)), { root, lastModified, cacheControl: false }).pipe(response);
}

function sendSearch(response: ServerResponse, search: () => Answer): void {
  try {
    const { status, html } = search();
    guard(response).writeHead(status, { "content-type": "text/html; charset=utf-8" }).end(html);
  } catch (error) {
    refuse(
      response,
      500,
      `The database cannot be searched: ${messageOf(error)}. Try again, or see what \`infoscraper status\` says.`,
    );
  }
}

function guard(response: ServerResponse): ServerResponse {
  return response
    .setHeader("cache-control", "no-cache")
    .setHeader("x-content-type-options", "nosniff")
    .setHeader("referrer-policy", "no-referrer")
    .setHeader("content-security-policy", "script-src 'none'; object-src 'none'; frame-ancestors 'none'");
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
