/** Who gets what from the server. */

import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { isSame } from "../base/hash.ts";
import { isLoopback } from "../definition/server.ts";
import type { Server } from "../model/index.ts";
import { sharedPath } from "../publish/paths.ts";
import { SHARE_FOLDER, shareKey } from "../secrets/share.ts";
import { NOT_FOUND, type Reply, textReply } from "./reply.ts";

/** The ids of the feeds that are not private, or "all" if none is. */
export type Open = ReadonlySet<string> | "all";

/** What a request may have, as a path in feeds/, or why it gets nothing. */
export function accessOf(request: IncomingMessage, path: string[], server: Server, open: Open): string[] | Reply {
  const [first = "", ...rest] = path;
  const isOpen = (file: string) => open === "all" || open.has(idOf(file));
  if (server.token) {
    if (isSame(first, server.token)) return rest;
    const [key = "", file = ""] = rest;
    const id = idOf(file);
    const isShared = first === SHARE_FOLDER && rest.length === 2 && isSame(key, shareKey(server.token, id));
    return isShared && id !== file && isOpen(file) ? [sharedPath(id) + file.slice(id.length)] : NOT_FOUND;
  }
  if (!isAddressedToUs(request, server))
    return textReply(
      403,
      'This server does not answer to that name. Set <server url="…"/> to the address that you use.',
    );
  if (open === "all" || isFromThisMachine(request)) return path;
  // The index, status.xml and search tell of all feeds.
  if (isOpen(first) && path.join("/") !== "search" && !path.some((part) => /[/\\]/.test(part))) return path;
  const text =
    "This request seems to come through a proxy or from another machine, and some feeds here are private. " +
    "Give <server> its url, and a token such as `openssl rand -hex 16` makes.";
  return textReply(403, text);
}

const idOf = (file: string) => file.replace(/\.(?:xml|html)$/, "");

const hostOf = ({ headers }: IncomingMessage) =>
  URL.parse(`http://${headers.host ?? "localhost"}`)?.hostname.replace(/^\[|\]$/g, "") ?? "";

/** Against DNS rebinding: a web page can point a name of its own at this machine, and read whatever answers to it. */
function isAddressedToUs(request: IncomingMessage, { host, address }: Server): boolean {
  const name = hostOf(request);
  const ours = ["localhost", hostname(), `${hostname()}.local`, host, new URL(address).hostname];
  return isIP(name) !== 0 || ours.some((each) => each.toLowerCase() === name);
}

const FORWARDING_HEADER = /forwarded|^via$|^cdn-loop$|^x-original-|-ip$/;

/** A proxy on this machine connects over loopback too. Most say so in a header; nginx only speaks HTTP/1.0. */
function isFromThisMachine(request: IncomingMessage): boolean {
  return (
    isLoopback(request.socket.remoteAddress ?? "") &&
    isLoopback(hostOf(request)) &&
    request.httpVersion !== "1.0" &&
    !Object.keys(request.headers).some((name) => FORWARDING_HEADER.test(name))
  );
}
