import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readMessages } from "../../src/mail/message/index.ts";
import { NEWS, READER } from "./mails.ts";

const HEAD = `From: Allotment Notes <notes@example.com>\nTo: ${READER}\nSubject: Frost\nDate: Mon, 6 Jan 2025 09:00:00 +0100`;
const FORWARDER = "From: Pat <pat@example.net>\nTo: feeds@example.org\nDate: Tue, 7 Jan 2025 12:00:00 +0100";

const read = async (raw: string | Buffer, options = {}) => (await readMessages(Buffer.from(raw), options))[0];
const documentOf = async (raw: string | Buffer, options = {}) => (await read(raw, options)).document;
const multipart = (type: string, ...parts: string[]) =>
  `Content-Type: multipart/${type}; boundary=${type}\n\n${parts.map((part) => `--${type}\n${part}\n`).join("")}--${type}--\n`;
const file = (name: string, type: string, content: string) =>
  `Content-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\n\n${content}`;

describe("a mail", () => {
  test("gives its headers, its recipients and its routes", async () => {
    const more =
      "Cc: b@example.org\nDelivered-To: c@example.org\nList-Id: <notes.example.com>\nList-Unsubscribe: <https://example.com/u>,\n <mailto:u@example.com>";
    const { document, routes } = await read(`${HEAD}\n${more}\n\nHi\n`);
    expect(document).toMatchObject({ kind: "text", text: "Hi\n" });
    expect(document.mail).toMatchObject({
      subject: "Frost",
      sender: { name: "Allotment Notes", address: "notes@example.com" },
      date: "2025-01-06T08:00:00.000Z",
      recipients: ["c@example.org", READER, "b@example.org"],
      unsubscribe: ["https://example.com/u", "mailto:u@example.com"],
    });
    expect(routes).toEqual([
      {
        from: "Allotment Notes <notes@example.com>",
        to: `<${READER}>, <b@example.org>, <c@example.org>`,
        subject: "Frost",
        list: "<notes.example.com>",
      },
    ]);
  });

  test.for([
    "<html><head><title>Frost</title><style>p{}</style></head><body>&nbsp;<br></body></html>",
    '<div style="display: none">Preview</div><img src="https://example.com/o.png" width="1">',
  ])("gives its text where its HTML shows nothing: %s", async (html) => {
    const body = multipart("alternative", "\nThe news", `Content-Type: text/html\n\n${html}`);
    expect(await documentOf(`${HEAD}\n${body}`)).toMatchObject({ kind: "text", text: "The news" });
  });

  test.for(["List-Post: <mailto:Club@example.com>", "List-Id: The club <club.example.com>"])(
    "does not take a list's address for the reader's, given %s",
    async (header) => {
      const { mail } = await documentOf(`To: club@example.com\nDelivered-To: ${READER}\n${header}\n\nHi`);
      expect(mail.recipients).toEqual([READER]);
    },
  );

  test("gives the wanted part, or else the other", async () => {
    const html = "Content-Type: text/html\n\n<p>Rich</p>";
    const both = `${HEAD}\n${multipart("alternative", "\nPlain", html)}`;
    expect(await documentOf(both)).toMatchObject({ kind: "html", text: "<p>Rich</p>" });
    expect(await documentOf(both, { part: "text" })).toMatchObject({ kind: "text", text: "Plain" });
    expect(await documentOf(`${HEAD}\n${html}`, { part: "text" })).toMatchObject({ kind: "html" });
  });

  test("is the same however it was saved, even with no Message-ID", async () => {
    const raw = `${HEAD}\n\nGrüße\n`;
    const saved = [
      raw.replaceAll("\n", "\r\n"),
      `\ufeff${raw}`,
      `From notes@example.com Mon Jan  6 09:00:00 2025\n${raw}`,
      Buffer.from(`\ufeff${raw}`, "utf16le"),
    ];
    for (const variant of saved) expect(await read(variant)).toEqual(await read(raw));
    expect((await documentOf(`${raw}More`)).mail.key).not.toBe((await documentOf(raw)).mail.key);
  });

  test.for(["", "Date: soon 1\n"])("takes the time of its arrival for the date %j", async (date) => {
    const received = new Date("2025-02-03T04:05:06Z");
    expect((await documentOf(`${date}Subject: Frost\n\nHi`, { received })).mail.date).toBe(received.toISOString());
  });

  test.for(["", "; charset=x-nonsense", "; charset=us-ascii", "; charset=iso-8859-1"])(
    "in raw 8-bit text%s is read",
    async (charset) => {
      const { text, mail } = await documentOf(
        Buffer.from(`Subject: Gelée\nContent-Type: text/plain${charset}\n\nDéjà`, "latin1"),
      );
      expect([mail.subject, text]).toEqual(["Gelée", "Déjà"]);
    },
  );

  test.for([
    ["Content-Type: text/plain; format=flowed\n\nOne \nline", "One line"],
    ["Content-Type: multipart/mixed; boundary=b\n\nNo parts", "No parts"],
    ["Subject: Headers alone", ""],
    ["No headers at all", "No headers at all"],
  ])("loses nothing of %j", async ([raw = "", text]) => {
    expect((await documentOf(raw)).text.trim()).toBe(text);
  });

  test("is read from any bytes", async () => {
    const line = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom(...`${HEAD}\n${multipart("mixed", file("a.eml", "message/rfc822", HEAD))}`.split("\n")),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(line), async (lines) => {
        expect((await documentOf(lines.join("\n"))).mail.key).toMatch(/^\w{24}$/);
      }),
    );
  });
});

