import { createServer } from "node:net";
import { onTestFinished } from "vitest";
import { listen } from "./ports.ts";

/**
 * The least of an IMAP server, for the failings that Dovecot does not have. `mails` holds its inbox by UID.
 * `fail(kind, uid)` may give what to do in place of a "search", "head" or "body": "skip", "nil", "empty", "odd", "no" or "hang up".
 * `refuse(command, uid)` may give the server's last words on the "greeting" or a command, or in place of a mail.
 */
export async function startScriptedImap(mails: Map<number, string>) {
  const script = {
    fail: (_kind, _uid?, _command?) => undefined,
    refuse: (_command, _uid?) => undefined,
    commands: [],
    element: "",
  };
  const literal = (text) => `{${Buffer.byteLength(text)}}\r\n${text}`;

  function fetch(command, say) {
    const kind = command.includes("HEADER") ? "head" : command.includes("BODY.PEEK[]") ? "body" : "date";
    let outcome = "OK done";
    for (const uid of command
      .split(" ")[2]
      .split(",")
      .map(Number)
      .filter((each) => mails.has(each))) {
      const refusal = script.refuse(kind, uid);
      if (refusal) return refusal;
      const failing = script.fail(kind, uid, command);
      if (failing === "hang up") return undefined;
      if (failing === "no") outcome = "NO [UNAVAILABLE] Try later";
      if (failing === "no" || failing === "skip") continue;
      const mail = mails.get(uid);
      const name = failing === "odd" ? '("NAME" "a"b)' : "NIL";
      const parts = {
        head: `BODYSTRUCTURE ("TEXT" "PLAIN" ${name} NIL NIL "7BIT" 1 1) BODY[HEADER] ${literal(`${mail.split("\r\n\r\n")[0]}\r\n\r\n`)}`,
        body: `BODY[] ${failing === "nil" ? "NIL" : literal(failing === "empty" ? "" : mail)}`,
        date: "FLAGS ()",
      };
      say(
        `* ${uid} FETCH (UID ${uid} INTERNALDATE "05-Mar-2024 08:00:00 +0000" RFC822.SIZE ${mail.length} ${parts[kind]})`,
      );
    }
    return outcome;
  }

  function answer(command, say) {
    const last = Math.max(...mails.keys());
    if (command.startsWith("CAPABILITY")) say("* CAPABILITY IMAP4rev1");
    if (command.startsWith("LIST")) say('* LIST () "/" INBOX');
    if (command.startsWith("EXAMINE"))
      say(`* ${mails.size} EXISTS\r\n* OK [UIDVALIDITY 1] .\r\n* OK [UIDNEXT ${last + 1}] .`);
    if (command.startsWith("UID SEARCH") && !command.includes("BEFORE") && !script.fail("search", undefined, command)) {
      const from = Math.min(Number(/(\d+):\*/.exec(command)[1]), last);
      say(`* SEARCH ${[...mails.keys()].filter((uid) => uid >= from).join(" ")}`);
    }
    return command.startsWith("UID FETCH") ? fetch(command, say) : "OK done";
  }

  const server = createServer((socket) => {
    const say = (line) => socket.write(`${line}\r\n`);
    script.commands.push("greeting");
    say(script.refuse("greeting")?.replace(/^(?:NO|BAD)/, "* BYE") ?? "* OK ready");
    socket.setNoDelay().on("error", () => {});
    socket.on("data", (data) => {
      for (const [, tag, command] of String(data).matchAll(/^(\S+) (.*)/gm)) {
        script.commands.push(command);
        const outcome = script.refuse(command) ?? answer(command, say);
        if (outcome) say(outcome.startsWith("*") ? outcome : `${tag} ${outcome}`);
        else socket.destroy();
      }
    });
  });
  const port = await listen(server);
  onTestFinished(() => void server.close());
  script.element = `<mailbox id="m" host="127.0.0.1" port="${port}" security="none" user="u" password="pass"/>`;
  return script;
}
