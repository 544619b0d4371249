import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { hostInUrl } from "../definition/server.ts";
import { Refusal } from "./refusal.ts";

/** The path below the token, of a request that only the editor's own page can have made. */
export function admit({ url = "", method, headers, socket }: IncomingMessage, token: string, isLocal: boolean): string {
  const { host = "", origin } = headers;
  // Any site can point a name of its own at this machine. Beyond loopback ours are not known, and the token must do.
  if (
    isLocal &&
    ![socket.localAddress ?? "", "localhost"]
      .map(hostInUrl)
      .some((name) => host === new URL(`http://${name}:${socket.localPort}`).host)
  )
    throw new Refusal(403, "The editor answers only at the address that it printed.");
  if (origin === undefined ? method !== "GET" : origin !== `http://${host}`)
    throw new Refusal(403, "The editor answers only its own page.");
  const [, given = "", path = ""] = /^\/([^/?]*)\/([^?]*)/.exec(url) ?? [];
  if (!timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer")))
    throw new Refusal(403, "Open the whole address that `infoscraper edit` printed. It is new at each start.");
  return path;
}