test("attachments get harmless names, and do not hold the reader's address or links", async () => {
  const files = [
    file("../../Plan é.php.PNG", "image/png", "picture"),
    file("page.html", "text/html", `<script>run()</script><a href="https://example.com/x">For</a> ${READER}`),
    file("logo.svg", "image/svg+xml", "<svg/>"),
    file(`${READER}.ics`, "text/calendar", `BEGIN:VCALENDAR\nATTENDEE:${READER.replace("@", "@\n ")}`),
    file(
      "note.txt",
      "text/plain",
      `Leave: https://example.com/c/${Buffer.from("https://example.com/unsubscribe").toString("base64url")}`,
    ),
    file("bill.pdf", "application/pdf", `(${READER})`),
  ];
  const { key, attachments } = (await documentOf(`${HEAD}\n${multipart("mixed", "\nHi", ...files)}`)).mail;
  expect(attachments.map(({ file, content }) => [file.replace(key, "key"), Buffer.from(content).toString()])).toEqual([
    ["key-1-plan-e-php.png", "picture"],
    ["key-2-page.txt", "For [hidden]"],
    ["key-3-logo.txt", "<svg/>"],
    ["key-4-file.ics", "BEGIN:VCALENDAR\nATTENDEE:[hidden]"],
    ["key-5-note.txt", "Leave: [hidden]"],
    ["key-6-bill.pdf", `(${"x".repeat(READER.length)})`],
  ]);
});

