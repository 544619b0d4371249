import { isUtf8 } from "node:buffer";
import type { ParsedMail, SimpleParserOptions } from "mailparser";
import { lazy } from "../../base/lazy.ts";

const mailparser = lazy<typeof import("mailparser")>("mailparser");
const sniffer = lazy<typeof import("encoding-sniffer")>("encoding-sniffer");

const FALLBACK_CHARSET = "windows-1252";
const META_BYTES = 16_384;
const OPTIONS = { keepCidLinks: true, skipHtmlToText: true, skipTextLinks: true, ignoreEmbedded: true };

/** Parses any bytes. What MIME cannot make sense of is read as plain text, so that nothing is lost. */
export async function parseMail(raw: Buffer): Promise<ParsedMail> {
  const [head, body] = splitHead(asSent(raw));
  const headers = Buffer.from(decodeHead(head, body));
  const parse = (parts: Buffer[], defaultTextCharset?: string) =>
    mailparser().simpleParser(Buffer.concat(parts), { ...OPTIONS, defaultTextCharset } as SimpleParserOptions);
  const asText = Buffer.from("Content-Type: text/plain\nContent-Transfer-Encoding: 8bit\n");
  try {
    const parsed = await parse([headers, body]);
    const text = `${parsed.html || ""}${parsed.text ?? ""}`;
    const declared = metaCharset(parsed);
    if (isMisread(text)) {
      const charset = declared ?? FALLBACK_CHARSET;
      return await parse([relabel(headers, charset), relabel(body, charset)], charset);
    }
    const asDeclared = declared ? await parse([headers, body], declared) : parsed;
    // The same HTML means that MIME states its charset, or that it is ASCII: the <meta> then speaks for no other part.
    if (asDeclared.html !== parsed.html) return asDeclared;
    const lostItsParts = !text && !parsed.attachments.length && /^content-type:\s*multipart/im.test(head.toString());
    return lostItsParts && !/^--/m.test(body.toString()) ? await parse([asText, headers, body]) : parsed;
  } catch {
    // The parser refuses a mail with too many parts, or with headers of megabytes.
    return parse([asText, headers.subarray(0, 100_000), Buffer.from("\n\n"), body]);
  }
}

/** Undoes what saving a mail to a file adds: a byte order mark, UTF-16, an mbox separator, blank lines. */
function asSent(raw: Buffer): Buffer {
  const wide = ["fffe", "feff"].includes(raw.toString("hex", 0, 2));
  const bytes = wide ? Buffer.from(sniffer().decodeBuffer(raw)) : raw;
  const lined = bytes.includes("\n") ? bytes : Buffer.from(bytes.toString("latin1").replaceAll("\r", "\n"), "latin1");
  const [preamble = ""] = /^(?:\xef\xbb\xbf)?\s*(?:From [^\n]*\n)?/.exec(lined.toString("latin1", 0, 1000)) ?? [];
  return lined.subarray(preamble.length);
}

function splitHead(mail: Buffer): [head: Buffer, body: Buffer] {
  if (!/^[!-9;-~]+:/.test(mail.toString("latin1", 0, 100))) return [Buffer.from("X-Headers: none\n\n"), mail];
  const ends = ["\n\n", "\n\r\n"].map((blank) => mail.indexOf(blank)).filter((at) => at >= 0);
  const end = Math.min(mail.length, ...ends) + 1;
  return [mail.subarray(0, end), mail.subarray(end)];
}

/** A sender who puts raw 8-bit text in a header writes it in the body's charset. */
function decodeHead(head: Buffer, body: Buffer): string {
  if (isUtf8(head)) return head.toString();
  const start = head.toString("latin1") + body.toString("latin1", 0, 4000);
  const [, charset] = /charset="?(?!utf|us-ascii)([\w-]+)/i.exec(start) ?? [];
  return sniffer().decodeBuffer(head, { transportLayerEncodingLabel: charset, defaultEncoding: FALLBACK_CHARSET });
}

/** The charset that the HTML names for itself, unless that is the UTF-8 as which it has been read. */
function metaCharset({ html }: ParsedMail): string | undefined {
  if (!html) return undefined;
  const start = Buffer.from(html.slice(0, META_BYTES));
  const charset = sniffer().getEncoding(start, { defaultEncoding: "UTF-8", maxBytes: META_BYTES });
  return charset === "UTF-8" ? undefined : charset;
}

/** Text that is not UTF-8 but was read as such, because its charset is missing, unknown or wrong. */
function isMisread(text: string): boolean {
  return text.includes("\ufffd") && !/[\x80-\ufffc]/.test(text);
}

function relabel(part: Buffer, charset: string): Buffer {
  const label = /^(content-type:\s*text\/[^\n]{0,200}?;\s*charset=)"?[\w.:-]*"?/gim;
  return Buffer.from(part.toString("latin1").replace(label, `$1${charset}`), "latin1");
}
