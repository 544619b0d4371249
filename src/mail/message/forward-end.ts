import type { Mailbox } from "./addressees.ts";

export const FORWARD_MARKER = /forwarded message|weitergeleitete|transféré|reenviado|doorgestuurd|inoltrato/i;
const MARK_LINE = /^[-_=*[ ]{0,80}(end|ende|fin|fine|einde)?\b([\p{L}' ]{5,50})/iu;
const ORIGINAL = /original message|included message|of forward|ursprüngliche|message d'origine|mensaje original/i;
const DEVICE =
  /^(?:sent from my|get outlook for|von meinem .{1,20} gesendet|envoyé de mon|enviado desde mi)\b.{0,30}$/i;
const LONGEST_SIGNATURE = 12;
const LONGEST_POSTSCRIPT = 400;

/** How many of the lines below a forward's header are the forwarded mail's. The rest are the forwarder's. */
export function forwardedLength(written: readonly string[], forwarder: Mailbox): number {
  const lines = written.map((line) => line.trim());
  return endMark(lines) ?? postscriptStart(lines, signatureStart(lines, forwarder)) ?? lines.length;
}

/** The forwarded mail may itself quote a forward, with marks of its own. */
function endMark(lines: readonly string[]): number | undefined {
  let depth = 0;
  for (const [at, line] of lines.entries()) {
    const [, ends, words = ""] = MARK_LINE.exec(line) ?? [];
    const isMark = line.length <= 160 && (FORWARD_MARKER.test(words) || ORIGINAL.test(words));
    if (isMark && ends && depth-- === 0) return at;
    if (isMark && !ends && /^-|:$/.test(line)) depth++;
  }
  return undefined;
}

/** Dashes above the forwarder's name or address, the name on a line of its own, or a phone's advertisement. */
function signatureStart(lines: readonly string[], { name, address }: Mailbox): number | undefined {
  const last = [...lines.entries()]
    .filter(([, line]) => line)
    .slice(1)
    .slice(-LONGEST_SIGNATURE);
  const [own, first] = [name, name.split(" ")[0] ?? ""].map((text) => text.toLowerCase());
  const signs = (line: string) =>
    line.toLowerCase() === first ||
    [own, address.toLowerCase()].some((word) => word && line.toLowerCase().includes(word));
  const dashes = last.findLastIndex(([, line]) => line === "--");
  if (dashes >= 0 && last.slice(dashes).some(([, line]) => signs(line))) return last[dashes]?.[0];
  return last.find(([, line]) => line.toLowerCase() === own || DEVICE.test(line))?.[0];
}

/** A few words with no link stand with the signature, if a wider gap parts them from the mail than from it. */
function postscriptStart(lines: readonly string[], signature: number | undefined): number | undefined {
  let length = 0;
  for (let at = (signature ?? 0) - 1; at > 0; at--) {
    const line = lines[at] ?? "";
    if (!line && !lines[at - 1]) return lines.slice(0, at).some(Boolean) ? at : signature;
    length += line.length;
    if (length > LONGEST_POSTSCRIPT || /https?:/.test(line)) break;
  }
  return signature;
}
