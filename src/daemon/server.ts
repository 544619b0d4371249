import { once } from "node:events";
import { existsSync, realpathSync, statSync } from "node:fs";
import { createServer, type Server as HttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join, sep } from "node:path";
import compression from "compression";
import send from "send";
import { messageOf } from "../base/errors.ts";
import { isSame } from "../base/hash.ts";
import type { Home } from "../base/home.ts";
import type { Server } from "../model/index.ts";
import { missingPage } from "../publish/layout.ts";
import type { Database } from "../store/database.ts";
import { accessOf, type Open } from "./access.ts";
import { isHealthy, type Pulse } from "./health.ts";
import { htmlReply, NOT_FOUND, type Reply, textReply } from "./reply.ts";
import { answerSearch, type Zones } from "./search.ts";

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

/** Serves feeds/, the search page, the add page and the health check, and nothing else. */
export async function serve(settings: Server, backend: Backend): Promise<HttpServer> {
  const compress = compression() as (request: IncomingMessage, response: ServerResponse, next: () => void) => void;
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    const sendReply = (reply?: Reply) => reply && response.writeHead(reply.status, reply.headers).end(reply.body);
    compress(request, response, () =>
      answer(settings, backend, request, response)
        .then(sendReply)
        .catch(() => sendReply(NOT_FOUND)),
    );
  });
  await once(server.listen(settings.port, settings.host), "listening");
  return server;
}

/** Gives the reply, unless it has begun to send a file. */
async function answer(settings: Server, backend: Backend, request: IncomingMessage, response: ServerResponse) {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://server");
  const asked = pathname.split("/").slice(1).map(decodeURIComponent);
  if (settings.add && asked.length === 2 && isSame(asked[0] ?? "", settings.add)) {
    const { answerAdd } = await import("./add.ts");
    response.setHeader("cache-control", "no-store");
    return answerAdd(request, asked[1], searchParams, backend.home, settings);
  }
  if (request.method !== "GET" && request.method !== "HEAD") {
    response.setHeader("allow", "GET, HEAD");
    return textReply(405, "Only GET and HEAD.");
  }
  const { open, zones, pulse } = backend.catalogue();
  if (pathname === "/health")
    return isHealthy(pulse, backend.database) ? textReply(200, "ok") : textReply(503, "failing");
  const access = accessOf(request, asked, settings, open);
  if ("status" in access) return access;
  if (access.length === 0) return { status: 301, headers: { location: `${settings.token}/` }, body: "" };
  if (access.join("/") !== "search") return sendFile(backend.home, access, request, response);
  try {
    return answerSearch(backend.database(), zones, searchParams);
  } catch (error) {
    const advice = "Try again, or see what `infoscraper status` says.";
    return textReply(500, `The database cannot be searched: ${messageOf(error)}. ${advice}`);
  }
}

/** Sends a file of feeds/, or gives the reply that there is none. */
function sendFile(home: Home, segments: string[], request: IncomingMessage, response: ServerResponse) {
  // These calls are synchronous, since each awaited one would wait behind a refresh.
  const root = realpathSync.native(home.feeds);
  const named = join(root, segments.join("/") || "index.html");
  const path = existsSync(named) ? realpathSync.native(named) : "";
  const file = path.startsWith(root + sep) ? statSync(path) : undefined;
  if (!file?.isFile()) return htmlReply(404, missingPage(segments.length - 1));

  if (path.endsWith(".pdf")) response.removeHeader("content-security-policy");
  if (/\.(?:xml|opml)$/.test(path)) response.setHeader("content-type", "application/xml; charset=utf-8");
  // Last-Modified counts whole seconds, so it is not sent for a file that could still change within its second.
  const lastModified = Math.floor(file.mtimeMs / 1000) < Math.floor(Date.now() / 1000);
  send(request, encodeURI(path.slice(root.length)), { root, lastModified, cacheControl: false }).pipe(response);
}
