import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { signIn } from "../../src/sources/imap/login.ts";
import { accessToken } from "../../src/sources/imap/oauth.ts";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { startSite } from "../support/web.ts";

const TOKEN = "access-token-1";

/** An authorization server whose access tokens expire at once, and whose refresh tokens are good for one use. */
async function startIssuer(offersDeviceCode, methods?) {
  const site = await startSite();
  const state = { challenge: "", polls: 0, refresh: 0, isRevoked: false, ways: new Set() };
  const json = (response, status, body) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  Object.assign(site.pages, {
    "/.well-known/openid-configuration": (_request, response) =>
      json(response, 200, {
        issuer: site.url,
        token_endpoint_auth_methods_supported: methods,
        authorization_endpoint: `${site.url}/authorize`,
        token_endpoint: `${site.url}/token`,
        device_authorization_endpoint: offersDeviceCode ? `${site.url}/device` : undefined,
      }),
    "/device": (_request, response) =>
      json(response, 200, {
        device_code: "d",
        user_code: "WXYZ",
        verification_uri: `${site.url}/enter`,
        expires_in: 60,
        interval: 0.05,
      }),
    "/authorize": (request, response) => {
      const query = new URL(request.url, site.url).searchParams;
      state.challenge = query.get("code_challenge");
      response.writeHead(302, { location: `${query.get("redirect_uri")}?code=c&state=${query.get("state")}` }).end();
    },
    "/token": ({ headers }, response, body) => {
      const form = new URLSearchParams(body);
      state.ways.add(headers.authorization ?? form.get("client_secret") ?? form.get("client_assertion_type"));
      if (form.has("device_code") && state.polls++ === 0)
        return json(response, 400, { error: "authorization_pending" });
      const isGranted =
        form.get("device_code") === "d" ||
        (form.get("refresh_token") === `r${state.refresh}` && !state.isRevoked) ||
        (form.has("code") && hash("sha256", form.get("code_verifier"), "base64url") === state.challenge);
      if (!isGranted) return json(response, 400, { error: "invalid_grant" });
      json(response, 200, {
        access_token: TOKEN,
        token_type: "Bearer",
        expires_in: 1,
        refresh_token: `r${++state.refresh}`,
      });
    },
  });
  return { url: site.url, state };
}

const BASIC = `Basic ${btoa("app:secret")}`;

test.each([
  [["client_secret_basic"], "secret", BASIC],
  [undefined, "secret", BASIC],
  [["client_secret_basic", "client_secret_post"], "secret", "secret"],
  [["client_secret_jwt"], "secret", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"],
  [["client_secret_basic"], undefined, null],
])("an issuer that names %j gets the secret (%s) so, at sign-in and renewal", async (methods, clientSecret, way) => {
  const { url, state } = await startIssuer(true, methods);
  const mailbox = {
    id: "m",
    host: "127.0.0.1",
    port: 1,
    security: "none",
    user: "u",
    oauth: { provider: url, clientId: "app", clientSecret },
  } as const;
  const { data } = makeHome();
  state.polls = 1;
  await signIn(mailbox, data, () => {});
  await accessToken(mailbox, data);
  expect([state.refresh, ...state.ways]).toEqual([2, way]);
});

describe.skipIf(lacks("dovecot", "openssl"))("OAuth", () => {
  let dovecot: Awaited<ReturnType<typeof startDovecot>>;
  beforeAll(async () => {
    dovecot = await startDovecot({ password: TOKEN });
  });
  afterAll(() => dovecot.stop());

  async function setUp(offersDeviceCode) {
    const [issuer, account] = [await startIssuer(offersDeviceCode), dovecot.account()];
    await account.deliver(mailOf({ subject: "A" }));
    const mailbox = account.element(`port="${dovecot.port}" security="none" oauth="${issuer.url}" client-id="app"`);
    return { issuer, home: makeHome(`${mailbox}<feed id="f"><mail from="news@"/></feed>`) };
  }

  test("a device code signs in, tokens are renewed, and a revoked one names the cure", async () => {
    const { issuer, home } = await setUp(true);
    expect(await home.refresh()).toContain("infoscraper login m");
    expect(await home.cli("login m")).toMatchObject({ status: 0, stdout: expect.stringContaining("WXYZ") });
    expect(statSync(`${home.data}/oauth-m.json`).mode & 0o077).toBe(0);

    await home.refresh();
    expect([home.titles(), await home.refresh()]).toEqual([["A"], expect.not.stringContaining("failed")]);
    expect(dovecot.log()).toContain("method=XOAUTH2");
    issuer.state.isRevoked = true;
    expect(await home.refresh()).toMatch(/invalid_grant.*infoscraper login m/);
  });

  test.each([
    ["login m", "pasted"],
    ["login m --browser", "redirected"],
  ])("%s signs in by PKCE, with the answer %s", async (command, way) => {
    const { home } = await setUp(command.includes("--browser"));
    const login = home.spawn(command);
    const [address] = await until(() => /http:\S+authorize\S+(?=\s)/.exec(login.stdout));
    const redirect = (await fetch(address, { redirect: "manual" })).headers.get("location");
    expect((await fetch(redirect.replace("state=", "state=other"))).status).toBe(404);
    if (way === "pasted") login.child.stdin.write(`${redirect}\n`);
    else await fetch(redirect);
    expect((await login.ended)[0]).toBe(0);
    await home.refresh();
    expect(home.titles()).toEqual(["A"]);
  });
});
