import { readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import type { Mailbox } from "../../src/model/index.ts";
import { connect } from "../../src/sources/imap/connect.ts";
import { imapFailure } from "../../src/sources/imap/errors.ts";
import { saveTokens } from "../../src/sources/imap/oauth.ts";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome, setClock } from "../support/home.ts";
import { listen } from "../support/ports.ts";
import { lacks } from "../support/tools.ts";

const PASSWORD = 'correct "horse" 42';
const TOKEN = "ya29.a-long-access-token-0123456789";
const MAILBOX = { id: "m", host: "127.0.0.1", security: "none", user: "me", password: PASSWORD } as const;

/** An IMAP server that answers the commands in `script` as told, with $LINE for the command, and all others with OK. */
async function startServer(script: Record<string, string>, capabilities = "") {
  const seen = { connections: 0, lines: [] as string[] };
  const server = createServer((socket) => {
    seen.connections++;
    socket.write(`* ${script.greeting ?? "OK ready"}\r\n`);
    createInterface(socket)
      .on("error", () => {})
      .on("line", (line) => {
        const [tag, command] = line.split(" ");
        seen.lines.push(line);
        if (command === "CAPABILITY") socket.write(`* CAPABILITY IMAP4rev1 NAMESPACE${capabilities}\r\n`);
        if (command === "LIST") socket.write('* LIST () "/" INBOX\r\n');
        socket.write(`${tag} ${(script[command] ?? "OK done").replace("$LINE", () => line)}\r\n`);
      });
  });
  onTestFinished(() => void server.close());
  const mailbox: Mailbox = { ...MAILBOX, port: await listen(server) };
  return { mailbox, seen };
}

let data: string;
beforeEach(() => {
  ({ data } = makeHome());
});
const failureOf = (mailbox: Mailbox) => connect(mailbox, data).catch((error) => error);

const LOCKOUT = [5, 15, 45, 135, 360, 360];
const SHORT = [5, 15, 30, 30];

test.each([
  ["LOGIN", "NO [AUTHENTICATIONFAILED] Invalid credentials (Failure)", "need an app password", LOCKOUT],
  ["LOGIN", "NO [AUTHENTICATIONFAILED] Too many connections, perhaps", "refused the password", LOCKOUT],
  ["LOGIN", "NO Invalid credentials or IMAP is disabled", "refused the password", LOCKOUT],
  ["LOGIN", "NO Go away", "refused the password", LOCKOUT],
  ["LOGIN", "NO [EXPIRED] Too old", "refused the password", LOCKOUT],
  ["LOGIN", "NO [CONTACTADMIN] Suspended", "sign in on its website", LOCKOUT],
  ["LOGIN", "NO [ALERT] Too many simultaneous connections. (Failure)", "Close other mail programs", [5, 5, 5]],
  ["greeting", "BYE Too many connections from your address", "Close other mail programs", [5, 5]],
  ["LOGIN", "NO [ALERT] Account exceeded command or bandwidth limits.", "slower schedule", [15, 45, 60, 60]],
  ["LOGIN", "NO [LIMIT] Später", "slower schedule", [15, 45, 60]],
  ["LOGIN", "NO [ALERT] IMAP access is disabled for your domain.", "Turn IMAP on", SHORT],
  ["LOGIN", "NO [ALERT] Your account is not enabled for IMAP use.", "Turn IMAP on", SHORT],
  ["NAMESPACE", "BAD User is authenticated but not connected.", "the account that signed in", SHORT],
  ["LOGIN", "NO [UNAVAILABLE] Temporary authentication failure.", "on its side", [0, 0]],
  ["LOGIN", "NO [PRIVACYREQUIRED] Not in the clear", 'security="starttls"', [0, 0]],
  ["greeting", "BYE Down for repairs", "closed the connection", [0, 0]],
])("%s: %s is quoted, with its cure and its rests", async (command, answer, cure, minutes) => {
  const { mailbox, seen } = await startServer({ [command]: answer });
  const rests = [];
  setClock(Date.now());
  for (const _ of minutes) {
    const { message, retryAt = Date.now() } = await failureOf(mailbox);
    expect(message).toContain(`("${answer.replace(/^\w+ (?:\[\w+\] )?/, "")}")`);
    expect(message).toContain(cure);
    rests.push((retryAt - Date.now()) / 60_000);
    if (retryAt > Date.now()) await failureOf(mailbox);
    vi.setSystemTime(retryAt);
  }
  expect([rests, seen.connections]).toEqual([minutes, minutes.length]);
});

