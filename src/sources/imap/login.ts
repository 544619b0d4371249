import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { TokenEndpointResponse } from "openid-client";
import type { Mailbox } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import { type Client, clientOf, oauthProblem, openid, saveTokens } from "./oauth.ts";

type Tell = (text: string) => void;

/**
 * Signs in and keeps the tokens: with a device code where the provider offers one, unless `inBrowser`. `tell` prints
 * instructions for the user.
 */
export async function signIn(mailbox: Mailbox, data: string, tell: Tell, inBrowser = false): Promise<void> {
  let otherWay = "";
  try {
    const client = await clientOf(mailbox);
    const server = client.config.serverMetadata();
    const usesCode = !inBrowser && server.device_authorization_endpoint !== undefined;
    if (usesCode && server.authorization_endpoint)
      otherWay = `If sign-in by code is blocked, run \`infoscraper login ${mailbox.id} --browser\`.`;
    saveTokens(mailbox, data, await (usesCode ? byDeviceCode(client, tell, otherWay) : byRedirect(client, tell)));
  } catch (error) {
    // Where the provider was not reached, a browser would not help.
    const cure = (error as Error).cause instanceof SourceError ? "" : otherWay;
    throw new Error(`${mailbox.id}: signing in failed: ${oauthProblem(mailbox, error)}. ${cure}`.trim());
  }
}

async function byDeviceCode({ config, scope }: Client, tell: Tell, otherWay: string): Promise<TokenEndpointResponse> {
  const device = await openid().initiateDeviceAuthorization(config, { scope });
  tell(`Open ${device.verification_uri} on any device, and enter the code ${device.user_code}`);
  // A block may show only in the browser, while this waits for the code to expire.
  if (otherWay) tell(otherWay);
  return openid().pollDeviceAuthorizationGrant(config, device);
}

async function byRedirect({ config, scope, loopback, parameters }: Client, tell: Tell): Promise<TokenEndpointResponse> {
  const [verifier, state] = [openid().randomPKCECodeVerifier(), openid().randomState()];
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const redirect = `http://${loopback}:${(server.address() as AddressInfo).port}/`;
  const answer = new Promise<URL>((resolve) => {
    const accept = (address: string) => {
      const url = URL.parse(address.trim(), redirect);
      if (url?.searchParams.get("state") !== state) return false;
      resolve(url);
      return true;
    };
    server.on("request", (request, response) => {
      const isAnswer = accept(request.url ?? "");
      response.writeHead(isAnswer ? 200 : 404, { "content-type": "text/plain", connection: "close" });
      response.end(isAnswer ? "You can close this tab and go back to InfoScraper.\n" : "");
    });
    process.stdin.on("data", (line) => accept(String(line)));
  });

  try {
    const address = openid().buildAuthorizationUrl(config, {
      redirect_uri: redirect,
      scope,
      state,
      code_challenge: await openid().calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      ...parameters,
    });
    tell(
      `Open this address in a browser:\n\n  ${address}\n\nIf that browser is on another machine, it ends at a page that does not load: paste that page's address here.`,
    );
    const checks = { pkceCodeVerifier: verifier, expectedState: state };
    return await openid().authorizationCodeGrant(config, await answer, checks);
  } finally {
    server.close();
    process.stdin.destroy();
  }
}
