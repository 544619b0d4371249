import { randomBytes } from "node:crypto";
import type { Server, Table } from "../model/index.ts";
import { expanded, report, type Scope } from "./scope.ts";
import type { XmlElement } from "./xml.ts";

export const DEFAULT_SERVER: Server = { host: "127.0.0.1", port: 8480, address: "http://127.0.0.1:8480/" };

/** The public address of feeds/, or the usual one while `<server>` has a mistake. */
export function addressOf({ server = DEFAULT_SERVER }: Table): string {
  return server.address;
}

const NO_TOKEN = "token";

/** Whether a `<server>` says that others reach it, and has no token for the table's mail. */
export function lacksToken({ mistakes }: Table): boolean {
  return mistakes.some(({ key }) => key === NO_TOKEN);
}

/** A token that a published mistake suggests would be known to all before it is used. */
export function withoutSuggestedToken(mistake: string): string {
  return mistake.replace(/Add token="\w+"/, "Add a token; `infoscraper check` suggests one");
}

export function readServer(scope: Scope, element: XmlElement, servesMail: boolean): Server {
  const { host = DEFAULT_SERVER.host, port = DEFAULT_SERVER.port, url, token } = expanded(scope, element);
  const isPublic = url !== undefined || !/^(?:localhost|127(?:\.\d+){3}|::1)$/i.test(host);
  if (isPublic && servesMail && !token) {
    report(
      scope,
      element,
      `Anyone who can reach this server could read your mail. Add token="${randomBytes(16).toString("hex")}".`,
      "",
      NO_TOKEN,
    );
  }
  const folder = url?.trim().replace(/\/*$/, "/") ?? `http://${hostInUrl(host)}:${Number(port)}/`;
  if (!URL.canParse(folder))
    report(scope, element, 'This is not a host. Write a name or an address alone, such as "0.0.0.0".', "host");
  return {
    host,
    port: Number(port),
    token,
    address: token && !folder.endsWith(`/${token}/`) ? `${folder}${token}/` : folder,
  };
}

/** A server that listens everywhere is reached on loopback too. */
function hostInUrl(host: string): string {
  if (host === "0.0.0.0" || host === "::") return DEFAULT_SERVER.host;
  return host.includes(":") ? `[${host}]` : host;
}
