import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { listen } from "../support/ports.ts";
import { proxyEnv, startProxy, tunnelTo } from "../support/proxy.ts";
import { lacks } from "../support/tools.ts";
import { answer, startSite } from "../support/web.ts";
import { onlyProxies } from "./only-proxies.ts";

describe.skipIf(lacks("dovecot", "openssl"))("IMAP through a proxy", () => {
  let dovecot: Awaited<ReturnType<typeof startDovecot>>;
  beforeAll(async () => {
    dovecot = await startDovecot();
  });
  afterAll(() => dovecot.stop());

  async function setUp(security = "tls", host = "127.0.0.1") {
    const [account, port] = [dovecot.account(), security === "tls" ? dovecot.tlsPort : dovecot.port];
    await account.deliver(mailOf({ subject: "A" }));
    const proxy = await startProxy({ [`${host}:${port}`]: port });
    const mailbox = account.element(`port="${port}" security="${security}" password="pass"`).replace("127.0.0.1", host);
    const home = makeHome(`${mailbox}<feed id="f"><mail from="news@"/></feed>`);
    // Only a new process can be made to trust the certificate.
    const runTrusting = (variables) =>
      home.program("run", { env: proxyEnv({ NODE_EXTRA_CA_CERTS: dovecot.cert, ...variables }) });
    const run = (variables) => home.cli("run", onlyProxies(variables));
    return { home, proxy, port, run, runTrusting };
  }

  test.each([
    ["tls", "https_proxy"],
    ["starttls", "all_proxy"],
    ["none", "HTTPS_PROXY"],
  ])("%s obeys %s, and no_proxy", async (security, variable) => {
    const { home, proxy, port, run, runTrusting } = await setUp(security);
    await (security === "none" ? run : runTrusting)({ [variable]: proxy.url });
    expect(home.titles()).toEqual(["A"]);
    const { stderr } = await run({ [variable]: proxy.url, no_proxy: "example.org,127.0.0.1" });
    expect(stderr).toContain(security === "none" ? "0 new" : "127.0.0.1 has a certificate");
    expect(proxy.asked).toEqual([`127.0.0.1:${port}`]);
  });

  test.each(["tls", "starttls"])("%s still checks the certificate and its name", async (security) => {
    const { proxy, run, runTrusting } = await setUp(security, "mail.test");
    expect((await run({ https_proxy: proxy.url })).stderr).toContain("does not trust");
    expect((await runTrusting({ https_proxy: proxy.url })).stderr).toContain("for another name");
  });

  test("a SOCKS5 proxy serves too", async () => {
    const { home, port, run } = await setUp("none");
    let tunnels = 0;
    const socks = createServer(async (socket) => {
      socket.on("error", () => socket.destroy());
      await once(socket, "data");
      socket.write(Buffer.from([5, 0]));
      await once(socket, "data");
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      tunnels++;
      tunnelTo(port, socket);
    });
    onTestFinished(() => void socks.close());
    await run({ all_proxy: `socks5h://127.0.0.1:${await listen(socks)}` });
    expect([home.titles(), tunnels]).toEqual([["A"], 1]);
  });
});

describe.each([
  ["a page", '<feed id="f"><web url="https://far.test/"/></feed>', "run"],
  ["IMAP", '<mailbox id="m" host="far.test" user="u" password="pass"/><feed id="f"><mail from="a"/></feed>', "run"],
  ["OAuth", '<mailbox id="m" host="far.test" user="u" oauth="https://far.test" client-id="app"/>', "login m"],
])("for %s, the error names the proxy and no_proxy, but not its password,", (_, table, command) => {
  test.each([
    ["forbids the host", (proxy) => proxy.url, "answered 403"],
    ["wants another password", (proxy) => proxy.url.replace("word", "other"), "Check the user and password"],
    ["is down", (proxy) => proxy.close() ?? proxy.url, "refused the connection"],
    ["has a bare / in its password", (proxy) => proxy.url.replace("%2F", "/"), "percent-encoded"],
    ["has a password that reads as a port", (proxy) => proxy.url.replace(":s3", ":12/s3"), "percent-encoded"],
  ])("when it %s", async (_, addressOf, words) => {
    const [home, proxy] = [makeHome(table), await startProxy({})];
    const { status, stdout, stderr } = await home.cli(command, onlyProxies({ https_proxy: addressOf(proxy) }));
    expect(status).toBe(1);
    for (const part of [words, `the proxy ${proxy.host}`, "add far.test to no_proxy"]) expect(stderr).toContain(part);
    expect(stdout + stderr + (home.has("feeds") ? home.published() : "")).not.toMatch(/s3cret|pat:/);
  });
});

test("a 407 for a plain page is the proxy's answer, not the site's", async () => {
  const proxy = await startSite({ "*": answer(407) });
  const home = makeHome('<feed id="f"><web url="http://far.test/"/></feed>');
  expect((await home.cli("run", onlyProxies({ http_proxy: proxy.url }))).stderr).toMatch(
    /the proxy 127.0.0.1:\d+ answered 407.*no_proxy/,
  );
});
