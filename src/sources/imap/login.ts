import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Configuration, TokenEndpointResponse } from "openid-client";
import type { Mailbox } from "../../model.ts";
import { clientOf, oauthProblem, openid, saveTokens } from "./oauth.ts";

/** Signs in, with a device code where the provider offers one, and keeps the tokens. `tell` speaks to the user. */
export async function login(mailbox: Mailbox, data: string, tell: (text: string) => void): Promise<void> {
  try {
    const { config, scope } = await clientOf(mailbox);
    const flow = config.serverMetadata().device_authorization_endpoint ? byDeviceCode : byRedirect;
    saveTokens(mailbox, data, await flow(config, scope, tell));
  } catch (error) {
    throw new Error(`${mailbox.id}: signing in failed: ${oauthProblem(error)}.`);
  }
}

type Flow = (config: Configuration, scope: string, tell: (text: string) => void) => Promise<TokenEndpointResponse>;

const byDeviceCode: Flow = async (config, scope, tell) => {
  const device = await openid().initiateDeviceAuthorization(config, { scope });
  tell(`Open ${device.verification_uri} on any device, and enter the code ${device.user_code}`);
  return openid().pollDeviceAuthorizationGrant(config, device);
};

const byRedirect: Flow = async (config, scope, tell) => {
  const {
    randomPKCECodeVerifier,
    randomState,
    calculatePKCECodeChallenge,
    buildAuthorizationUrl,
    authorizationCodeGrant,
  } = openid();
  const [verifier, state] = [randomPKCECodeVerifier(), randomState()];
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const redirect = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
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

  const address = buildAuthorizationUrl(config, {
    redirect_uri: redirect,
    scope,
    state,
    code_challenge: await calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    // Without these two, Google gives no refresh token.
    access_type: "offline",
    prompt: "consent",
  });
  tell(
    `Open this address in a browser:\n\n  ${address}\n\nIf that browser is on another machine, it ends at a page that does not load: paste that page's address here.`,
  );
  try {
    return await authorizationCodeGrant(config, await answer, { pkceCodeVerifier: verifier, expectedState: state });
  } finally {
    server.close();
    process.stdin.destroy();
  }
};
