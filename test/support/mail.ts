let serial = 0;

/** A mail as a server holds it. */
export function mailOf({
  from = "Weekly <news@example.org>",
  to = "reader@example.net",
  subject = "An issue",
  text = "Hello",
  html = "",
  ...more
} = {}) {
  const headers = {
    From: from,
    To: to,
    Subject: subject,
    Date: new Date().toUTCString(),
    "Message-ID": `<${++serial}.${process.pid}@example.org>`,
    "Content-Type": `text/${html ? "html" : "plain"}; charset=utf-8`,
    ...more,
  };
  const lines = Object.entries(headers).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`));
  return `${lines.join("\n")}\n\n${html || text}\n`.replaceAll("\n", "\r\n");
}

/** A mail to which the others are attached. */
export function forwardOf(mails: string[]) {
  const parts = mails.map((mail) => `--b\nContent-Type: message/rfc822\n\n${mail.replaceAll("\r", "")}`);
  const type = { "Content-Type": "multipart/mixed; boundary=b" };
  return mailOf({ from: "mum@example.com", subject: "Fwd: Issues", text: `${parts.join("")}--b--`, ...type });
}
