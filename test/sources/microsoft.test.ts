import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { proxyEnv, startProxy } from "../support/proxy.ts";
import { lacks } from "../support/tools.ts";
import { startSite } from "../support/web.ts";

const HOST = "login.microsoftonline.com";
const ENTRA = `https://${HOST}`;
const TOKEN = "access-token-1";
const BLOCKED = { error: "invalid_grant", error_description: "AADSTS53003: Access has been blocked.\r\nTrace ID: 1" };

/** Stands in for one tenant of Entra, behind a proxy. Like Entra, it names its issuer by an ID and not as it was asked. */
async function startEntra(folder: string, tenant: string) {
  const [key, cert] = [`${folder}/key.pem`, `${folder}/cert.pem`];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST}`;
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });

  const state = { asked: new URLSearchParams(), blocks: "", renewals: 0 };
  const json = (answerTo) => (_request, response, body) => {
    const answer = answerTo(new URLSearchParams(body));
    response.writeHead(answer.error ? 400 : 200, { "content-type": "application/json" }).end(JSON.stringify(answer));
  };
  const path = `/${tenant}/oauth2/v2.0`;
  const device = { device_code: "d", user_code: "WXYZ", verification_uri: ENTRA, expires_in: 60, interval: 0.05 };
  const pages = {
    [`/${tenant}/v2.0/.well-known/openid-configuration`]: json(() => ({
      issuer: `${ENTRA}/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0`,
      authorization_endpoint: `${ENTRA}${path}/authorize`,
      device_authorization_endpoint: `${ENTRA}${path}/devicecode`,
      token_endpoint: `${ENTRA}${path}/token`,
    })),
    [`${path}/devicecode`]: json(() => (state.blocks === "the code" ? BLOCKED : device)),
    [`${path}/token`]: json((form) => {
      if (state.blocks === "renewal") return { error: "invalid_grant", error_description: `Revoked: ${form}` };
      if (form.has("refresh_token")) state.renewals++;
      const isProven =
        hash("sha256", form.get("code_verifier") ?? "", "base64url") === state.asked.get("code_challenge") &&
        form.get("redirect_uri") === state.asked.get("redirect_uri");
      if (form.has("code") ? !isProven : form.has("device_code") && state.blocks) return BLOCKED;
      return { access_token: TOKEN, token_type: "Bearer", expires_in: 1, refresh_token: "refresh-token-1" };
    }),
  };
  const create = (handler) => createServer({ key: readFileSync(key), cert: readFileSync(cert) }, handler);
  const site = await startSite(pages, { create: create as never });
  const proxy = await startProxy({ [`${HOST}:443`]: Number(new URL(site.url).port) });
  return { state, env: proxyEnv({ https_proxy: proxy.url, no_proxy: "127.0.0.1", NODE_EXTRA_CA_CERTS: cert }) };
}

describe.skipIf(lacks("dovecot", "openssl"))("Microsoft, through a proxy", () => {
  let dovecot: Awaited<ReturnType<typeof startDovecot>>;
  beforeAll(async () => {
    dovecot = await startDovecot({ password: TOKEN });
  });
  afterAll(() => dovecot.stop());

  async function setUp(oauth = `${ENTRA}/consumers/v2.0`, tenant = "consumers") {
    const account = dovecot.account();
    await account.deliver(mailOf({ subject: "A" }));
    const mailbox = account.element(`port="${dovecot.port}" security="none" oauth="${oauth}" client-id="app"`);
    const home = makeHome(`${mailbox}<feed id="f"><mail from="news@"/></feed>`);
    return { home, ...(await startEntra(home.root, tenant)) };
  }

  test.each([
    ["microsoft", "common"],
    [`${ENTRA}/consumers/v2.0`, "consumers"],
    [`${ENTRA}/example.org`, "example.org"],
  ])("%s signs in by the browser, and is renewed", async (oauth, tenant) => {
    const { home, state, env } = await setUp(oauth, tenant);
    const login = home.spawn("login m --browser", env);
    const address = new URL((await until(() => /https:\S+(?=\s)/.exec(login.stdout)))[0]);
    state.asked = address.searchParams;
    expect(address.origin + address.pathname).toBe(`${ENTRA}/${tenant}/oauth2/v2.0/authorize`);
    expect(Object.fromEntries(state.asked)).toMatchObject({
      redirect_uri: expect.stringMatching(/^http:\/\/localhost:\d+\/$/),
      scope: "https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
      prompt: "select_account",
    });
    expect(state.asked.has("access_type")).toBe(false);

    await fetch(`${state.asked.get("redirect_uri")}?code=c&state=${state.asked.get("state")}`);
    // The token expires at once, so the login's own test of the mailbox has to renew it.
    expect([(await login.ended)[0], state.renewals]).toEqual([0, 1]);
  });

  test("a device code signs in and names the other way; a failed renewal does not repeat the token", async () => {
    const { home, state, env } = await setUp();
    expect(await home.program("login m", { env })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/WXYZ\n.*infoscraper login m --browser/),
    });
    state.blocks = "renewal";
    const { stderr } = await home.program("run", { env });
    expect(stderr).toMatch(/Revoked: .*\*\*\*.*infoscraper login m/);
    expect(stderr).not.toContain("refresh-token-1");
  });

  test.each(["the code", "the token"])("a tenant that blocks %s leads to --browser", async (blocks) => {
    const { home, state, env } = await setUp();
    state.blocks = blocks;
    expect(await home.program("login m", { env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/AADSTS53003.*infoscraper login m --browser/),
    });
  });

  test("its certificate is checked", async () => {
    const { home, env } = await setUp("microsoft", "common");
    const { stderr } = await home.program("login m", { env: { ...env, NODE_EXTRA_CA_CERTS: "" } });
    expect(stderr).toContain("does not trust");
    expect(stderr).not.toContain("--browser");
  });
});
