import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { packageFile } from "../base/package.ts";
import { hostInUrl, isLoopback } from "../definition/server.ts";
import { LIMITS, megabytes } from "../model/limits.ts";
import { actions } from "./actions.ts";
import { relayAsset } from "./assets.ts";
import { Drafts } from "./drafts.ts";
import type { Earlier } from "./files/earlier.ts";
import { admit } from "./guard.ts";
import { Refusal } from "./refusal.ts";
import { Samples } from "./samples.ts";
import { SpareWorkers } from "./spare-workers.ts";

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

export interface Editor {
  address: string;
  close(): Promise<void>;
}

/** Serves the editor under a token of its own. Port 0 is any free one. */
export async function startEditor(home: Home, port: number, host = "127.0.0.1"): Promise<Editor> {
  const token = randomBytes(16).toString("hex");
  const drafts = new Drafts(home);
  const earlier: Earlier = new Map();
  const samples = new Samples(home);
  const spares = new SpareWorkers(home);

  async function reply(request: IncomingMessage, signal: AbortSignal): Promise<Reply> {
    const path = admit(request, token, isLoopback(host));
    const [folder, name = "", asset] = path.split("/");
    if (request.method === "POST" && folder === "api" && Object.hasOwn(actions, name)) {
      const question = await questionOf(request);
      const act = actions[name as keyof typeof actions];
      const answer = await spares.lend(signal, async (workers) =>
        act(question as never, { drafts, earlier, samples, workers }),
      );
      return { type: "application/json", body: JSON.stringify(answer) };
    }
    const file = FILES.get(path);
    if (request.method !== "GET" || !(file || folder === "sample")) throw new Refusal(404, "There is no such page.");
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
      await spares.close();
    },
  };
}

async function questionOf(request: IncomingMessage): Promise<unknown> {
  // JSON spends up to two bytes on each of a table's.
  if (!(Number(request.headers["content-length"]) <= 2 * LIMITS.tableBytes))
    throw new Refusal(413, `This is over the limit of ${megabytes(LIMITS.tableBytes)} for a table.`);
  return JSON.parse(Buffer.concat(await request.toArray()).toString());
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
