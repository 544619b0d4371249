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
const SHORTEST_TOKEN = 16;

/** Whether a `<server>` says that others reach it, and has no good token for the private feeds. */
export function lacksToken({ mistakes }: Table): boolean {
  return mistakes.some(({ key }) => key === NO_TOKEN);
}

/** Mistakes are published, and the token that one suggests must not be. */
export function withoutSuggestedToken(mistake: string): string {
  return mistake.replace(/(Add|Use) token="\w+"/, "$1 the token that `infoscraper check` suggests");
}

export const isLoopback = (host: string) => /^(?:localhost|(?:::ffff:)?127(?:\.\d+){3}|::1)$/i.test(host);

/** Where there is no `<server>`. */
export function impliedServer({ INFOSCRAPER_HOST }: Scope["variables"]): Server {
  const host = INFOSCRAPER_HOST || DEFAULT_SERVER.host;
  const address = `http://${hostInUrl(host)}:${DEFAULT_SERVER.port}/`;
  return { ...DEFAULT_SERVER, host, address: URL.canParse(address) ? address : DEFAULT_SERVER.address };
}

export function readServer(scope: Scope, element: XmlElement, hasPrivate: boolean): Server {
  const implied = impliedServer(scope.variables);
  const { host = implied.host, port = implied.port, url, token, add } = expanded(scope, element);
  const isPublic = url !== undefined || !isLoopback(host);
  if (isPublic && hasPrivate && (token ?? "").length < SHORTEST_TOKEN) {
    const problem = token
      ? `A token of under ${SHORTEST_TOKEN} characters can be guessed, and this one guards your mail or logins. Use`
      : "Anyone who can reach this server could read the feeds of your mail or logins. Add";
    const cure = `token="${randomBytes(16).toString("hex")}", or make one with \`openssl rand -hex 16\`.`;
    report(scope, element, `${problem} ${cure}`, token ? "token" : "", NO_TOKEN);
  }
  if (add !== undefined && (add.length < SHORTEST_TOKEN || add === token)) {
    const cure = "Make one with `openssl rand -hex 16`.";
    report(scope, element, `"add" needs a token of its own, of at least ${SHORTEST_TOKEN} characters. ${cure}`, "add");
  }
  const folder = url?.trim().replace(/\/*$/, "/") ?? `http://${hostInUrl(host)}:${Number(port)}/`;
  if (!URL.canParse(folder))
    report(scope, element, 'This is not a host. Write a name or an address alone, such as "0.0.0.0".', "host");
  const address = token && !folder.endsWith(`/${token}/`) ? `${folder}${token}/` : folder;
  return { host, port: Number(port), token, add, address };
}

/** A server that listens everywhere is reached on loopback too. */
export function hostInUrl(host: string): string {
  if (host === "0.0.0.0" || host === "::") return DEFAULT_SERVER.host;
  return host.includes(":") ? `[${host}]` : host;
}
