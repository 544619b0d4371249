import { once } from "node:events";
import { realpathSync, statSync } from "node:fs";
import { createServer, type Server as HttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join, sep } from "node:path";
import compression from "compression";
import send from "send";
import { messageOf } from "../base/errors.ts";
import type { Server } from "../model/index.ts";
import { accessOf, NOT_FOUND, type Open } from "./access.ts";
import type { Answer, Zones } from "./search.ts";

/** What the server knows of the table. */
export interface Catalogue {
  zones: Zones;
  open: Open;
}

interface Backend {
  catalogue(): Catalogue;
  search(parameters: URLSearchParams): Answer;
}

/** Serves the folder and the search page, and nothing else. */
export async function serve(folder: string, settings: Server, backend: Backend): Promise<HttpServer> {
  const compress = compression() as (request: IncomingMessage, response: ServerResponse, next: () => void) => void;
  const server = createServer((request, response) => {
    compress(request, response, () =>
      answer(folder, settings, backend, request, response).catch(() => refuse(response, NOT_FOUND)),
    );
  });
  await once(server.listen(settings.port, settings.host), "listening");
  return server;
}

async function answer(
  folder: string,
  settings: Server,
  backend: Backend,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method !== "GET" && request.method !== "HEAD")
    return refuse(response.setHeader("allow", "GET, HEAD"), { status: 405, text: "Only GET and HEAD." });
  const { pathname, searchParams } = new URL(request.url ?? "", "http://server");
  const asked = pathname.split("/").slice(1).map(decodeURIComponent);
  const access = accessOf(request, asked, settings, backend.catalogue().open);
  if ("status" in access) return refuse(response, access);
  if (access.path.length === 0) return void response.writeHead(301, { location: `${settings.token}/` }).end();
  const name = access.path.join("/");
  if (name === "search") return sendSearch(response, () => backend.search(searchParams));

  // Each awaited step would queue behind a refresh.
  const root = realpathSync.native(folder);
  const path = realpathSync.native(join(root, name || "index.html"));
  const file = statSync(path);
  if (!path.startsWith(root + sep) || !file.isFile()) return refuse(response, NOT_FOUND);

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
    const text = `The database cannot be searched: ${messageOf(error)}. Try again, or see what \`infoscraper status\` says.`;
    refuse(response, { status: 500, text });
  }
}

function guard(response: ServerResponse): ServerResponse {
  return response
    .setHeader("cache-control", "no-cache")
    .setHeader("x-content-type-options", "nosniff")
    .setHeader("referrer-policy", "no-referrer")
    .setHeader("content-security-policy", "script-src 'none'; object-src 'none'; frame-ancestors 'none'");
}

function refuse(response: ServerResponse, { status, text }: typeof NOT_FOUND): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}
