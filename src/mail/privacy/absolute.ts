import type { Mail } from "../../model/index.ts";

/** The address in full. One of the mail's files, by any of its names, is `cid:<file>`. */
export function absolute(written: string, mail: Mail, base?: string): string | undefined {
  const address = written.replace(/[\t\n]/g, "");
  if (/^(?:https?|mailto|tel|ftp):/i.test(address)) return address;
  if (address.startsWith("//")) return `https:${address}`;
  const name = address.replace(/^cid:/i, "");
  const attachment =
    mail.attachments.find(
      ({ file, contentId }) => name === file || name === contentId || name.replace("%40", "@") === contentId,
    ) ?? mail.attachments.find(({ label }) => name === label);
  if (attachment) return `cid:${attachment.file}`;
  if (/^#|^[\w+-]+:|^$/.test(address)) return undefined;
  if (base) return URL.parse(address, base)?.href;
  return /^www\.|^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\//i.test(address) ? `https://${address}` : undefined;
}
