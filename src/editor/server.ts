import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { messageOf } from "../base/errors.ts";
import { isSame } from "../base/hash.ts";
import type { Home } from "../base/home.ts";
import { packageFile } from "../base/package.ts";
import { hostInUrl, isLoopback } from "../definition/server.ts";
import { LIMITS, megabytes } from "../model/limits.ts";
import { openWorkers, type Workers } from "../refresh/services.ts";
import { closeBrowser } from "../sources/browser/chromium.ts";
import { actions } from "./actions.ts";
import { relayAsset } from "./assets.ts";
import { Refusal } from "./protocol.ts";
import { Samples } from "./samples.ts";

const BUNDLE = packageFile("dist/editor/bundle");
const FILES = new Map([
  ["", { name: "index.html", type: "text/html; charset=utf-8" }],
  ["main.js", { name: "main.js", type: "text/javascript; charset=utf-8" }],
  ["style.css", { name: "style.css", type: "text/css; charset=utf-8" }],
]);

// Under none of these can the browser reach another host, so nothing can carry the token away.
const PAGE_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const FRAME_POLICY =
  "sandbox allow-same-origin; default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'";
const INERT_POLICY = "sandbox; default-src 'none'";

interface Reply {
  status?: number;
  type: string;
  body: string | Uint8Array;
  policy?: string;
  isLasting?: boolean;
}

/** Serves the editor under a token of its own. Port 0 is any free one. */
export async function startEditor(home: Home, port: number, host = "127.0.0.1") {
  const token = randomBytes(16).toString("hex");
  const samples = new Samples(home);
  const kept = { home, samples, earlier: new Map() };

  async function reply(request: IncomingMessage, signal: AbortSignal): Promise<Reply> {
    const path = admit(request, token, isLoopback(host));
    const [folder, name = "", asset] = path.split("/");
    if (request.method === "POST" && folder === "api" && Object.hasOwn(actions, name)) {
      const question = await questionOf(request);
      const act = actions[name as keyof typeof actions];
      const answer = await withWorkers(home, signal, (workers) => act(question as never, { ...workers, ...kept }));
      return { type: "application/json", body: JSON.stringify(answer ?? null) };
    }
    const file = FILES.get(path);
    if (request.method !== "GET" || !(file || folder === "sample")) throw new Refusal("There is no such page.", 404);
    if (file) return { type: file.type, body: await readFile(join(BUNDLE, file.name)), policy: PAGE_POLICY };
    const sample = samples.named(name);
    if (asset) return { ...(await relayAsset(sample, Number(asset), signal)), isLasting: !sample.document.mail };
    return { type: "text/html; charset=utf-8", body: sample.frame?.html ?? "", policy: FRAME_POLICY };
  }

  const server = createServer(async (request, response) => {
    const abandoned = new AbortController();
    response.on("close", () => abandoned.abort());
    send(response, await reply(request, abandoned.signal).catch(failure));
  });
  await once(server.listen(port, host), "listening");
  return {
    address: `http://${hostInUrl(host)}:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      server.close().closeAllConnections();
      samples.close();
      await closeBrowser();
    },
  };
}

/** The path below the token, of a request that only the editor's own page can have made. */
function admit({ url = "", method, headers, socket }: IncomingMessage, token: string, isLocal: boolean): string {
  const { host = "", origin } = headers;
  // Any site can point a name of its own at this machine. Beyond loopback our names are not known, and the token must do.
  const isOurs = (name: string) => host === new URL(`http://${hostInUrl(name)}:${socket.localPort}`).host;
  if (isLocal && ![socket.localAddress ?? "", "localhost"].some(isOurs))
    throw new Refusal("The editor answers only at the address that it printed.", 403);
  if (origin === undefined ? method !== "GET" : origin !== `http://${host}`)
    throw new Refusal("The editor answers only its own page.", 403);
  const [, given = "", path = ""] = /^\/([^/?]*)\/([^?]*)/.exec(url) ?? [];
  if (!isSame(given, token))
    throw new Refusal("Open the whole address that `infoscraper edit` printed. It is new at each start.", 403);
  return path;
}

const idleWorkers: Workers[] = [];

/** Each request has workers of its own, so that a runaway pattern can be stopped the moment nobody waits for it. */
async function withWorkers(home: Home, abandoned: AbortSignal, work: (workers: Workers) => unknown): Promise<unknown> {
  abandoned.throwIfAborted();
  const workers = idleWorkers.pop() ?? openWorkers(home, "");
  const stop = () => Promise.all([workers.patterns.close(), workers.scripts.close()]);
  abandoned.addEventListener("abort", stop);
  try {
    return await work(workers);
  } finally {
    abandoned.removeEventListener("abort", stop);
    if (!abandoned.aborted) idleWorkers.push(workers);
  }
}

async function questionOf(request: IncomingMessage): Promise<unknown> {
  // Escaping for JSON can double a file's size.
  if (!(Number(request.headers["content-length"]) <= 2 * LIMITS.tableBytes))
    throw new Refusal(`This is over the limit of ${megabytes(LIMITS.tableBytes)} for a config file.`, 413);
  return json(request);
}

function failure(error: unknown): Reply {
  const status = error instanceof Refusal ? error.status : 500;
  return { status, type: "text/plain; charset=utf-8", body: messageOf(error) };
}

function send(response: ServerResponse, { status = 200, type, body, policy = INERT_POLICY, isLasting }: Reply): void {
  response.writeHead(status, {
    "content-type": type,
    "content-security-policy": policy,
    "cache-control": isLasting ? "private, max-age=3600" : "no-store",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
  });
  response.end(body);
}