describe("the reader's name", () => {
  const namesIn = async (headers: string, reader?: string) =>
    (await documentOf(`From: Allotment Notes <notes@example.com>\n${headers}\n\nHi`, { reader })).mail.recipientNames;

  test.for([
    `To: Pat Reading <${READER}>`,
    `To: "Reading, Dr. Pat (Garden)" <${READER}>`,
    "To: Pat Reading <preading@example.com>",
    `To: Bo Lindqvist <bo@example.net>\nCc: Pat Reading <${READER}>\nDelivered-To: ${READER}`,
  ])("is known from %j", async (headers) => {
    expect(await namesIn(headers)).toEqual(["Pat Reading"]);
  });

  test("is told from others' by the mailbox's user", async () => {
    expect(await namesIn(`To: Bo Lindqvist <bo@example.net>, Pat Reading <${READER}>`, READER)).toEqual([
      "Pat Reading",
    ]);
  });

  test.for([
    `To: Subscriber <${READER}>`,
    `To: Valued Customer <${READER}>`,
    `To: "${READER}" <${READER}>`,
    `To: Allotment Notes <${READER}>`,
    "To: Seed Swap <all@example.com>",
    "To: Seed Swap <seeds@example.net>\nList-Id: <seeds.example.net>",
    "To: Bo Lindqvist <bo@example.net>\nList-Post: <mailto:seeds@example.net>",
    "To: Bo Lindqvist <bo@example.net>, Ida Marsh <ida@example.net>",
  ])("is not in %j", async (headers) => {
    expect(await namesIn(headers)).toEqual([]);
  });

  test("goes from an attachment's label, file name and text", async () => {
    const body = multipart("mixed", "\nHi", file("Ticket_Pat_Reading.txt", "text/plain", "Admits READING, PAT"));
    const [ticket] = (await documentOf(`To: Pat Reading <${READER}>\n${body}`)).mail.attachments;
    expect([ticket?.label, ticket?.file.slice(24), Buffer.from(ticket?.content ?? "").toString()]).toEqual([
      "Ticket_[hidden].txt",
      "-1-ticket.txt",
      "Admits [hidden]",
    ]);
  });
});

