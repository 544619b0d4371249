import { once } from "node:events";
import { existsSync, realpathSync, statSync } from "node:fs";
import { createServer, type Server as HttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join, sep } from "node:path";
import compression from "compression";
import send from "send";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import type { Server } from "../model/index.ts";
import { missingPage } from "../publish/layout.ts";
import type { Database } from "../store/database.ts";
import { accessOf, isSame, NOT_FOUND, type Open } from "./access.ts";
import { isHealthy, type Pulse } from "./health.ts";
import { type Answer, answerSearch, type Zones } from "./search.ts";

/** What the server knows of the feeds. */
export interface Catalogue {
  zones: Zones;
  open: Open;
  pulse: Pulse;
}

interface Backend {
  home: Home;
  catalogue(): Catalogue;
  database(): Database;
}

const HEADERS = {
  "cache-control": "no-cache",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "content-security-policy": "script-src 'none'; object-src 'none'; frame-ancestors 'none'",
};
const HEALTHY = { status: 200, text: "ok" };
const FAILING = { status: 503, text: "failing" };

/** Serves feeds/, the search page, the add page and the health check, and nothing else. */
export async function serve(settings: Server, backend: Backend): Promise<HttpServer> {
  const compress = compression() as (request: IncomingMessage, response: ServerResponse, next: () => void) => void;
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    compress(request, response, () =>
      answer(settings, backend, request, response).catch(() => sendText(response, NOT_FOUND)),
    );
  });
  await once(server.listen(settings.port, settings.host), "listening");
  return server;
}

async function answer(
  settings: Server,
  backend: Backend,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://server");
  const asked = pathname.split("/").slice(1).map(decodeURIComponent);
  if (settings.add && asked.length === 2 && isSame(asked[0] ?? "", settings.add)) {
    const { answerAdd } = await import("./add.ts");
    const { status, headers, body } = await answerAdd(request, asked[1], searchParams, backend.home, settings);
    return void response.writeHead(status, { ...headers, "cache-control": "no-store" }).end(body);
  }
  if (request.method !== "GET" && request.method !== "HEAD")
    return sendText(response.setHeader("allow", "GET, HEAD"), { status: 405, text: "Only GET and HEAD." });
  const { open, zones, pulse } = backend.catalogue();
  if (pathname === "/health") return sendText(response, isHealthy(pulse, backend.database) ? HEALTHY : FAILING);
  const access = accessOf(request, asked, settings, open);
  if ("status" in access) return sendText(response, access);
  if (access.path.length === 0) return void response.writeHead(301, { location: `${settings.token}/` }).end();
  const name = access.path.join("/");
  if (name === "search") return sendSearch(response, () => answerSearch(backend.database(), zones, searchParams));

  // These calls are synchronous, since each awaited one would wait behind a refresh.
  const root = realpathSync.native(backend.home.feeds);
  const named = join(root, name || "index.html");
  const path = existsSync(named) ? realpathSync.native(named) : "";
  const file = path.startsWith(root + sep) ? statSync(path) : undefined;
  if (!file?.isFile()) return sendPage(response, { status: 404, html: missingPage(access.path.length - 1) });

  if (path.endsWith(".pdf")) response.removeHeader("content-security-policy");
  if (/\.(?:xml|opml)$/.test(path)) response.setHeader("content-type", "application/xml; charset=utf-8");
  // Last-Modified counts whole seconds, so it is not sent for a file that could still change within its second.
  const lastModified = Math.floor(file.mtimeMs / 1000) < Math.floor(Date.now() / 1000);
  send(request, encodeURI(path.slice(root.length)), { root, lastModified, cacheControl: false }).pipe(response);
}

function sendSearch(response: ServerResponse, search: () => Answer): void {
  try {
    sendPage(response, search());
  } catch (error) {
    const text = `The database cannot be searched: ${messageOf(error)}. Try again, or see what \`infoscraper status\` says.`;
    sendText(response, { status: 500, text });
  }
}

function sendPage(response: ServerResponse, { status, html }: Answer): void {
  response.writeHead(status, { "content-type": "text/html; charset=utf-8" }).end(html);
}

function sendText(response: ServerResponse, { status, text }: typeof NOT_FOUND): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}
