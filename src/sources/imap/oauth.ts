import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ClientAuth, Configuration, CustomFetch, TokenEndpointResponse } from "openid-client";
import { messageOf } from "../../base/errors.ts";
import { hashOf } from "../../base/hash.ts";
import { lazy } from "../../base/lazy.ts";
import { writeWhole } from "../../base/write-file.ts";
import type { Mailbox } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import { exchange } from "../http/exchange.ts";
import { quotable } from "../quote.ts";

export const openid = lazy<typeof import("openid-client")>("openid-client");

/** How to ask a provider for a sign-in. */
export interface Client {
  config: Configuration;
  scope: string;
  /** This machine's name in the address that the browser comes back to. */
  loopback: string;
  /** For the browser's sign-in page. */
  parameters: Record<string, string>;
}

const ENTRA = "https://login.microsoftonline.com";

const DIALECTS = {
  // Without these two parameters, Google gives no refresh token.
  google: {
    scope: "https://mail.google.com/",
    loopback: "127.0.0.1",
    parameters: { access_type: "offline", prompt: "consent" },
  },
  // Entra's form takes http://localhost but not http://127.0.0.1. Asking for consent anew would stop a user who may
  // not give it, even where an administrator has.
  microsoft: {
    scope: "https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
    loopback: "localhost",
    parameters: { prompt: "select_account" },
  },
  // OpenID Connect grants offline_access only with this prompt.
  other: { scope: "openid email offline_access", loopback: "127.0.0.1", parameters: { prompt: "consent" } },
};

const SERVERS = {
  // Google gives no mail scope to a device code.
  google: {
    issuer: "https://accounts.google.com",
    authorization_endpoint: "https://accounts.google.com/o/oauth2/v2/auth",
    token_endpoint: "https://oauth2.googleapis.com/token",
  },
  microsoft: {
    issuer: `${ENTRA}/common/v2.0`,
    authorization_endpoint: `${ENTRA}/common/oauth2/v2.0/authorize`,
    device_authorization_endpoint: `${ENTRA}/common/oauth2/v2.0/devicecode`,
    token_endpoint: `${ENTRA}/common/oauth2/v2.0/token`,
  },
};

export async function clientOf({ oauth }: Mailbox): Promise<Client> {
  const { provider = "", clientId = "", clientSecret } = oauth ?? {};
  const { Configuration, discovery, allowInsecureRequests, customFetch } = openid();
  const transport = { [customFetch]: trustedFetch };
  if (provider === "google" || provider === "microsoft") {
    const config = Object.assign(new Configuration(SERVERS[provider], clientId, clientSecret), transport);
    return { config, ...DIALECTS[provider] };
  }
  const address = new URL(provider);
  const isEntra = address.origin === ENTRA;
  // Without /v2.0, a tenant describes its older endpoints, which know no scopes. The issuer that it names may differ
  // from this address, as that of "consumers" does: openid-client allows that for Entra alone.
  if (isEntra) address.pathname = `/${address.pathname.split("/")[1]}/v2.0`;
  const options = { execute: address.protocol === "http:" ? [allowInsecureRequests] : [], ...transport };
  const authentication = clientSecret ? authenticationBy(clientSecret) : undefined;
  const config = await discovery(address, clientId, clientSecret, authentication, options);
  return { config, ...DIALECTS[isEntra ? "microsoft" : "other"] };
}

/** Sends the secret in a way that the issuer's discovery names. Basic is the standard's default. */
function authenticationBy(secret: string): ClientAuth {
  const { ClientSecretBasic, ClientSecretJwt, ClientSecretPost } = openid();
  // Post comes first, since issuers differ on how a secret is escaped in Basic.
  const ways = Object.entries({
    client_secret_post: ClientSecretPost,
    client_secret_basic: ClientSecretBasic,
    client_secret_jwt: ClientSecretJwt,
  });
  return (issuer, ...request) => {
    const named = ways.find(([name]) => issuer.token_endpoint_auth_methods_supported?.includes(name));
    return (named?.[1] ?? ClientSecretBasic)(secret)(issuer, ...request);
  };
}

interface Tokens {
  /** The account and server that they were granted for. They are sent to no other. */
  grant: string;
  access: string;
  refresh?: string;
  expires: number;
}

const pathOf = ({ id }: Mailbox, data: string) => join(data, `oauth-${id}.json`);
const grantOf = ({ host, user, oauth }: Mailbox) => hashOf(host, user, oauth?.provider, oauth?.clientId);

export function saveTokens(mailbox: Mailbox, data: string, response: TokenEndpointResponse, oldRefresh?: string): void {
  const { access_token: access, refresh_token: refresh = oldRefresh, expires_in: seconds = 3600 } = response;
  const tokens: Tokens = { grant: grantOf(mailbox), access, refresh, expires: Date.now() + seconds * 1000 };
  mkdirSync(data, { recursive: true, mode: 0o700 });
  writeWhole(pathOf(mailbox, data), JSON.stringify(tokens), { mode: 0o600, flush: true });
}

/** A refresh token may be good for one use, so rounds that overlap share a renewal. */
const renewals = new Map<string, Promise<string>>();

export async function accessToken(mailbox: Mailbox, data: string): Promise<string> {
  const path = pathOf(mailbox, data);
  const tokens: Tokens | undefined = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  if (tokens?.grant !== grantOf(mailbox))
    throw new SourceError(`it is not signed in. Run \`infoscraper login ${mailbox.id}\`.`);
  if (tokens.expires > Date.now() + 60_000) return tokens.access;
  const renewal = renewals.get(path) ?? renew(mailbox, data, tokens).finally(() => renewals.delete(path));
  renewals.set(path, renewal);
  return renewal;
}

async function renew(mailbox: Mailbox, data: string, { refresh }: Tokens): Promise<string> {
  const cure = `Run \`infoscraper login ${mailbox.id}\`.`;
  if (!refresh) throw new SourceError(`its sign-in has expired. ${cure}`);
  try {
    const response = await openid().refreshTokenGrant((await clientOf(mailbox)).config, refresh);
    saveTokens(mailbox, data, response, refresh);
    return response.access_token;
  } catch (error) {
    const isRefused = error instanceof openid().ResponseBodyError;
    const problem = oauthProblem(mailbox, error, refresh);
    throw new SourceError(`its sign-in could not be renewed: ${problem}. ${isRefused ? cure : ""}`.trim());
  }
}

export function oauthProblem({ oauth }: Mailbox, error: unknown, token?: string): string {
  if (error instanceof openid().WWWAuthenticateChallengeError) return "the client-id or client-secret was refused";
  const { error: code, error_description: description, cause } = error as Record<string, unknown>;
  const problem = messageOf(description ?? code ?? (cause instanceof Error ? cause : error));
  return (cause instanceof SourceError ? problem : quotable(problem, [oauth?.clientSecret, token])).replace(/\.$/, "");
}

/** `fetch` for openid-client. Node's own knows no proxy, and none of our limits. */
const trustedFetch: CustomFetch = async (address, { method, headers, body }) => {
  const question = { url: new URL(address), method, headers, body: body?.toString(), isTrusted: true };
  const answer = await exchange(question);
  return new Response(answer.body.length > 0 ? answer.body.toString() : null, {
    status: answer.status,
    headers: Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
};