describe("a forward", () => {
  const header = [
    "From: Allotment Notes <notes@example.com>",
    "Date: Mon, Jan 6, 2025 at 9:00 AM",
    "Subject: Frost",
    "To: <pat@example.net>",
  ];
  const escaped = header.map((line) => line.replace("<", "&lt;").replace(/^\w+:/, "<b>$&</b>"));
  const html = (body: string) => `Content-Type: text/html\n\n<p>My note</p>${body}`;
  const german = [
    "Von: Allotment Notes [mailto:notes@example.com]",
    "Gesendet: Montag, 6. Januar 2025 09:00",
    "An: Pat",
    "Betreff: Frost",
  ];

  test.for(
    Object.entries({
      "in plain text": `\nMy note\n\n---------- Forwarded message ---------\n${header.join("\n")}\n\nThe news\n\n-- \nMy name is Pat`,
      "in quoted text": `\nMy note\n\nBegin forwarded message:\n\n> ${header.join("\n> ")}\n>\n> The news\n\nMy name`,
      "in German": `\nMy note\n\n-----Ursprüngliche Nachricht-----\n${german.join("\n")}\n\nThe news`,
      "in a quoting div": html(
        `<div class="mail_quote"><div>--- Forwarded message ---<br>${escaped.join("<br>")}<br></div><p>The news</p></div><p>My name</p>`,
      ),
      "in two quotes": html(
        `<blockquote>${escaped.join("<br>")}</blockquote><blockquote><p>The news</p></blockquote>My name`,
      ),
      "below a rule": html(`<hr><div>${escaped.join("<br>")}</div><div>The news</div>`),
      "below a table": html(
        `<table>${escaped.map((line) => `<tr><th>${line.replace("</b>", "</b></th><td>")}</td></tr>`).join("")}</table>The news`,
      ),
      "attached to a note": multipart(
        "mixed",
        "\nMy note",
        `Content-Type: message/rfc822\nContent-Disposition: inline\n\n${HEAD}\n\nThe news`,
      ),
      "above an end mark": `\n${header.join("\n")}\n\nThe news\n\n----- End forwarded message -----\n\nMy words`,
      "above words and a signature": `\n${header.join("\n")}\n\nThe news\n\n\nMy words\n\n-- \nPat\nMy number`,
      "above a phone's signature": `\n${header.join("\n")}\n\nThe news\n\nSent from my phone\nMy words`,
      "above an end mark in HTML": html(
        `${escaped.join("<br>")}<p>The news</p><p>-- End of forwarded message --</p>My words`,
      ),
      "above a signature in HTML": html(
        `${escaped.join("<br>")}<p>The news</p><br><br>My words<br>-- <br>Pat<br>My number`,
      ),
      "forwarded twice": `\nMy note\n\nFrom: Bo <bo@example.net>\nSubject: Fwd: Frost\n\nMy friend's note\n\n${header.join("\n")}\n\nThe news`,
    }),
  )("%s is the forwarded mail", async ([, body]) => {
    const { document, routes } = await read(`${FORWARDER}\nSubject: Fwd: Frost\n${body}`);
    expect(document.text).toContain("The news");
    expect(document.text).not.toMatch(/My |pat@|Subject|Forwarded/);
    expect(document.mail).toMatchObject({
      subject: "Frost",
      sender: { name: "Allotment Notes", address: "notes@example.com" },
      date: "2025-01-06T08:00:00.000Z",
      recipients: expect.arrayContaining(["pat@example.net", "feeds@example.org"]),
      attachments: [],
    });
    expect([routes[0]?.from, routes.at(-1)?.from]).toEqual([
      "Allotment Notes <notes@example.com>",
      "Pat <pat@example.net>",
    ]);
  });

  test.for([
    "The news\n\n\nThe last word\n\n-- \nThe editors",
    "The news\n\n--- Forwarded message ---\nA letter\n--- End forwarded message ---\n\nOur answer",
  ])("keeps its own end: %j", async (body) => {
    expect((await documentOf(`${FORWARDER}\nSubject: Fwd: Frost\n\n${header.join("\n")}\n\n${body}`)).text).toBe(body);
  });

  test("keeps only the files that it shows or names, and knows the forwarder's name", async () => {
    const picture = (id: string) => `Content-ID: <${id}>\n${file(`${id}.png`, "image/png", id)}`;
    const body = multipart(
      "mixed",
      html(`<img src="cid:face">${escaped.join("<br>")}<p>See plan.pdf <img src="cid:beds"></p>`),
      ...["face", "beds", "holiday"].map(picture),
      ...["plan.pdf", "lan.pdf", "wages.pdf"].map((name) => file(name, "application/pdf", name)),
    );
    const { mail } = await documentOf(`From: Pat Reading <pat@example.net>\nSubject: Fwd: Frost\n${body}`);
    expect(mail.attachments.map(({ label }) => label)).toEqual(["beds.png", "plan.pdf"]);
    expect(mail.recipientNames).toEqual(["Pat Reading"]);
  });

  test("under a long letter leaves the letter and each attached mail by themselves", async () => {
    const attached = ["Leeks", "Kale"].map((name) => file("a.eml", "message/rfc822", `Subject: ${name}\n\nOn ${name}`));
    const raw = `${FORWARDER}\nSubject: Letters\n${multipart("mixed", `\n${NEWS.join()}`, ...attached)}`;
    const texts = (await readMessages(Buffer.from(raw))).map(({ document }) => document.text.trim());
    expect(texts).toEqual([NEWS.join(), "On Leeks", "On Kale"]);
  });

  test("is not an essay that quotes one", async () => {
    const essay = `${NEWS.join("\n\n")}\n\n---------- Forwarded message ---------\n${header.join("\n")}\n\nThe news\n\nMy reply`;
    expect(await documentOf(`${FORWARDER}\nSubject: On letters\n\n${essay}`)).toMatchObject({
      text: essay,
      mail: { subject: "On letters" },
    });
  });

  test("is not a list's digest, whose mails become its text", async () => {
    const post = (subject: string) =>
      `Content-Type: message/rfc822\n\nFrom: bo@example.net\nSubject: ${subject}\n\nOn ${subject}`;
    const { text, mail } = await documentOf(
      `${HEAD}\nList-Id: <l.example.com>\n${multipart("digest", post("leeks"), post("kale"))}`,
    );
    expect(mail).toMatchObject({ subject: "Frost", attachments: [] });
    expect(text).toMatch(/Subject: leeks.*On leeks.*Subject: kale.*On kale/s);
  });
});
