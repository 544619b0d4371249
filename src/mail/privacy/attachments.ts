import { isUtf8 } from "node:buffer";
import type { Attachment as MimePart } from "mailparser";
import { parsePage } from "../../html/parse.ts";
import { slugOf, textOf } from "../../html/text.ts";
import { replaceUrls } from "../../html/text-links.ts";
import { names } from "../../html/tree.ts";
import type { Attachment, Mail } from "../../model/index.ts";
import { findAddresses, REDACTED } from "./addresses.ts";
import { findNames } from "./names.ts";
import { mustNotRequest } from "./private-links.ts";
import { hopsOf } from "./redirects.ts";

/** Under any other extension, some server or browser might run a file. */
const BINARY = names(`png jpg jpeg gif webp avif heic bmp tif tiff pdf epub mobi mp3 m4a ogg opus wav flac mp4 mov webm
  zip gz 7z doc docx xls xlsx ppt pptx odt ods odp`);
const TEXT = names("txt csv ics vcf");
const BY_TYPE: Record<string, string> = {
  "image/jpeg": "jpg",
  "audio/mpeg": "mp3",
  "text/calendar": "ics",
  "text/vcard": "vcf",
};

/** Signatures, and copies of the body for other kinds of mail program. */
const NOT_FOR_READERS = /signature$|^text\/(?:x-amp-html|watch-html|rfc822-headers)$/;

/** The mail's files, under names that are safe to serve, and without its recipients' addresses and names. */
export function attachmentsOf(parts: readonly MimePart[], mail: Omit<Mail, "attachments">): Attachment[] {
  const { key, recipients, unsubscribe } = mail;
  const wanted = parts.filter(({ content, contentType }) => content.length && !NOT_FOR_READERS.test(contentType));
  if (!wanted.length) return [];
  const addresses = findAddresses(recipients);
  const readers = findNames(mail.recipientNames);
  const redact = (text: string) => readers.redact(addresses.redact(text));
  const withoutOwnLink = (url: string) =>
    hopsOf(url).some(mustNotRequest) || unsubscribe.includes(url) ? REDACTED : url;
  return wanted.map((part, index) => {
    const label = redact(part.filename ?? "") || `Attachment ${index + 1}`;
    // It has no dots, since some servers run `a.php.png`.
    const stem = slugOf(label.replaceAll(REDACTED, "").replace(/\.\w{1,5}$/, ""), 60) ?? "file";
    const extension = safeExtension(part);
    const content = TEXT.has(extension)
      ? withText(part, (text) => redact(replaceUrls(text, withoutOwnLink)))
      : Buffer.from(addresses.overwrite(part.content.toString("latin1")), "latin1");
    return { file: `${key}-${index + 1}-${stem}.${extension}`, label, contentId: part.cid, content };
  });
}

function safeExtension({ filename = "", contentType, content }: MimePart): string {
  const candidates = [filename.split(".").at(-1)?.toLowerCase(), BY_TYPE[contentType], contentType.split("/")[1]];
  const known = candidates.find((extension = "") => BINARY.has(extension) || TEXT.has(extension));
  return known ?? (contentType.startsWith("text/") || (isUtf8(content) && !content.includes(0)) ? "txt" : "bin");
}

/** A text file after the change, in its own encoding. */
function withText({ content, contentType, filename = "" }: MimePart, change: (text: string) => string): Buffer {
  const wide = content.toString("hex", 0, 2) === "fffe";
  const encoding = wide ? "utf16le" : isUtf8(content) ? "utf8" : "latin1";
  let text = content.toString(encoding);
  // Calendars and cards fold their lines, even in the middle of an address.
  if (/^\s*BEGIN:V/i.test(text)) text = text.replace(/\r?\n[ \t]/g, "");
  if (contentType === "text/html" || /\.x?html?$/i.test(filename)) text = textOf([parsePage(text)]);
  return Buffer.from(change(text), encoding);
}
