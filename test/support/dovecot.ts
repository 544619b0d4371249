import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ImapFlow } from "imapflow";
import { makeCertificate } from "./certificate.ts";
import { freePort } from "./ports.ts";

/** A real Dovecot on loopback. Any user logs in with the password "pass", or with that as an OAuth token. */
export async function startDovecot({ password = "pass", tls = true } = {}) {
  // Socket paths must be short, so this is not under a long TMPDIR.
  const folder = mkdtempSync("/tmp/dovecot-");
  const [port, tlsPort] = [await freePort(), await freePort()];
  const isRoot = process.getuid() === 0;
  const user = isRoot ? "dovecot" : userInfo().username;
  const group = execFileSync("id", ["-gn", user], { encoding: "utf8" }).trim();
  chmodSync(folder, 0o755);
  mkdirSync(join(folder, "mail"));
  execFileSync("chown", [`${user}:${group}`, join(folder, "mail")]);
  const { key, cert } = makeCertificate(folder);
  writeFileSync(
    join(folder, "dovecot.conf"),
    `protocols = imap
listen = 127.0.0.1
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/log
${tls ? `ssl_cert = <${cert}\nssl_key = <${key}` : "ssl = no"}
auth_mechanisms = plain login xoauth2
auth_failure_delay = 0
first_valid_uid = 1
default_internal_user = ${user}
default_internal_group = ${group}
default_login_user = ${isRoot ? "dovenull" : user}
mail_location = maildir:~/Maildir
mail_fsync = never
passdb {\n driver = static\n args = password=${password}\n}
userdb {\n driver = static\n args = uid=${user} gid=${group} home=${folder}/mail/%u\n}
service anvil {\n chroot =\n unix_listener anvil-auth-penalty {\n mode = 0\n }\n}
service imap-login {\n chroot =\n inet_listener imap {\n port = ${port}\n }\n inet_listener imaps {\n port = ${tls ? tlsPort : 0}\n }\n}
`,
  );
  const server = spawn("/usr/sbin/dovecot", ["-F", "-c", join(folder, "dovecot.conf")], { stdio: "ignore" });
  const ended = once(server, "exit");
  while (!(await isOpen(port))) {
    if (server.exitCode !== null) throw new Error("Dovecot did not start");
    await sleep(50);
  }

  let accounts = 0;
  return {
    port,
    tlsPort,
    cert,
    log: () => readFileSync(join(folder, "log"), "utf8"),
    /** A new, empty account. */
    account: () => accountOf(`reader${++accounts}@example.net`, password, port, folder),
    async stop() {
      server.kill();
      await ended;
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function accountOf(user, password, port, folder) {
  const session = async (work) => {
    const client = new ImapFlow({
      host: "127.0.0.1",
      port,
      secure: false,
      doSTARTTLS: false,
      auth: { user, pass: password },
      logger: false,
    });
    await client.connect();
    return work(client).finally(() => client.logout());
  };
  return {
    user,
    session,
    element: (attributes = `port="${port}" security="none" password="${password}"`) =>
      `<mailbox id="m" host="127.0.0.1" user="${user}" ${attributes}/>`,
    deliver: (mails, path = "INBOX", received = new Date()) =>
      session(async (client) => {
        if (path !== "INBOX") await client.mailboxCreate(path);
        for (const mail of [mails].flat()) await client.append(path, mail, [], received);
      }),
    /** Much faster than IMAP, for thousands of mails. */
    async dropIntoInbox(mails) {
      await session((client) => client.mailboxOpen("INBOX"));
      for (const [index, mail] of mails.entries())
        writeFileSync(
          join(folder, "mail", user, "Maildir/cur", `${1_700_000_000 + index}.test,S=${Buffer.byteLength(mail)}:2,`),
          mail,
        );
    },
    flags: () =>
      session(async (client) => {
        await client.mailboxOpen("INBOX", { readOnly: true });
        return (await client.fetchAll("1:*", { flags: true })).map(({ flags }) => [...flags].sort());
      }),
  };
}

function isOpen(port) {
  return new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(socket.destroy()));
    socket.on("error", () => resolve(false));
  });
}