test("deleting a limit's file ends its rest", async () => {
  const script = { LOGIN: "NO [LIMIT] Later" };
  const { mailbox } = await startServer(script);
  await failureOf(mailbox);
  script.LOGIN = "OK done";
  for (const name of readdirSync(data)) if (/^limit-.*\.json$/.test(name)) rmSync(join(data, name));
  const client = await connect(mailbox, data);
  expect(client.usable).toBe(true);
  client.close();
});

test("passing troubles do not lengthen the rest of a refusal that follows", async () => {
  const script = { LOGIN: "NO Too many connections" };
  const { mailbox } = await startServer(script);
  setClock(Date.now());
  for (let tries = 0; tries < 3; tries++) vi.setSystemTime((await failureOf(mailbox)).retryAt);
  script.LOGIN = "NO Go away";
  expect((await failureOf(mailbox)).retryAt - Date.now()).toBe(5 * 60_000);
});

test("with LOGINDISABLED no password is sent, and the cure depends on the encryption", async () => {
  const { mailbox, seen } = await startServer({}, " LOGINDISABLED");
  const { message, retryAt } = await failureOf(mailbox);
  expect([message, retryAt]).toEqual([expect.stringMatching(/LOGINDISABLED.*security="starttls"/), undefined]);
  expect(seen.lines.join()).not.toContain("horse");
  expect(imapFailure({ ...mailbox, security: "tls" }, new Error("Login is disabled")).message).toContain("OAuth");
});

describe("the server's words", () => {
  test.each([
    ["$LINE", /^\w+ LOGIN "me" "\*\*\*"$/],
    [`Not ${PASSWORD}!`, /^Not \*\*\*!$/],
    [`Got ${btoa(`\0me\0${PASSWORD}`)} and ${btoa(PASSWORD)}`, /^Got \*\*\* and \*\*\*$/],
    ["Red \x1b[31m\u202etext", /^Red \[31m text$/],
    ["word ".repeat(1000), /^.{300}…$/],
  ])("are one short line without the password (%#)", async (words, quoted) => {
    const { mailbox } = await startServer({ LOGIN: `NO ${words}` });
    expect(/\("(.*)"\)/.exec((await failureOf(mailbox)).message)[1]).toMatch(quoted);
  });

  test("hold no token, whether whole, cut short or in base64, at the login or later", async () => {
    const echo = `NO $LINE ${TOKEN} ${TOKEN.slice(0, 20)}...`;
    const server = await startServer({ AUTHENTICATE: echo }, " SASL-IR AUTH=XOAUTH2");
    const mailbox = { ...server.mailbox, password: undefined, oauth: { provider: "google", clientId: "app" } };
    saveTokens(mailbox, data, { access_token: TOKEN, token_type: "bearer" });
    expect((await failureOf(mailbox)).message).toContain('AUTHENTICATE XOAUTH2 *** *** ***"). Check');
    expect(imapFailure(mailbox, { responseText: `Bad ${TOKEN}` }).message).toBe("127.0.0.1 answered: Bad ***");
  });

  test("reach the log and the pages as text, without a password that is written in the config file", async () => {
    const { mailbox } = await startServer({ LOGIN: "NO <script>run()</script> $LINE" });
    const element = `<mailbox id="m" host="127.0.0.1" port="${mailbox.port}" security="none" user="u" password="hunter2"/>`;
    const home = makeHome(`${element}<feed id="f"><mail from="news@"/></feed>`);
    const { stderr } = await home.cli("run");
    expect(stderr).toContain('LOGIN "u" "***"');
    expect(stderr + home.published()).not.toContain("hunter2");
    expect(home.read("feeds/index.html")).not.toContain("<script>run");
  });
});

test.skipIf(lacks("dovecot", "openssl"))(
  "Dovecot's wrong password and its connection limit are told apart",
  async () => {
    const dovecot = await startDovecot();
    onTestFinished(() => dovecot.stop());
    const mailbox = { ...MAILBOX, port: dovecot.port, password: "pass" };
    const clients = [];
    while (clients.length < 10) clients.push(await connect(mailbox, data));
    expect((await failureOf(mailbox)).message).toMatch(/too many connections \("Maximum number.*Close other/);
    for (const client of clients) client.close();
    ({ data } = makeHome());
    expect((await failureOf({ ...mailbox, password: "wrong" })).message).toContain(
      'refused the password ("Authentication failed.")',
    );
  },
);
